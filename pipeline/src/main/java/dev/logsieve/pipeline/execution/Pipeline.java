package dev.logsieve.pipeline.execution;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.engine.JobDescription;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.error.Cleanup;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.execution.report.DryRun;
import dev.logsieve.pipeline.execution.report.Outcome;
import dev.logsieve.pipeline.execution.report.RunRecord;
import dev.logsieve.pipeline.execution.report.Summary;
import dev.logsieve.pipeline.incremental.Increment;
import dev.logsieve.pipeline.incremental.IncrementReport;
import dev.logsieve.pipeline.incremental.Reloads;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.ledger.Ledger;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.pipeline.metrics.MetricsListener;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.record.FailureReport;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.pipeline.output.record.RunEnding;
import dev.logsieve.pipeline.plan.ListedRequest;
import dev.logsieve.pipeline.plan.PlannedJob;
import dev.logsieve.pipeline.plan.Planner;
import dev.logsieve.pipeline.plan.Request;
import dev.logsieve.pipeline.plan.RunPlan;
import dev.logsieve.pipeline.plan.RunSettings;
import dev.logsieve.pipeline.plan.Selection;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.SourceColumn;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run from end to end: list the files, plan, execute, commit, and print the summary. */
public final class Pipeline {
  private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

  private final Request request;
  private final Console console;
  private final Abort abort;
  private final Storage storage;
  private final RunRecord record;

  /** By job name. An abort reads them from another thread. */
  private final Map<String, Output> outputs = new ConcurrentHashMap<>();

  private final Set<Output> opened = ConcurrentHashMap.newKeySet();

  /** The jobs of an incremental load that were found to have nothing new. */
  private final Set<String> idle = new HashSet<>();

  /** By job name, the scans of the last reading of the JSON. */
  private final Map<String, Scan> lastScans = new HashMap<>();

  /** By job name, what an incremental load has done with the files. */
  private final Map<String, IncrementReport> reports = new ConcurrentHashMap<>();

  /** Spark starts only when it is first needed. */
  private @Nullable Engine engine;

  private Pipeline(Request request, Console console, Abort abort) {
    this.request = request;
    this.console = console;
    this.abort = abort;
    this.storage = Storage.configured(request.settings().spark());
    this.record = new RunRecord(request);
  }

  public static void run(Request request, Console console, Abort abort) throws IOException {
    Pipeline pipeline = new Pipeline(request, console, abort);
    try {

      if (request.settings().get(RunSettings.DRY_RUN)) {
        pipeline.printPlan();
      } else {
        pipeline.publish();
      }
    } finally {
      pipeline.close();
    }
  }

  private Engine engine() {
    engine = engine != null ? engine : request.startEngine(abort);
    return engine;
  }

  private void close() {
    Engine started = engine;
    try (started) {
      outputs.values().forEach(Output::close);
    }
  }

  private Output locate(Request.Entry job) throws IOException {
    Output output = job.type().output().locate(job.settings(), storage, console, record.day());
    outputs.put(job.name(), output);
    return output;
  }

  private Output output(String job) {
    return requireNonNull(outputs.get(job));
  }

  private void printPlan() throws IOException {
    for (Request.Entry job : request.jobs()) {
      locate(job);
    }
    Selection selection = select();
    List<ListedRequest> scans = validateOutputs(selection.requestsByFiles(storage, outputs));

    for (Request.Entry job : request.jobs()) {
      Increment increment = selection.increments().get(job.name());
      if (increment != null) {
        console
            .out()
            .println("An incremental load of " + output(job.name()).name() + " would find:");
        increment
            .report(increment.entries())
            .notes(true)
            .forEach(note -> console.out().println("  " + note));
        long replaced = prepareReload(job.name(), increment);
        if (!increment.replacedContents().isEmpty()) {
          console
              .out()
              .println("  Reloading would replace " + Messages.count(replaced, "row") + ".");
        }
      }
    }
    for (ListedRequest listed : scans) {
      RunPlan plan = Planner.plan(engine(), listed, outputs, console);
      ResultChecks.resolve(plan);
      DryRun.print(plan, console.out());
    }
  }

