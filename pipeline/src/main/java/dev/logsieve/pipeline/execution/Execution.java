package dev.logsieve.pipeline.execution;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.metrics.ScanMonitor;
import dev.logsieve.pipeline.output.write.ParquetWrite;
import dev.logsieve.pipeline.output.write.Preview;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.Written;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.scan.Counts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.function.IOSupplier;
import org.apache.spark.broadcast.Broadcast;

/** Carries out a plan up to the jobs' written and checked results. It publishes nothing. */
public final class Execution {
  private final RunPlan plan;

  // These are in the order in which the scan feeds the jobs: the one that reads directly comes
  // first.
  private final Map<JobPlan, Scan> scans = new LinkedHashMap<>();
  private final Map<JobPlan, Feed> feeds = new LinkedHashMap<>();

  private final Map<JobPlan, FieldCheck> fields = new HashMap<>();
  private final Map<List<ScanTask>, Broadcast<long[][]>> splitTables = new IdentityHashMap<>();

  private Execution(RunPlan plan) {
    this.plan = plan;
  }

  /** Returns one outcome for each job, in the plan's order. The outputs must be open. */
  public static List<Outcome> run(RunPlan plan) throws IOException {
    try {
      return new Execution(plan).run();
    } finally {
      plan.jobs().forEach(JobPlan::close);
    }
  }

  private List<Outcome> run() throws IOException {
    for (JobPlan job : plan.jobs()) {
      job.prepare();
    }
    for (JobPlan job : plan.jobs().stream().sorted(Comparator.comparing(plan::route)).toList()) {
      scans.put(job, RunPlan.scan(job, plan.tasks()));
      feeds.put(job, step(job, "prepare its files", () -> feed(job)));
    }
    Map<JobPlan, Outcome> outcomes = read();
    for (JobPlan job : plan.jobs()) {
      if (!outcomes.containsKey(job)) {
        outcomes.put(job, step(job, "work on its spool, and write", () -> finish(job)));
      }
      job.close();
    }
    return plan.jobs().stream().map(outcomes::get).toList();
  }

  private Feed feed(JobPlan job) throws IOException {
    JobContext context = job.context();
    return switch (plan.route(job)) {
      case DIRECT -> new Feed.ToSpark();
      case WRITTEN -> {
        Result columns = job.result(scan(job).rowsForPlanning());
        // The job that reads directly may fill all the memory that Spark manages.
        yield new Feed.ToParquet(
            ParquetWrite.of(
                columns,
                context.staging().parquetTarget(columns, context.engine().heapPerTask() / 3)));
      }
      case SPOOLED ->
          new Spool(
              job.projection().schema(),
              Storage.child(context.staging().workFolder(), "spool"),
              splitTables.computeIfAbsent(
                  context.tasks(),
                  tasks -> plan.engine().context().broadcast(Spool.splitTable(tasks))),
              plan.engine().hadoop());
    };
  }

  /**
   * Reads the JSON, and checks what every job found in it. Returns the outcome of the job that
   * reads directly, if one does.
   */
  private Map<JobPlan, Outcome> read() throws IOException {
    List<SharedFormat.Part> parts = new ArrayList<>();
    feeds.forEach(
        (job, feed) ->
            parts.add(new SharedFormat.Part(job.projection(), scan(job).accounts(), feed)));
    JobPlan first = scans.keySet().iterator().next();
    Rows rows = scan(first).rows(new SharedFormat(parts, plan.engine().hadoop()));
    Map<JobPlan, Outcome> outcomes = new HashMap<>();
    ScanMonitor monitor =
        new ScanMonitor(
            plan.engine(), List.copyOf(scans.values()), first.context().console().terminal());
    try (monitor) {
      if (plan.route(first) == RunPlan.Route.DIRECT) {
        outcomes.put(
            first,
            step(
                first,
                "read the input, and write",
                () -> produce(first, rows, () -> check(first, rows))));
      }
      for (JobPlan job : scans.keySet()) {
        if (!outcomes.containsKey(job)) {
          fields.put(job, step(job, "read the input", () -> check(job, rows)));
        }
      }
      return outcomes;
    } catch (Exception failure) {
      // The monitor cancels Spark's work as soon as any job must fail, so that job's reason comes
      // first.
      for (Map.Entry<JobPlan, Scan> job : scans.entrySet()) {
        Optional<UserException> reason = job.getValue().failure();
        if (reason.isPresent()) {
          throw plan.request().named(job.getKey().job(), reason.get());
        }
      }
      throw failure;
    }
  }

  /** Reads whatever is still unread, and refuses the data if the job cannot use it. */
  private FieldCheck check(JobPlan job, Rows rows) throws IOException {
    Counts counts = scan(job).finish(rows);
    FieldCheck seen = scan(job).fields(job.projection());
    if (counts.accepted() > 0) {
      seen.check();
    }
    return seen;
  }

  /** For a job whose rows the scan has stored. */
  private Outcome finish(JobPlan job) throws IOException {
    Scan scan = scan(job);
    FieldCheck seen = requireNonNull(fields.get(job));
    Feed feed = requireNonNull(feeds.get(job));
    if (feed instanceof Feed.ToParquet stored) {
      return Outcome.of(
          job,
          job.result(scan.rowsForPlanning()),
          stored.write().target().finish(scan.ledger().files()),
          List.of(),
          scan,
          seen,
          columnNote(job));
    }
    return produce(job, SpoolReader.rows((Spool) feed, scan, job.context()), () -> seen);
  }

  /**
   * Runs the job's query, and writes its result. The input can be checked only after that, if the
   * query is what reads it.
   */
  private Outcome produce(JobPlan job, Rows rows, IOSupplier<FieldCheck> check) throws IOException {
    JobContext context = job.context();
    Result result = job.result(rows);
    Optional<String> note =
        job.runsUserCode() ? context.staging().checkColumns(() -> result) : columnNote(job);
    Preview preview = new Preview(job.hasPreview() ? context.console().previewRows() : 0);
    Written written =
        context
            .engine()
            .withSettings(
                job.sparkSettings(),
                () -> context.staging().write(context.engine(), preview.watch(result)));
    return Outcome.of(job, result, written, preview.rows(), scan(job), check.get(), note);
  }

  private Optional<String> columnNote(JobPlan job) {
    return Optional.ofNullable(plan.columnNotes().get(job.job().name()));
  }

  private Scan scan(JobPlan job) {
    return requireNonNull(scans.get(job));
  }

  private <T> T step(JobPlan job, String name, IOSupplier<T> work) throws IOException {
    return plan.request().step(plan.engine(), job.job(), name, work);
  }
}
