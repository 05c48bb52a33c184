package dev.logsieve.pipeline.execution;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.engine.JobDescription;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.error.Cleanup;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.job.Inputs;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.pipeline.metrics.MetricsListener;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.record.FailureReport;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.Path;

/** One run from end to end: list the files, plan, execute, commit, and print the summary. */
public final class Pipeline {
  private final Request request;
  private final Console console;
  private final Abort abort;
  private final Storage storage;
  private final RunRecord record;

  /** One for each job, in order. */
  private final List<Output> outputs = new ArrayList<>();

  private final Set<Output> opened = ConcurrentHashMap.newKeySet();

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
      for (Job job : request.jobs()) {
        pipeline.outputs.add(job.type().output().locate(job.settings(), pipeline.storage));
      }
      if (request.settings().get(RunSettings.DRY_RUN)) {
        pipeline.printPlan();
      } else {
        pipeline.publish();
      }
    } finally {
      pipeline.outputs.forEach(Output::close);
    }
  }

  private void printPlan() throws IOException {
    Inputs inputs = listAndCheck();
    try (Engine engine = request.startEngine(abort)) {
      DryRun.print(RunPlan.of(engine, request, inputs, outputs, console), console.out());
    }
  }

  private void publish() throws IOException {
    try (Abort.Registration reporting = abort.then(this::report)) {
      for (Output output : outputs) {
        output.recoverIfKilled();
      }
      Inputs inputs = listAndCheck();
      try (Engine engine = request.startEngine(abort);
          Commit commit = new Commit(abort)) {
        Runnable summary = stage(engine, inputs, commit);
        commit.publish(
            () -> {
              reporting.close();
              summary.run();
            });
      }
    } catch (Throwable thrown) {
      abort.unlessAborted(() -> report(Failure.of(thrown)));
      throw thrown;
    }
  }

  /**
   * Lists the input, and refuses any output where publishing would do harm. Spark has not started
   * yet.
   */
  private Inputs listAndCheck() throws IOException {
    Inputs inputs = Inputs.of(storage, request.jobs());
    for (int index = 0; index < outputs.size(); index++) {
      inputs.checkApartFrom(outputs.get(index));
      for (int other = 0; other < index; other++) {
        checkApart(index, other);
      }
    }
    for (int index = 0; index < outputs.size(); index++) {
      outputs.get(index).checkReplaceable(Request.rerunRule(request.jobs().get(index), inputs));
    }
    return inputs;
  }

  private void checkApart(int job, int other) throws IOException {
    String place = outputs.get(job).place();
    String otherPlace = outputs.get(other).place();
    if (place.startsWith(otherPlace) || otherPlace.startsWith(place)) {
      throw UserException.usage(
          "The outputs of "
              + request.jobs().get(job).name()
              + " and "
              + request.jobs().get(other).name()
              + " overlap: "
              + outputs.get(job)
              + " and "
              + outputs.get(other)
              + ".",
          "Give each job a folder or a table of its own.");
    }
  }

  /** Writes and seals every job's result. Returns what prints their summary. */
  private Runnable stage(Engine engine, Inputs inputs, Commit commit) throws IOException {
    JobDescription description =
        engine.describe(
            "logsieve" + request.settings().get(JobType.DATE).map(day -> " " + day).orElse(""));
    try (description;
        MetricsListener listener = MetricsListener.start(engine)) {
      RunPlan plan = RunPlan.of(engine, request, inputs, outputs, console);
      for (JobPlan job : plan.jobs()) {
        commit.open(job.context().staging());
        opened.add(job.context().staging().output());
      }
      List<Outcome> outcomes = Execution.run(plan);
      Measurements measurements = listener.read();
      for (Outcome outcome : outcomes) {
        List<Path> rejects =
            outcome.scans().stream().flatMap(scan -> scan.ledger().rejectFiles().stream()).toList();
        outcome
            .staging()
            .seal(outcome.written(), rejects, record.of(engine, outcome, measurements));
      }
      return () -> Summary.print(request, outcomes, measurements, console.out());
    } finally {
      engine.awaitTasks();
    }
  }

  /** An output that was refused may be somebody else's place, so nothing is written beside it. */
  private void report(Failure failure) {
    for (int index = 0; index < outputs.size(); index++) {
      Output output = outputs.get(index);
      FailureReport report =
          new FailureReport(request.jobs().get(index).type().name(), failure, record.common());
      if (failure.status() != ExitStatus.USAGE || opened.contains(output)) {
        Cleanup.attempt(
            "write " + FailureReport.NAME + " for " + output, () -> output.report(report));
      }
    }
  }
}