  private void publish() throws IOException {
    Selection selection;
    try (Abort.Registration reporting = abort.then(this::report)) {
      // Folders come first, so that they are recovered even if a catalog cannot be reached.
      Comparator<Request.Entry> foldersFirst =
          Comparator.comparing(job -> job.type().output().isTable(job.settings()));
      // One output's failure does not end this, so that each of the others can get a record of it.
      Deque<Exception> failures = new ArrayDeque<>();
      for (Request.Entry job : request.jobs().stream().sorted(foldersFirst).toList()) {
        try {
          locate(job).recoverIfKilled();
        } catch (IOException | RuntimeException failure) {
          failures.add(failure);
        }
      }
      if (!failures.isEmpty()) {
        ExceptionUtils.rethrow(failures.element());
      }
      selection = select();
      Summary summary = new Summary(request, record, console);
      while (!attempt(selection, summary, reporting)) {
        LOG.info("Reading the input again, without the files that are held back");
      }
    } catch (Throwable thrown) {
      abort.unlessAborted(() -> report(Failure.of(thrown)));
      throw thrown;
    }
    Optional<UserException> heldBack = selection.heldBack();
    for (Request.Entry job : request.jobs()) {
      Optional<IncrementReport> files = Optional.ofNullable(reports.get(job.name()));
      List<String> held = files.map(IncrementReport::heldBack).orElse(List.of());
      log(
          job.name(),
          new RunEnding(
              record.started(),
              String.join(", ", request.input().paths()),
              held.isEmpty() ? 0 : ExitStatus.NEEDS_ATTENTION.code(),
              held.isEmpty() ? "" : Failure.of(heldBack.orElseThrow()).message(),
              held,
              files.map(IncrementReport::waiting).orElse(List.of())));
    }
    if (heldBack.isPresent()) {
      throw heldBack.get();
    }
  }

  private void log(String job, RunEnding ending) {
    Cleanup.attempt("note the run in " + output(job).name(), () -> output(job).log(ending));
  }

  /**
   * Stages and commits all jobs. It returns false if an incremental load has found files to hold
   * back. All that was staged is then discarded, since it has their rows.
   */
  private boolean attempt(Selection selection, Summary summary, Abort.Registration reporting)
      throws IOException {
    try (Commit commit = new Commit(abort)) {
      List<Staged> staged = new ArrayList<>();
      try {
        List<ListedRequest> scans = validateOutputs(selection.requestsByFiles(storage, outputs));
        for (Map.Entry<String, Increment> job : selection.increments().entrySet()) {
          prepareReload(job.getKey(), job.getValue());
        }
        endIdleJobs(selection, summary);
        for (ListedRequest listed : scans) {
          staged.add(stage(engine(), listed, selection, commit));
        }
      } catch (UserException failure) {
        if (selection.holdBackBadFiles(lastScans)) {
          return false;
        }
        selection.heldBack().ifPresent(held -> console.err().println(held.problem()));
        throw failure;
      }
      commit.publish(
          () -> {
            reporting.close();
            staged.forEach(each -> summary.print(each.outcomes, each.measurements));
            summary.printCounts();
          });
      return true;
    }
  }

  /** Returns the number of rows that the job's commit will delete. */
  private long prepareReload(String job, Increment increment) throws IOException {
    return Reloads.prepare(
        increment.replacedContents(),
        output(job).incrementalLoad().orElseThrow(),
        this::engine,
        request.settings().get(RunSettings.OVERWRITE));
  }

  /**
   * A job with no new record makes no snapshot, but still has its summary. If no job has one, the
   * checks run too.
   */
  private void endIdleJobs(Selection selection, Summary summary) throws IOException {
    for (Request.Entry job : selection.idleJobs()) {
      if (!idle.contains(job.name())) {
        Output output = output(job.name());
        Increment increment = selection.increment(job.name()).orElseThrow();
        List<LoadedFile> entries = increment.entries();
        output.incrementalLoad().orElseThrow().commitWithoutRows(entries);
        IncrementReport report = increment.report(entries);
        reports.put(job.name(), report);
        summary.printIdle(job.name(), output, report, selection.listing());
        idle.add(job.name());
        // Beside a table that is catching up, this one is not silent but ahead.
        if (selection.idleJobs().size() == request.jobs().size()
            && !ResultChecks.checksOf(job).isEmpty()) {
          ResultChecks.runOnNoRows(engine(), job, output, record, console.err());
        }
      }
    }
  }

  /** Refuses outputs that overlap, and lists the input. This needs no Spark. */
  private Selection select() throws IOException {
    List<Request.Entry> jobs = request.jobs();
    for (int index = 0; index < jobs.size(); index++) {
      for (Request.Entry earlier : jobs.subList(0, index)) {
        checkApart(jobs.get(index), earlier);
      }
    }
    return Selection.of(storage, request, outputs);
  }

  /** Refuses any output where publishing would do harm. */
  private List<ListedRequest> validateOutputs(List<ListedRequest> scans) throws IOException {
    for (ListedRequest listed : scans) {
      listed.notes().forEach(console.err()::println);
      for (Job job : listed.jobs()) {
        listed.inputs().checkApartFrom(output(job.name()));
      }
      for (Job job : listed.jobs()) {
        output(job.name()).checkReplaceable(listed.rerunRule(job));
      }
    }
    return scans;
  }

