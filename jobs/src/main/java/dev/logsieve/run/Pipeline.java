package dev.logsieve.run;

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
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** A run from end to end: settings, files, scan, strategy, staging, check, publishing, summary. */
public final class Pipeline {
  private final Request request;
  private final Storage storage;
  private final List<Path> folders;
  private final RunRecord record;
  private final Console console;
  private final List<Publication> publications = new ArrayList<>();

  private Pipeline(Request request, Storage storage, List<Path> folders, Console console) {
    this.request = request;
    this.storage = storage;
    this.folders = folders;
    this.record = new RunRecord(request);
    this.console = console;
  }

  /** Runs every job that the settings give an output. */
  public static void runAll(Settings settings, Console console) throws IOException {
    List<JobKind> kinds =
        Stream.of(JobKind.values())
            .filter(kind -> !settings.list(kind.key("output")).isEmpty())
            .toList();
    if (kinds.isEmpty()) {
      settings.mistake(
          "run", "no job has an output; set ingest.output, intersect.output or aggregate.output");
    }
    run(settings, kinds, console);
  }

  public static void run(Settings settings, List<JobKind> kinds, Console console)
      throws IOException {
    Request request = Request.read(settings, kinds);
    Destinations.checkSettings(request);
    boolean dryRun = settings.isOn("dry-run");
    settings.check();

    Storage storage = Storage.configured(request.spark());
    List<Path> folders = Destinations.locate(storage, request);
    if (dryRun) {
      Inputs inputs = Inputs.of(storage, request);
      DryRun.print(
          request, inputs, Destinations.of(storage, request, inputs, folders), console.out());
    } else {
      new Pipeline(request, storage, folders, console).run();
    }
  }

  private void run() throws IOException {
    Abort.Registration reporting = Abort.then(this::report);
    try (reporting) {
      for (Path folder : folders) {
        Swaps.recoverIfKilled(storage, folder);
      }
      Inputs inputs = Inputs.of(storage, request);
      List<Destination> destinations = Destinations.of(storage, request, inputs, folders);
      // Spark starts first, as YARN allows only so long for that and a lock may take a minute.
      try (Engine engine = request.startEngine()) {
        publishTo(engine, inputs, destinations);
      }
    } catch (Throwable thrown) {
      Abort.unlessAborted(() -> report(Failure.of(thrown)));
      throw thrown;
    }
  }

  private void publishTo(Engine engine, Inputs inputs, List<Destination> destinations)
      throws IOException {
    try {
      for (Destination destination : destinations) {
        publications.add(Publication.begin(destination));
      }
      produce(engine, inputs);
    } finally {
      engine.awaitTasks();
      Publication.close(publications);
    }
  }

  /** An output that was refused may be somebody else's place, so nothing is written beside it. */
  private void report(Failure failure) {
    int reported = failure.status() == ExitStatus.USAGE ? publications.size() : folders.size();
    for (int index = 0; index < reported; index++) {
      FailureReport.write(
          storage, folders.get(index), request.jobs().get(index).name(), failure, record.common());
    }
  }

  private void produce(Engine engine, Inputs inputs) throws IOException {
    List<Path> workFolders = publications.stream().map(Publication::workFolder).toList();
    List<Outcome> outcomes;
    Measurements measurements;
    try (MetricsListener listener = MetricsListener.start(engine);
        Execution execution =
            new Execution(engine, request, inputs, workFolders, console.terminal())) {
      List<Optional<String>> warnings = new ArrayList<>();
      for (int index = 0; index < publications.size(); index++) {
        warnings.add(execution.checkTable(index, publications.get(index).destination()));
      }
      outcomes = execution.run();
      for (int index = 0; index < outcomes.size(); index++) {
        warnings.get(index).ifPresent(outcomes.get(index).review().notes()::add);
      }
      measurements = listener.read();
    }
    // The first job's work folder has the input's rejects, so it takes them last.
    for (int index = outcomes.size() - 1; index >= 0; index--) {
      Outcome outcome = outcomes.get(index);
      Publication publication = publications.get(index);
      publication.stageFolder(outcome.folder());
      for (Scan scan : outcome.scans()) {
        publication.stageRejects(scan.source().name(), scan.ledger().rejectFiles());
      }
      publication.seal(record.of(engine, outcome, measurements));
    }
    Publication.publish(publications);
    Summary.print(request, outcomes, publications, measurements, console.out());
  }
}
