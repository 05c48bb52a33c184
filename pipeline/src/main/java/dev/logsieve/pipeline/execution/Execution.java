package dev.logsieve.pipeline.execution;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.execution.report.Outcome;
import dev.logsieve.pipeline.execution.share.Feed;
import dev.logsieve.pipeline.execution.share.SharedFormat;
import dev.logsieve.pipeline.execution.share.Spool;
import dev.logsieve.pipeline.execution.share.SpoolReader;
import dev.logsieve.pipeline.metrics.ScanMonitor;
import dev.logsieve.pipeline.output.write.FileWrite;
import dev.logsieve.pipeline.output.write.PartitionWriters;
import dev.logsieve.pipeline.output.write.Preview;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.pipeline.output.write.Written;
import dev.logsieve.pipeline.output.write.WrittenFile;
import dev.logsieve.pipeline.plan.PlannedJob;
import dev.logsieve.pipeline.plan.Route;
import dev.logsieve.pipeline.plan.RunPlan;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.FieldCheck;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.spark.broadcast.Broadcast;

/** Carries out a plan up to the jobs' written results. It publishes nothing. */
public final class Execution {
  private final RunPlan plan;
  private final Map<List<ScanTask>, Broadcast<long[][]>> splitTables = new HashMap<>();
  // By job name.
  private final Map<String, Outcome> outcomes = new HashMap<>();
  private final Map<String, FieldCheck> fields = new HashMap<>();

  /** A job while it runs: its counts and rejects, and what takes its rows in the scan's tasks. */
  private record Running(PlannedJob job, Scan scan, Feed feed) {}

  private Execution(RunPlan plan) {
    this.plan = plan;
  }

  /**
   * Returns one outcome for each job, in the plan's order. The outputs must be open. {@code onScan}
   * gets each job's name and scan before anything is read.
   */
  public static List<Outcome> run(RunPlan plan, BiConsumer<String, Scan> onScan)
      throws IOException {
    try {
      return new Execution(plan).run(onScan);
    } finally {
      plan.jobs().forEach(job -> job.plan().close());
    }
  }

  private List<Outcome> run(BiConsumer<String, Scan> onScan) throws IOException {
    for (PlannedJob job : plan.jobs()) {
      job.plan().prepare();
    }
    List<Running> jobs = new ArrayList<>();
    for (PlannedJob job : plan.jobs()) {
      Scan scan = job.newScan(plan.tasks());
      onScan.accept(job.name(), scan);
      Feed feed = plan.step(job, "prepare its files", () -> feed(job, job.route()));
      // The job that reads directly must come first.
      jobs.add(job.route().isDirect() ? 0 : jobs.size(), new Running(job, scan, feed));
    }
    read(jobs);
    for (Running running : jobs) {
      PlannedJob job = running.job;
      if (job.route().toQuery().isEmpty()) {
        outcomes.put(job.name(), plan.step(job, "collect its files", () -> collect(running)));
      } else if (running.feed.toQuery() instanceof Spool spool) {
        Rows rows = SpoolReader.rows(spool, running.scan, job.context());
        outcomes.put(
            job.name(), plan.step(job, "work on its spool, and write", () -> write(running, rows)));
      }
      job.plan().close();
    }
    return plan.jobs().stream().map(job -> requireNonNull(outcomes.get(job.name()))).toList();
  }

  private Feed feed(PlannedJob job, Route route) throws IOException {
    if (route instanceof Route.Files files) {
      ResultLayout layout = job.plan().layout().orElseThrow();
      // The job that reads directly may fill all the memory that Spark manages.
      long memory = job.context().engine().heapPerTask() / 3;
      return new Feed.ToFiles(
          FileWrite.of(layout, job.staging().openTarget(layout, memory)),
          files.rows().selector(),
          PartitionWriters.Limits.of(plan.tasks().size(), files.rows().fileBytes(), memory),
          // If no rows are left, none reaches this feed.
          files.rest().isPresent() ? feed(job, files.rest().get()) : new Feed.ToSpark());
    }
    return route instanceof Route.Spooled ? spool(job) : new Feed.ToSpark();
  }