  private void checkApart(Request.Entry job, Request.Entry other) throws IOException {
    Output one = output(job.name());
    Output two = output(other.name());
    // Two jobs that name the same new table may each have been given a location of their own.
    if (one.name().equals(two.name())
        || one.place().startsWith(two.place())
        || two.place().startsWith(one.place())) {
      throw UserException.usage(
          "The outputs of %s and %s overlap: %s and %s."
              .formatted(job.name(), other.name(), one, two),
          "Give each job a folder or a table of its own.");
    }
  }

  /** The sealed results of the jobs that share a scan. */
  private record Staged(List<Outcome> outcomes, Measurements measurements) {}

  private Staged stage(Engine engine, ListedRequest listed, Selection selection, Commit commit)
      throws IOException {
    JobDescription description =
        engine.describe(
            "logsieve" + request.settings().get(JobType.DATE).map(day -> " " + day).orElse(""));
    try (description;
        MetricsListener listener = MetricsListener.start(engine)) {
      RunPlan plan = Planner.plan(engine, listed, outputs, console);
      ResultChecks checks = ResultChecks.resolve(plan);
      for (PlannedJob job : plan.jobs()) {
        commit.open(job.staging());
        opened.add(job.staging().output());
      }

      List<Outcome> outcomes = new ArrayList<>();
      lastScans.clear();
      BiConsumer<String, Scan> onScan =
          (job, scan) -> {
            lastScans.put(job, scan);
            record.scanning(job, scan);
          };
      for (Outcome outcome : checks.run(Execution.run(plan, onScan), record, console.err())) {
        outcomes.add(
            selection.increment(outcome.job().name()).isPresent()
                ? withLoadedFiles(outcome, selection)
                : outcome);
      }
      Measurements measurements = listener.read();
      for (Outcome outcome : outcomes) {
        List<Path> rejects =
            outcome.scans().stream().flatMap(scan -> scan.ledger().rejectFiles().stream()).toList();
        outcome
            .job()
            .job()
            .settings()
            .get(TypeSettings.FOUND)
            .map(outcome.job().plan()::toRemember)
            .ifPresent(outcome.staging()::remember);
        outcome
            .staging()
            .seal(outcome.written(), rejects, record.of(engine, outcome, measurements));
      }
      return new Staged(outcomes, measurements);
    } finally {
      engine.awaitTasks();
    }
  }

  /** Adds what the scan of an incremental load has read to the job's commit, and to its outcome. */
  private Outcome withLoadedFiles(Outcome outcome, Selection selection) throws IOException {
    Increment increment = selection.increment(outcome.job().name()).orElseThrow();
    Ledger ledger = outcome.input().ledger();
    boolean hasIds =
        outcome.job().job().type().factory().storesSource()
            && SourceColumn.hasId(outcome.layout().schema());
    increment.scanned(ledger.reached(), hasIds ? ledger.keptBySource() : null);
    List<LoadedFile> entries = increment.entries();
    outcome.staging().output().incrementalLoad().orElseThrow().addToCommit(entries);
    IncrementReport report = increment.report(entries);
    reports.put(outcome.job().name(), report);
    return outcome.with(report);
  }

  /**
   * Says what the run has changed for good, and writes failed.json for each output. After a usage
   * error it skips the outputs that were not opened, which may belong to someone else.
   */
  private void report(Failure failure) {
    for (Request.Entry job : request.jobs()) {
      Output output = outputs.get(job.name());
      ObjectNode details = record.soFar(job.name());
      Optional.ofNullable(output)
          .flatMap(Output::lastingChanges)
          .ifPresent(
              changes -> {
                console.err().println(changes);
                details.putArray("notes").add(changes);
              });
      FailureReport report = new FailureReport(job.type().name(), failure, details);
      if (output != null && (failure.status() != ExitStatus.USAGE || opened.contains(output))) {
        Cleanup.attempt(
            "write " + FailureReport.NAME + " for " + output, () -> output.report(report));
      }
      if (output != null) {
        Optional<IncrementReport> files = Optional.ofNullable(reports.get(job.name()));
        log(
            job.name(),
            new RunEnding(
                record.started(),
                String.join(", ", request.input().paths()),
                failure.status().code(),
                failure.message(),
                files.map(IncrementReport::heldBack).orElse(null),
                files.map(IncrementReport::waiting).orElse(null)));
      }
    }
  }
}
