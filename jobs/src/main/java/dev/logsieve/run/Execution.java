package dev.logsieve.run;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobRun;
import dev.logsieve.pipeline.job.Review;
import dev.logsieve.pipeline.ledger.Observations;
import dev.logsieve.pipeline.metrics.ScanMonitor;
import dev.logsieve.pipeline.output.Destination;
import dev.logsieve.pipeline.output.Json;
import dev.logsieve.pipeline.output.OutputFormat;
import dev.logsieve.pipeline.output.Result;
import dev.logsieve.pipeline.output.ResultWriter;
import dev.logsieve.pipeline.output.TableSiblings;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.JsonFormat;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.Counts;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Runs jobs from one scan up to their written and checked results. It publishes nothing. */
public final class Execution implements AutoCloseable {
  private final Engine engine;
  private final Request request;
  private final Inputs inputs;
  private final List<Path> workFolders;
  private final @Nullable PrintStream terminal;
  private final List<JobRun> runs = new ArrayList<>();

  /** {@code workFolders} has one for each job, on the file system of its output. */
  public Execution(
      Engine engine,
      Request request,
      Inputs inputs,
      List<Path> workFolders,
      @Nullable PrintStream terminal)
      throws IOException {
    this.engine = engine;
    this.request = request;
    this.inputs = inputs;
    this.workFolders = workFolders;
    this.terminal = terminal;
    engine.sizeShuffles(inputs.shuffleWeight());
    for (int index = 0; index < workFolders.size(); index++) {
      JobContext context =
          new JobContext(
              engine, request.input(), inputs.lists().get(index), workFolders.get(index), terminal);
      runs.add(request.jobs().get(index).open(context));
    }
  }

  List<JobRun> runs() {
    return runs;
  }

  Scan scan(Projection projection) throws IOException {
    long largestTask =
        request.jobs().stream()
            .mapToLong(job -> job.largestTask(engine.taskBytes()))
            .min()
            .orElseThrow();
    Scan.Source source =
        new Scan.Source(
            "input",
            inputs.json(),
            new JsonFormat(projection),
            largestTask,
            OptionalLong.empty(),
            request.input().rejectLimit(),
            "--max-rejected");
    return new Scan(engine, source, request.input(), workFolders.get(0));
  }

  /** Refuses a job's output if it would make its table unreadable. No data has been read yet. */
  Optional<String> checkTable(int job, Destination destination) throws IOException {
    TableSiblings siblings = TableSiblings.of(destination);
    if (siblings.isEmpty()) {
      return Optional.empty();
    }
    Result planned = runs.get(job).result(request.strategy(), scan(runs.get(job).projection()));
    return planned.format() == OutputFormat.PARQUET ? siblings.check(planned) : Optional.empty();
  }

  public List<Outcome> run() throws IOException {
    for (JobRun run : runs) {
      run.prepare();
    }
    return runs.size() == 1 ? List.of(runAlone()) : runTogether();
  }

  private Outcome runAlone() throws IOException {
    Projection projection = runs.get(0).projection();
    Scan scan = scan(projection);
    try (ScanMonitor monitor = new ScanMonitor(engine, scan, terminal)) {
      return monitor.during(() -> produce(0, scan, scan, projection));
    }
  }

  private List<Outcome> runTogether() throws IOException {
    CombinedProjection projection =
        new CombinedProjection(runs.stream().map(JobRun::projection).toList());
    Scan scan = scan(projection);
    Spool spool = new Spool(engine, projection, Storage.child(workFolders.get(0), "spool"));
    try (ScanMonitor monitor = new ScanMonitor(engine, scan, terminal)) {
      monitor.during(
          () -> {
            spool.write(scan);
            return check(scan, projection);
          });
    }
    List<Outcome> outcomes = new ArrayList<>();
    for (int index = 0; index < runs.size(); index++) {
      outcomes.add(produce(index, spool.rowsOf(index), scan, projection));
    }
    return outcomes;
  }

  private Outcome produce(int index, Rows rows, Scan scan, Projection projection)
      throws IOException {
    JobRun run = runs.get(index);
    Result result = run.result(request.strategy(), rows);
    Path folder = Storage.child(workFolders.get(index), "written");
    ResultWriter.Written written = ResultWriter.write(engine, result, folder);

    Counts counts = check(scan, projection);
    Observations observations = scan.ledger().observations();
    FieldCheck fields =
        new FieldCheck(run.projection(), observations.fields(), observations.describeBadLines());
    Review review =
        new Review(counts, observations, fields, written.rows(), new ArrayList<>(), Json.object());
    run.review(review);
    if (counts.accepted() > 0 && !fields.missing().isEmpty()) {
      review.notes().add("Fields that no record has: " + Messages.some(fields.missing(), 30));
    }
    List<Scan> scans = Stream.concat(Stream.of(scan), run.list().stream()).toList();
    scans.forEach(each -> each.source().listing().skippedNote().ifPresent(review.notes()::add));
    return new Outcome(request.jobs().get(index), folder, result, written, review, scans);
  }

  private static Counts check(Scan scan, Projection projection) {
    Counts counts = scan.finish();
    if (counts.accepted() > 0) {
      Observations observed = scan.ledger().observations();
      new FieldCheck(projection, observed.fields(), observed.describeBadLines()).check();
    }
    return counts;
  }

  @Override
  public void close() {
    runs.forEach(JobRun::close);
  }
}