  private Spool spool(PlannedJob job) {
    return new Spool(
        job.plan().projection().schema(),
        Storage.child(job.staging().workFolder(), "spool"),
        splitTables.computeIfAbsent(
            job.context().tasks(),
            tasks -> plan.engine().context().broadcast(Spool.splitTable(tasks))),
        plan.engine().hadoop());
  }

  /**
   * Reads the JSON, and refuses it if any job cannot use it. A job that reads directly also writes
   * its result.
   */
  private void read(List<Running> jobs) throws IOException {
    List<SharedFormat.Part> parts =
        jobs.stream()
            .map(
                each ->
                    new SharedFormat.Part(
                        each.job.plan().projection(), each.scan.accounts(), each.feed))
            .toList();
    Running first = jobs.get(0);
    Rows rows =
        first.scan.rows(
            new SharedFormat(parts, plan.request().input().records(), plan.engine().hadoop()));
    ScanMonitor monitor =
        new ScanMonitor(
            plan.engine(),
            jobs.stream().map(Running::scan).toList(),
            first.job.context().console().terminal());
    try (monitor) {
      for (Running running : jobs) {
        PlannedJob job = running.job;
        if (job.route().isDirect()) {
          outcomes.put(
              job.name(), plan.step(job, "read the input, and write", () -> write(running, rows)));
        } else {
          // If no job reads directly, the first of these runs the scan.
          plan.step(job, "read the input", () -> finishScan(running, rows));
        }
      }
    } catch (Exception failure) {
      // The monitor cancels Spark's work as soon as any job must fail, so that job's reason comes
      // first.
      for (Running running : jobs) {
        Optional<UserException> reason = running.scan.failure();
        if (reason.isPresent()) {
          throw plan.request().named(running.job.job(), reason.get());
        }
      }
      throw failure;
    }
  }

  /** Builds the job's Spark query, runs it, and writes its result. */
  private Outcome write(Running running, Rows rows) throws IOException {
    PlannedJob job = running.job;
    Engine engine = job.context().engine();
    Result result = job.plan().result(rows);
    Optional<String> note = checkColumns(job, result.layout());
    boolean isShown = job.plan().hasPreview() && !job.staging().output().isStdout();
    Preview preview = new Preview(isShown ? job.context().console().previewRows() : 0);
    Written written =
        engine.withSettings(
            job.plan().sparkSettings(),
            () ->
                running.feed instanceof Feed.ToFiles files
                    ? finishFiles(running, files.write().run(result))
                    : job.staging().write(engine, preview.watch(result)));
    FieldCheck seen = finishScan(running, rows);
    return Outcome.of(job, Optional.of(result), written, preview.rows(), running.scan, seen, note);
  }

  /** Reads what Spark has left unread, once for each job. */
  private FieldCheck finishScan(Running running, Rows rows) throws IOException {
    String name = running.job.name();
    if (!fields.containsKey(name)) {
      fields.put(name, running.scan.finishAndValidate(rows, running.job.plan().projection()));
    }
    return requireNonNull(fields.get(name));
  }

  /** The planner has checked the columns, unless they come from a user's class. */
  private static Optional<String> checkColumns(PlannedJob job, ResultLayout built)
      throws IOException {
    Optional<ResultLayout> planned = job.plan().layout();
    if (planned.isEmpty()) {
      return job.staging().checkColumns(built);
    }
    if (!planned.get().schema().catalogString().equals(built.schema().catalogString())) {
      throw new IllegalStateException(job.name() + " has other columns than it planned");
    }
    return job.columnNote();
  }

  /** For a job all of whose rows the scan has written. */
  private Outcome collect(Running running) throws IOException {
    PlannedJob job = running.job;
    Written written = finishFiles(running, List.of());
    FieldCheck seen = requireNonNull(fields.get(job.name()));
    return Outcome.of(
        job, Optional.empty(), written, List.of(), running.scan, seen, job.columnNote());
  }

  /** Keeps the files that the scan's tasks wrote, and those that were written afterwards. */
  private static Written finishFiles(Running running, List<WrittenFile> later) throws IOException {
    Stream<WrittenFile> scanned =
        running.scan.ledger().files().stream().filter(file -> !(file instanceof Spool.File));
    return ((Feed.ToFiles) running.feed)
        .write()
        .target()
        .finish(Stream.concat(scanned, later.stream()).toList());
  }
}
