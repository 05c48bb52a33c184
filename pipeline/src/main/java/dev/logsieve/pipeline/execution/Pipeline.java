package dev.logsieve.pipeline.execution;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.engine.JobDescription;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.pipeline.metrics.MetricsListener;
import dev.logsieve.pipeline.output.folder.FailureReport;
import dev.logsieve.pipeline.output.folder.Output;
import dev.logsieve.pipeline.output.folder.Publication;
import dev.logsieve.pipeline.output.folder.Sink;
import dev.logsieve.pipeline.output.folder.Sinks;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/** A run from end to end: settings, files, scan, strategy, staging, check, publishing, summary. */
public final class Pipeline {
  private final Request request;
  private final Storage storage;
  private final Console console;
  private final RunRecord record;
  private final Map<Job, Output> outputs;
  private final Map<Job, Sink> sinks = Collections.synchronizedMap(new LinkedHashMap<>());

  private Pipeline(Request request, Storage storage, Map<Job, Output> outputs, Console console) {
    this.request = request;
    this.storage = storage;
    this.outputs = outputs;
    this.console = console;
    this.record = new RunRecord(request);
  }

  public static void run(Request request, Console console) throws IOException {
    Settings settings = request.settings();
    Storage storage = Storage.configured(settings.spark());
    Map<Job, Output> outputs = new LinkedHashMap<>();
    try {
      for (Job job : request.jobs()) {
        outputs.put(job, job.type().output().locate(job.settings(), storage));
      }
      if (settings.get(RunSettings.DRY_RUN)) {
        Inputs inputs = Inputs.of(storage, request);
        DryRun.print(request, inputs, JobOutput.checked(outputs, inputs), console.out());
      } else {
        new Pipeline(request, storage, outputs, console).run();
      }
    } finally {
      outputs.values().forEach(Output::close);
    }
  }

  private void run() throws IOException {
    Abort.Registration reporting = Abort.then(this::report);
    try (reporting) {
      for (Output output : outputs.values()) {
        output.recoverIfKilled();
      }
      Inputs inputs = Inputs.of(storage, request);
      List<JobOutput> checked = JobOutput.checked(outputs, inputs);
      try (Engine engine = request.startEngine()) {
        publishTo(engine, inputs, checked);
      }
    } catch (Throwable thrown) {
      Abort.unlessAborted(() -> report(Failure.of(thrown)));
      throw thrown;
    }
  }

  private void publishTo(Engine engine, Inputs inputs, List<JobOutput> checked) throws IOException {
    String date = request.settings().get(JobType.DATE).map(day -> " " + day).orElse("");
    JobDescription description = engine.describe("logsieve" + date);
    try (description) {
      for (JobOutput each : checked) {
        sinks.put(each.job(), each.output().open(engine, each.rule()));
      }
      produce(engine, inputs, checked);
    } finally {
      engine.awaitTasks();
      Sinks.close(List.copyOf(sinks.values()));
    }
  }

  private Sink sink(Job job) {
    return requireNonNull(sinks.get(job));
  }

  private void produce(Engine engine, Inputs inputs, List<JobOutput> checked) throws IOException {
    List<Outcome> outcomes;
    Measurements measurements;
    try (MetricsListener listener = MetricsListener.start(engine);
        Execution execution = new Execution(engine, request, inputs, this::sink, console)) {
      for (JobOutput each : checked) {
        execution.checkColumns(each);
      }
      for (JobOutput each : checked) {
        sink(each.job()).begin();
      }
      outcomes = execution.run();
      measurements = listener.read();
    }
    for (Outcome outcome : outcomes) {
      List<Path> rejects =
          outcome.scans().stream().flatMap(scan -> scan.ledger().rejectFiles().stream()).toList();
      sink(outcome.job())
          .seal(outcome.written(), rejects, record.of(engine, outcome, measurements));
    }
    Sinks.commit(List.copyOf(sinks.values()));
    Summary.print(request, outcomes, this::sink, measurements, console.out());
  }

  /** An output that was refused may be somebody else's place, so nothing is written beside it. */
  private void report(Failure failure) {
    outputs.forEach(
        (job, output) -> {
          if (failure.status() != ExitStatus.USAGE || sinks.containsKey(job)) {
            Publication.quietly(
                () ->
                    output.report(new FailureReport(job.type().name(), failure, record.common())));
          }
        });
  }
}
