package dev.logsieve.run;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.metrics.ScanMonitor;
import dev.logsieve.pipeline.output.Destination;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.JsonFormat;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.Counts;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Runs jobs from one scan up to their written and checked results. It publishes nothing. */
public final class Execution implements AutoCloseable {
  private final Engine engine;
  private final Request request;
  private final Inputs inputs;
  private final @Nullable PrintStream terminal;
  private final List<JobExecution> jobs = new ArrayList<>();

  /** Each job's work folder is on the file system of its output. */
  public Execution(
      Engine engine,
      Request request,
      Inputs inputs,
      Function<RequestedJob, Path> workFolders,
      @Nullable PrintStream terminal)
      throws IOException {
    this.engine = engine;
    this.request = request;
    this.inputs = inputs;
    this.terminal = terminal;
    engine.sizeShuffles(inputs.shuffleWeight());
    for (RequestedJob job : request.jobs()) {
      JobContext context =
          new JobContext(engine, request.input(), inputs::other, workFolders.apply(job), terminal);
      jobs.add(new JobExecution(job, context, request.strategy()));
    }
  }

  List<JobExecution> jobs() {
    return jobs;
  }

  /**
   * What the jobs share lies with the last one, which can then move the rejects that others copy.
   */
  private Path sharedFolder() {
    return jobs.get(jobs.size() - 1).workFolder();
  }

  /** A scan to plan with. If a user's code reads it all the same, it writes nothing. */
  Scan dryScan(Projection projection) throws IOException {
    return scan(projection, null);
  }

  private Scan scan(Projection projection, @Nullable Path workFolder) throws IOException {
    long largestTask =
        request.jobs().stream()
            .mapToLong(each -> each.job().largestTask(engine.taskBytes()))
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
    return new Scan(engine, source, request.input(), workFolder);
  }

  /** Refuses an output that would make its table unreadable, or warns of it. No data is read. */
  Optional<String> checkTable(JobExecution job, Destination destination) throws IOException {
    return job.checkTable(destination, () -> dryScan(job.run().projection()));
  }

  /** One outcome for each job, in order. */
  public List<Outcome> run() throws IOException {
    for (JobExecution job : jobs) {
      job.run().prepare();
    }
    return jobs.size() == 1 ? List.of(runAlone(jobs.get(0))) : runTogether();
  }

  private Outcome runAlone(JobExecution job) throws IOException {
    Projection projection = job.run().projection();
    Scan scan = scan(projection, sharedFolder());
    try (ScanMonitor monitor = new ScanMonitor(engine, scan, terminal)) {
      return monitor.during(() -> job.produce(scan, scan, () -> check(scan, projection)));
    }
  }

  private List<Outcome> runTogether() throws IOException {
    CombinedProjection projection =
        new CombinedProjection(jobs.stream().map(job -> job.run().projection()).toList());
    Scan scan = scan(projection, sharedFolder());
    Spool spool = new Spool(engine, projection, Storage.child(sharedFolder(), "spool"));
    Counts counts;
    try (ScanMonitor monitor = new ScanMonitor(engine, scan, terminal)) {
      counts =
          monitor.during(
              () -> {
                spool.write(scan);
                return check(scan, projection);
              });
    }
    List<Outcome> outcomes = new ArrayList<>();
    for (JobExecution job : jobs) {
      outcomes.add(job.produce(spool.rowsOf(jobs.indexOf(job)), scan, () -> counts));
    }
    return outcomes;
  }

  private static Counts check(Scan scan, Projection projection) {
    Counts counts = scan.finish();
    if (counts.accepted() > 0) {
      scan.fields(projection).check();
    }
    return counts;
  }

  @Override
  public void close() {
    jobs.forEach(job -> job.run().close());
  }
}
