package dev.logsieve.run;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.metrics.ScanMonitor;
import dev.logsieve.pipeline.output.Destination;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.rows.JsonFormat;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.SplitFormat;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    for (RequestedJob job : request.jobs()) {
      // A user's query may set anything in its session, and so shares it with no other job.
      Engine own =
          job.kind() == JobKind.QUERY && request.jobs().size() > 1
              ? engine.session(Map.of())
              : engine;
      own.sizeShuffles(inputs.shuffleWeight());
      JobContext context =
          new JobContext(own, request.input(), inputs::other, workFolders.apply(job), terminal);
      jobs.add(new JobExecution(job, context, request.strategy()));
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
            .mapToLong(each -> each.job().largestTask(engine.taskBytes()))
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

  /** The job that takes its rows straight from the scan: the one that has most to spool. */
  JobExecution lead() {
    return Collections.max(jobs, Comparator.comparingLong(job -> job.run().rowWidth()));
  }

  /** One outcome for each job, in order. */
  public List<Outcome> run() throws IOException {
    for (JobExecution job : jobs) {
      job.run().prepare();
    }
    JobExecution lead = lead();
    Map<JobExecution, Scan> scans = new LinkedHashMap<>();
    Map<JobExecution, Spool> spools = new LinkedHashMap<>();
    for (JobExecution job : jobs) {
      if (!job.equals(lead)) {
        Projection projection = job.run().projection();
        Scan accounts = scan(job, new JsonFormat(projection), job.workFolder());
        scans.put(job, accounts);
        spools.put(job, Spool.of(job.engine(), projection, accounts, job.workFolder()));
      }
    }
    Projection projection = lead.run().projection();
    Scan scan =
        scan(
            lead,
            spools.isEmpty()
                ? new JsonFormat(projection)
                : new SharedFormat(projection, List.copyOf(spools.values())),
            lead.workFolder());
    Map<JobExecution, Outcome> outcomes = new HashMap<>();
    try (ScanMonitor monitor =
        new ScanMonitor(engine, scan, List.copyOf(scans.values()), terminal)) {
      outcomes.put(lead, monitor.during(() -> lead.produce(scan, scan)));
    }
    // No job's work is begun while another's data may still fail the run.
    scans.forEach(JobExecution::check);
    for (Map.Entry<JobExecution, Spool> spool : spools.entrySet()) {
      JobExecution job = spool.getKey();
      outcomes.put(
          job, job.produce(spool.getValue().rows(job.engine()), requireNonNull(scans.get(job))));
    }
    return jobs.stream().map(job -> requireNonNull(outcomes.get(job))).toList();
  }

  @Override
  public void close() {
    jobs.forEach(job -> job.run().close());
  }
}
