package dev.logsieve.run;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.pipeline.metrics.Meter;
import dev.logsieve.pipeline.output.Destination;
import dev.logsieve.pipeline.output.Publication;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.pipeline.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** A run from end to end: settings, files, scan, strategy, staging, gate, publishing, summary. */
public final class Pipeline {
  private final Request request;
  private final Inputs inputs;
  private final Console console;
  private final List<Publication> publications = new ArrayList<>();

  private Pipeline(Request request, Inputs inputs, Console console) {
    this.request = request;
    this.inputs = inputs;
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
    Inputs inputs = Inputs.of(storage, request);
    List<Destination> destinations = Destinations.of(storage, request, inputs, folders);
    if (dryRun) {
      DryRun.print(request, inputs, destinations, console.out());
    } else {
      // Spark starts first, as YARN allows only so long for that and a lock may take a minute.
      try (Engine engine = request.startEngine()) {
        new Pipeline(request, inputs, console).publishTo(engine, destinations);
      }
    }
  }

  private void publishTo(Engine engine, List<Destination> destinations) throws IOException {
    RunRecord record = new RunRecord(request);
    try {
      for (Destination destination : destinations) {
        publications.add(Publication.begin(destination));
      }
      produce(engine, record);
    } catch (Throwable thrown) {
      Failure failure = Failure.of(thrown);
      publications.forEach(publication -> publication.reportFailure(failure, record.common()));
      throw thrown;
    } finally {
      publications.forEach(Publication::close);
    }
  }

  private void produce(Engine engine, RunRecord record) throws IOException {
    List<Path> workFolders = publications.stream().map(Publication::workFolder).toList();
    List<Outcome> outcomes;
    Measurements measurements;
    try (Meter meter = Meter.start(engine);
        Execution execution =
            new Execution(engine, request, inputs, workFolders, console.terminal())) {
      outcomes = execution.run();
      measurements = meter.read();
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
