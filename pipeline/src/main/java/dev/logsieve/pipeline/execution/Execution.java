package dev.logsieve.pipeline.execution;

import dev.logsieve.pipeline.job.FinishedRows;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.metrics.ScanMonitor;
import dev.logsieve.pipeline.output.write.FileWrite;
import dev.logsieve.pipeline.output.write.PartitionWriters;
import dev.logsieve.pipeline.output.write.Preview;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.Written;
import dev.logsieve.pipeline.output.write.WrittenFile;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.apache.spark.broadcast.Broadcast;

/** Carries out a plan up to the jobs' written and checked results. It publishes nothing. */
public final class Execution {
  private final RunPlan plan;
  private final IdentityHashMap<List<ScanTask>, Broadcast<long[][]>> splitTables =
      new IdentityHashMap<>();
  private final List<Outcome> outcomes = new ArrayList<>();

  /**
   * A job's share in the one reading of the JSON: its counts and rejects, and where its rows go.
   */
  private record Share(JobPlan job, Scan scan, Feed feed) {
    /** Where the rows go that the scan's tasks do not write. */
    Feed rest() {
      return feed instanceof Feed.ToFiles files ? files.rest() : feed;
    }
  }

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
      plan.jobs().forEach(JobPlan::close);
    }
  }

  private List<Outcome> run(BiConsumer<String, Scan> onScan) throws IOException {
    for (JobPlan job : plan.jobs()) {
      job.prepare();
    }
    List<Share> shares = new ArrayList<>();
    // The job that reads directly must come first.
    for (JobPlan job : plan.jobs().stream().sorted(Comparator.comparing(plan::route)).toList()) {
      Scan scan = RunPlan.scan(job, plan.tasks());
      onScan.accept(job.job().name(), scan);
      shares.add(new Share(job, scan, step(job, "prepare its files", () -> feed(job, scan))));
    }
    read(shares);
    for (Share share : shares) {
      if (plan.route(share.job) == RunPlan.Route.WRITTEN) {
        outcomes.add(step(share.job, "collect its files", () -> collect(share)));
      } else if (share.rest() instanceof Spool spool) {
        outcomes.add(
            step(
                share.job,
                "work on its spool, and write",
                () -> write(share, SpoolReader.rows(spool, share.scan, share.job.context()))));
      }
      share.job.close();
    }
    outcomes.sort(Comparator.comparing(outcome -> plan.jobs().indexOf(outcome.plan())));
    return outcomes;
  }

  private Feed feed(JobPlan job, Scan scan) throws IOException {
    JobContext context = job.context();
    Feed rest = plan.route(job) == RunPlan.Route.SPOOLED ? spool(job) : new Feed.ToSpark();
    if (plan.route(job) != RunPlan.Route.WRITTEN && !plan.isPartlyWritten(job)) {
      return rest;
    }
    Result columns = job.result(scan.rowsForPlanning());
    FinishedRows finished = job.finishedRows().orElseThrow();
    // The job that reads directly may fill all the memory that Spark manages.
    long memory = context.engine().heapPerTask() / 3;
    return new Feed.ToFiles(
        FileWrite.of(columns, context.staging().openTarget(columns, memory)),
        finished.selector(),
        PartitionWriters.Limits.of(plan.tasks().size(), finished.fileBytes(), memory),
        rest);
  }

  private Spool spool(JobPlan job) {
    return new Spool(
        job.projection().schema(),
        Storage.child(job.context().staging().workFolder(), "spool"),
        splitTables.computeIfAbsent(
            job.context().tasks(),
            tasks -> plan.engine().context().broadcast(Spool.splitTable(tasks))),
        plan.engine().hadoop());
  }

  /**
   * Reads the JSON, and refuses it if any job cannot use it. A job that reads directly also writes
   * its result.
   */
  private void read(List<Share> shares) throws IOException {
    Share first = shares.get(0);
    Rows rows =
        first.scan.rows(
            new SharedFormat(
                shares.stream()
                    .map(
                        share ->
                            new SharedFormat.Part(
                                share.job.projection(), share.scan.accounts(), share.feed))
                    .toList(),
                plan.request().input().records(),
                plan.engine().hadoop()));
    ScanMonitor monitor =
        new ScanMonitor(
            plan.engine(),
            shares.stream().map(Share::scan).toList(),
            first.job.context().console().terminal());
    try (monitor) {
      for (Share share : shares) {
        if (plan.route(share.job) == RunPlan.Route.DIRECT) {
          outcomes.add(step(share.job, "read the input, and write", () -> write(share, rows)));
        } else {
          // If no job reads directly, the first of these checks runs the scan.
          step(share.job, "read the input", () -> share.scan.check(rows, share.job.projection()));
        }
      }
    } catch (Exception failure) {
      // The monitor cancels Spark's work as soon as any job must fail, so that job's reason comes
      // first.
      for (Share share : shares) {
        Optional<UserException> reason = share.scan.failure();
        if (reason.isPresent()) {
          throw plan.request().named(share.job.job(), reason.get());
        }
      }
      throw failure;
    }
  }

  /** Runs the job's query, and writes its result. */
  private Outcome write(Share share, Rows rows) throws IOException {
    JobPlan job = share.job;
    JobContext context = job.context();
    Result result = job.result(rows);
    Optional<String> note =
        job.runsUserCode() ? context.staging().checkColumns(() -> result) : plan.columnNote(job);
    Preview preview =
        new Preview(
            job.hasPreview() && !context.staging().output().isStdout()
                ? context.console().previewRows()
                : 0);
    Written written =
        context
            .engine()
            .withSettings(
                job.sparkSettings(),
                () ->
                    share.feed instanceof Feed.ToFiles files
                        ? finishFiles(share, files.write().run(result))
                        : context.staging().write(context.engine(), preview.watch(result)));
    return Outcome.of(
        job,
        result,
        written,
        preview.rows(),
        share.scan,
        share.scan.check(rows, job.projection()),
        note);
  }

  /** For a job whose files the scan has written. */
  private Outcome collect(Share share) throws IOException {
    Rows planned = share.scan.rowsForPlanning();
    Written written = finishFiles(share, List.of());
    return Outcome.of(
        share.job,
        share.job.result(planned),
        written,
        List.of(),
        share.scan,
        share.scan.check(planned, share.job.projection()),
        plan.columnNote(share.job));
  }

  /** Keeps the files that the scan's tasks wrote, and those that were written afterwards. */
  private static Written finishFiles(Share share, List<WrittenFile> later) throws IOException {
    Stream<WrittenFile> scanned =
        share.scan.ledger().files().stream().filter(file -> !(file instanceof Spool.File));
    return ((Feed.ToFiles) share.feed)
        .write()
        .target()
        .finish(Stream.concat(scanned, later.stream()).toList());
  }

  private <T> T step(JobPlan job, String name, IOSupplier<T> work) throws IOException {
    return plan.request().step(job.context().engine(), job.job(), name, work);
  }
}
