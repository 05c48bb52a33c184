package dev.logsieve.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.pipeline.metrics.MetricsListener;
import dev.logsieve.pipeline.output.Destination;
import dev.logsieve.pipeline.output.FailureReport;
import dev.logsieve.pipeline.output.Publication;
import dev.logsieve.pipeline.output.Swaps;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A run from end to end: settings, files, scan, strategy, staging, check, publishing, summary. */
public final class Pipeline {
  private final Request request;
  private final Storage storage;
  private final Console console;
  private final RunRecord record;
  private final List<JobOutput> outputs = new ArrayList<>();
  private final Map<RequestedJob, Publication> publications =
      Collections.synchronizedMap(new LinkedHashMap<>());

  private Pipeline(Request request, Console console) throws IOException {
    this.request = request;
    this.storage = Storage.configured(request.settings().spark());
    this.console = console;
    this.record = new RunRecord(request);
    for (RequestedJob job : request.jobs()) {
      outputs.add(JobOutput.locate(storage, job));
    }
  }

  /** Runs every job that the settings give an output. */
  public static void runAll(Settings settings, Console console) throws IOException {
    List<JobKind> kinds =
        Stream.of(JobKind.values())
            .filter(kind -> !settings.texts(kind.type().output()).isEmpty())
            .toList();
    Map<String, Settings> queries = NamedQueries.of(settings);
    if (kinds.isEmpty() && queries.isEmpty()) {
      Set<String> mistakes = settings.mistakes(Request.declarations(kinds));
      mistakes.add(
          Stream.of(JobKind.values())
              .map(kind -> kind.type().output().key())
              .collect(
                  joining(
                      ", ", "run: no job has an output; set one of ", ", queries.NAME.output")));
      Settings.refuse(mistakes);
    }
    run(settings, kinds, queries, console);
  }

  public static void run(Settings settings, List<JobKind> kinds, Console console)
      throws IOException {
    run(settings, kinds, Map.of(), console);
  }

  private static void run(
      Settings settings, List<JobKind> kinds, Map<String, Settings> queries, Console console)
      throws IOException {
    List<Setting<?>> needed = new ArrayList<>(Request.declarations(kinds));
    kinds.forEach(kind -> needed.add(kind.type().output()));
    Set<String> mistakes = settings.mistakes(needed);
    mistakes.addAll(NamedQueries.mistakes(queries));
    Settings.refuse(mistakes);
    Pipeline pipeline = new Pipeline(Request.of(settings, kinds, queries), console);
    if (settings.get(RunSettings.DRY_RUN)) {
      pipeline.describe();
    } else {
      pipeline.run();
    }
  }

  private void run() throws IOException {
    Abort.Registration reporting = Abort.then(this::report);
    try (reporting) {
      for (JobOutput output : outputs) {
        Swaps.recoverIfKilled(storage, output.folder());
      }
      Inputs inputs = Inputs.of(storage, request);
      Map<RequestedJob, Destination> destinations =
          JobOutput.destinations(storage, request, inputs, outputs);
      // Spark starts first, as YARN allows only so long for that and a lock may take a minute.
      try (Engine engine = request.startEngine()) {
        publishTo(engine, inputs, destinations);
      }
    } catch (Throwable thrown) {
      Abort.unlessAborted(() -> report(Failure.of(thrown)));
      throw thrown;
    }
  }

  private void describe() throws IOException {
    Inputs inputs = Inputs.of(storage, request);
    DryRun.print(
        request, inputs, JobOutput.destinations(storage, request, inputs, outputs), console.out());
  }

  private void publishTo(Engine engine, Inputs inputs, Map<RequestedJob, Destination> destinations)
      throws IOException {
    try {
      for (Map.Entry<RequestedJob, Destination> destination : destinations.entrySet()) {
        publications.put(destination.getKey(), Publication.begin(destination.getValue()));
      }
      produce(engine, inputs);
    } finally {
      engine.awaitTasks();
      Publication.close(List.copyOf(publications.values()));
    }
  }

  private Publication publication(RequestedJob job) {
    return requireNonNull(publications.get(job));
  }

  private void produce(Engine engine, Inputs inputs) throws IOException {
    List<Outcome> outcomes;
    Measurements measurements;
    try (MetricsListener listener = MetricsListener.start(engine);
        Execution execution =
            new Execution(
                engine,
                request,
                inputs,
                job -> publication(job).workFolder(),
                console.terminal())) {
      for (JobExecution job : execution.jobs()) {
        execution.checkTable(job, publication(job.job()).destination());
      }
      outcomes = execution.run();
      measurements = listener.read();
    }
    for (Outcome outcome : outcomes) {
      Publication publication = publication(outcome.job());
      publication.stageFolder(outcome.written().folder());
      for (Scan scan : outcome.scans()) {
        publication.stageRejects(scan.source().name(), scan.ledger().rejectFiles());
      }
      publication.seal(record.of(engine, outcome, measurements));
    }
    Publication.publish(List.copyOf(publications.values()));
    Summary.print(
        request, outcomes, job -> publication(job).destination(), measurements, console.out());
  }

  /** An output that was refused may be somebody else's place, so nothing is written beside it. */
  private void report(Failure failure) {
    for (JobOutput output : outputs) {
      if (failure.status() != ExitStatus.USAGE || publications.containsKey(output.job())) {
        FailureReport.write(
            storage, output.folder(), output.job().kind().type().name(), failure, record.common());
      }
    }
  }
}
