package dev.logsieve.pipeline.execution;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.metrics.ScanMonitor;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.FolderColumns;
import dev.logsieve.reader.rows.JsonFormat;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.SplitFormat;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Runs jobs from one scan up to their written and checked results. It publishes nothing. */
public final class Execution implements AutoCloseable {
  private final Engine engine;
  private final Request request;
  private final Inputs inputs;
  private final @Nullable PrintStream terminal;
  private final List<JobExecution> jobs = new ArrayList<>();

  /** All the scans of a run have the same. */
  private final List<ScanTask> tasks;

  public Execution(
      Engine engine,
      Request request,
      Inputs inputs,
      Function<Job, Staging> stagings,
      Console console)
      throws IOException {
    this.engine = engine;
    this.request = request;
    this.inputs = inputs;
    this.terminal = console.terminal();
    for (Job job : request.jobs()) {
      // A user's query may set anything in its session, and so shares it with no other job.
      Engine own =
          !job.type().hasStrategies() && request.jobs().size() > 1
              ? engine.session(Map.of())
              : engine;
      own.sizeShuffles(inputs.shuffleWeight());
      Staging staging = stagings.apply(job);
      staging.hideReplacedRows(own.spark());
      JobContext context =
          new JobContext(
              own,
              request.input(),
              inputs::other,
              staging.workFolder(),
              terminal,
              console.previewRows());
      jobs.add(
          step(job, "plan", () -> new JobExecution(job, context, staging, request.strategy())));
    }
    long usual = engine.taskBytes(inputs.json());
    long largestTask =
        request.jobs().stream().mapToLong(job -> job.largestTask(usual)).min().orElseThrow();
    this.tasks = request.input().plan(engine, inputs.json(), file -> true, largestTask);
  }

  JobExecution of(Job job) {
    return jobs.get(request.jobs().indexOf(job));
  }

  /** A scan to plan with. If a user's code reads it all the same, it writes nothing. */
  Scan dryScan(JobExecution job) {
    return scan(job, new JsonFormat(job.run().projection()), null);
  }

  private Scan scan(JobExecution job, SplitFormat format, @Nullable Path workFolder) {
    Scan.Source source =
        new Scan.Source(
            "input",
            inputs.json(),
            format,
            tasks,
            OptionalLong.empty(),
            request.input().rejectLimit(),
            "--max-rejected");
    return new Scan(job.engine(), source, request.input(), workFolder);
  }

  /** Refuses columns that do not fit a job's output, or warns of them. No data is read. */
  Optional<String> checkColumns(JobOutput output) throws IOException {
    JobExecution job = of(output.job());
    return step(
        output.job(), "check the columns", () -> job.checkColumns(output, () -> dryScan(job)));
  }

  /**
   * The job that takes its rows straight from the scan, unless each of several might read the JSON
   * twice. It is the one with most to read back from a spool.
   */
  Optional<JobExecution> lead() {
    return jobs.stream()
        .filter(job -> jobs.size() == 1 || job.run().readsOnce())
        .max(
            Comparator.comparingLong(
                job -> SpooledJob.isItsOwnResult(job, tasks) ? -1 : job.run().rowWidth()));
  }

  /** One outcome for each job, in order. */
  public List<Outcome> run() throws IOException {
    for (JobExecution job : jobs) {
      job.run().prepare();
    }
    Optional<JobExecution> lead = lead();
    List<SpooledJob> spooled = new ArrayList<>();
    for (JobExecution job : jobs) {
      if (!lead.equals(Optional.of(job))) {
        spooled.add(
            new SpooledJob(
                job, scan(job, new JsonFormat(job.run().projection()), job.workFolder())));
      }
    }
    List<Outcome> outcomes = new ArrayList<>(read(lead, spooled).stream().toList());
    // No job's work is begun while another's data may still fail the run.
    Map<SpooledJob, FieldCheck> checked = new LinkedHashMap<>();
    for (SpooledJob job : spooled) {
      checked.put(job, step(job.requested(), "check", job::check));
    }
    for (Map.Entry<SpooledJob, FieldCheck> job : checked.entrySet()) {
      outcomes.add(
          step(
              job.getKey().requested(),
              "work on its spool, and write",
              () -> job.getKey().produce(job.getValue())));
    }
    outcomes.sort(Comparator.comparing(outcome -> request.jobs().indexOf(outcome.job())));
    return outcomes;
  }

  /** Reads the JSON, which fills the spools and gives the leading job's outcome. */
  private Optional<Outcome> read(Optional<JobExecution> lead, List<SpooledJob> spooled)
      throws IOException {
    JobExecution reader = lead.orElse(jobs.get(0));
    Projection projection =
        lead.isPresent()
            ? reader.run().projection()
            : ColumnProjection.of(List.of(), FolderColumns.NONE, TimeFormat.UTC);
    List<Spool> spools = spooled.stream().map(SpooledJob::spool).toList();
    Scan scan =
        scan(
            reader,
            spools.isEmpty() ? new JsonFormat(projection) : new SharedFormat(projection, spools),
            lead.isPresent() ? reader.workFolder() : null);
    try (ScanMonitor monitor =
        new ScanMonitor(engine, scan, spooled.stream().map(SpooledJob::scan).toList(), terminal)) {
      if (lead.isEmpty()) {
        engine.describing("read the input into spools", () -> monitor.during(scan::finish));
        return Optional.empty();
      }
      return Optional.of(
          step(
              reader.job(),
              "read the input, and write",
              () -> monitor.during(() -> reader.produce(scan))));
    } catch (Exception failure) {
      // The monitor stops Spark for any job's sake, and so that job's reason comes first.
      for (SpooledJob job : spooled) {
        Optional<UserException> reason = job.scan().failure();
        if (reason.isPresent()) {
          throw named(job.requested(), reason.get());
        }
      }
      throw failure;
    }
  }

  private <T> T step(Job job, String name, IOSupplier<T> work) throws IOException {
    try {
      return engine.describing(job.name() + ": " + name, work);
    } catch (UserException problem) {
      throw named(job, problem);
    }
  }

  /** Among several jobs, a message starts with the name of the one that failed. */
  private UserException named(Job job, UserException problem) {
    return request.jobs().size() == 1 ? problem : problem.edited(text -> job.name() + ": " + text);
  }

  @Override
  public void close() {
    jobs.forEach(job -> job.run().close());
  }
}
