package dev.logsieve.run;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.expression.TermProjection;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.metrics.ScanMonitor;
import dev.logsieve.pipeline.output.Destination;
import dev.logsieve.pipeline.output.parquet.QuickParquet;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.rows.JsonFormat;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.SplitFormat;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Runs jobs from one scan up to their written and checked results. It publishes nothing. */
public final class Execution implements AutoCloseable {
  private final Engine engine;
  private final Request request;
  private final Inputs inputs;
  private final @Nullable PrintStream terminal;
  private final List<JobExecution> jobs = new ArrayList<>();
  private final Map<JobExecution, StructType> spoolsAsResults = new HashMap<>();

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
    for (RequestedJob job : request.jobs()) {
      // A user's query may set anything in its session, and so shares it with no other job.
      Engine own =
          job.kind() == JobKind.QUERY && request.jobs().size() > 1
              ? engine.session(Map.of())
              : engine;
      own.sizeShuffles(inputs.shuffleWeight());
      JobContext context =
          new JobContext(own, request.input(), inputs::other, workFolders.apply(job), terminal);
      jobs.add(named(job, () -> new JobExecution(job, context, request.strategy())));
    }
    for (JobExecution job : jobs) {
      storedAsSpooled(job).ifPresent(columns -> spoolsAsResults.put(job, columns));
    }
  }

  List<JobExecution> jobs() {
    return jobs;
  }

  /** A scan to plan with. If a user's code reads it all the same, it writes nothing. */
  Scan dryScan(JobExecution job) throws IOException {
    return scan(job, new JsonFormat(job.run().projection()), null);
  }

  /** All the scans of a run have the same tasks. */
  private Scan scan(JobExecution job, SplitFormat format, @Nullable Path workFolder)
      throws IOException {
    long largestTask =
        request.jobs().stream()
            .mapToLong(each -> each.job().largestTask(engine.taskBytes(inputs.json())))
            .min()
            .orElseThrow();
    Scan.Source source =
        new Scan.Source(
            "input",
            inputs.json(),
            format,
            largestTask,
            OptionalLong.empty(),
            request.input().rejectLimit(),
            "--max-rejected");
    return new Scan(job.engine(), source, request.input(), workFolder);
  }

  /** Refuses an output that would make its table unreadable, or warns of it. No data is read. */
  Optional<String> checkTable(JobExecution job, Destination destination) throws IOException {
    return job.checkTable(destination, () -> dryScan(job));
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
                job -> spoolsAsResults.containsKey(job) ? -1 : job.run().rowWidth()));
  }

  /**
   * The columns of a job whose spool can be published as it is. A spool has a file for each split,
   * so not where tasks are packed with small files.
   */
  private Optional<StructType> storedAsSpooled(JobExecution job) throws IOException {
    Optional<StructType> columns =
        job.run()
            .storedAsScanned()
            .filter(schema -> jobs.size() > 1 && QuickParquet.canWrite(engine.spark(), schema));
    if (columns.isEmpty()) {
      return columns;
    }
    Scan planned = dryScan(job);
    return columns.filter(schema -> planned.splitCount() < 2 * planned.tasks().size());
  }

  /** One outcome for each job, in order. */
  public List<Outcome> run() throws IOException {
    for (JobExecution job : jobs) {
      job.run().prepare();
    }
    Optional<JobExecution> lead = lead();
    Map<JobExecution, Scan> scans = new LinkedHashMap<>();
    Map<JobExecution, Spool> spools = new LinkedHashMap<>();
    for (JobExecution job : jobs) {
      if (!lead.equals(Optional.of(job))) {
        Projection projection = job.run().projection();
        Scan accounts = scan(job, new JsonFormat(projection), job.workFolder());
        scans.put(job, accounts);
        spools.put(
            job,
            Spool.of(
                job.engine(),
                projection,
                accounts,
                job.workFolder(),
                Optional.ofNullable(spoolsAsResults.get(job))));
      }
    }
    Map<JobExecution, Outcome> outcomes = new HashMap<>();
    read(lead, List.copyOf(spools.values()), scans)
        .ifPresent(outcome -> outcomes.put(lead.orElseThrow(), outcome));
    // No job's work is begun while another's data may still fail the run.
    for (JobExecution job : scans.keySet()) {
      named(job.job(), () -> job.check(requireNonNull(scans.get(job))));
    }
    for (Map.Entry<JobExecution, Spool> entry : spools.entrySet()) {
      JobExecution job = entry.getKey();
      Scan accounts = requireNonNull(scans.get(job));
      boolean isResult = spoolsAsResults.containsKey(job) && !entry.getValue().isEmpty();
      outcomes.put(
          job,
          named(
              job.job(),
              () ->
                  isResult
                      ? job.adopt(entry.getValue(), accounts)
                      : job.produceFromSpool(accounts)));
    }
    return jobs.stream().map(job -> requireNonNull(outcomes.get(job))).toList();
  }

  /** Reads the JSON, which fills the spools and gives the leading job's outcome. */
  private Optional<Outcome> read(
      Optional<JobExecution> lead, List<Spool> spools, Map<JobExecution, Scan> spooled)
      throws IOException {
    JobExecution reader = lead.orElse(jobs.get(0));
    Projection projection = lead.isPresent() ? reader.run().projection() : TermProjection.NOTHING;
    Scan scan =
        scan(
            reader,
            spools.isEmpty() ? new JsonFormat(projection) : new SharedFormat(projection, spools),
            lead.isPresent() ? reader.workFolder() : null);
    try (ScanMonitor monitor =
        new ScanMonitor(engine, scan, List.copyOf(spooled.values()), terminal)) {
      if (lead.isEmpty()) {
        monitor.during(scan::finish);
        return Optional.empty();
      }
      return Optional.of(named(reader.job(), () -> monitor.during(() -> reader.produce(scan))));
    } catch (RuntimeException failure) {
      // The monitor stops Spark for any job's sake, and so that job's reason comes first.
      for (Map.Entry<JobExecution, Scan> other : spooled.entrySet()) {
        named(
            other.getKey().job(),
            () -> {
              other.getValue().checkSoFar();
              return other;
            });
      }
      throw failure;
    }
  }

  /** Among several jobs, a message starts with the name of the one that failed. */
  private <T> T named(RequestedJob job, IOSupplier<T> work) throws IOException {
    try {
      return work.get();
    } catch (UserException problem) {
      throw request.jobs().size() == 1 ? problem : problem.edited(text -> job.name() + ": " + text);
    }
  }

  @Override
  public void close() {
    jobs.forEach(job -> job.run().close());
  }
}
