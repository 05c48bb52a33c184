package dev.logsieve.compare;

import dev.logsieve.aggregate.AggregateJob;
import dev.logsieve.compare.report.ReportFolder;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.engine.SparkSettings;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.expression.Metric;
import dev.logsieve.pipeline.output.Destination;
import dev.logsieve.pipeline.output.Publication;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.run.Console;
import dev.logsieve.run.DryRun;
import dev.logsieve.run.Inputs;
import dev.logsieve.run.JobKind;
import dev.logsieve.run.Versions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;

/**
 * The compare command: one job under several arms, on the user's data. It publishes only a report.
 */
public final class Compare {
  private final JobKind kind;
  private final Settings settings;
  private final Console console;
  private final List<ArmSettings> arms;
  private final List<Inputs> inputs = new ArrayList<>();
  private final int rounds;

  private Compare(JobKind kind, Settings settings, Console console) {
    this.kind = kind;
    this.settings = settings;
    this.console = console;
    this.arms = ArmSettings.read(kind, settings);
    this.rounds = settings.parse("compare.runs", text -> Values.whole(text, 1, 1000)).orElse(1);
  }

  public static ExitStatus run(JobKind kind, Settings settings, Console console)
      throws IOException {
    return new Compare(kind, settings, console).run();
  }

  private ExitStatus run() throws IOException {
    settings.required("compare.report", "--report");
    String report = settings.text("compare.report").orElse("");
    boolean dryRun = settings.isOn("dry-run");
    Destination.Replace replace = Destination.Replace.of(settings);
    Map<String, String> spark = SparkSettings.read(settings);
    settings.check();

    Storage storage = Storage.configured(spark);
    Destination destination = ReportFolder.at(storage, report, replace);
    for (ArmSettings arm : arms) {
      inputs.add(Inputs.of(storage, arm.request()));
      inputs.get(inputs.size() - 1).checkApartFrom(destination);
    }
    destination.checkReplaceable();
    List<Class<?>> shuffled = arms.get(0).request().jobs().get(0).shuffledClasses();
    try (Engine engine = Engine.start(spark, shuffled)) {
      if (dryRun) {
        for (int index = 0; index < arms.size(); index++) {
          describe(arms.get(index), inputs.get(index), destination);
        }
        return ExitStatus.DONE;
      }
      try (Publication publication = Publication.begin(destination)) {
        ComparisonResult comparison = comparison(engine, publication);
        ReportFolder.publish(
            publication, ComparisonReport.of(comparison, facts(engine)), console.out());
        return comparison.equal() ? ExitStatus.DONE : ExitStatus.DIFFERENT_RESULTS;
      }
    }
  }

  private void describe(ArmSettings arm, Inputs files, Destination destination) throws IOException {
    console.out().println("\nArm " + arm.name() + ": " + arm.description());
    if (arm.stock().isEmpty()) {
      DryRun.print(arm.request(), files, List.of(destination), console.out());
    }
  }

  private ComparisonResult comparison(Engine engine, Publication report) throws IOException {
    if (engine.context().isLocal() || !Storage.isLocal(report.workFolder())) {
      return comparison(engine, report.workFolder());
    }
    // Executors cannot write beside a report on the driver's disk. This hold is never published.
    Storage storage = engine.storage();
    String name =
        "logsieve-compare-" + Integer.toHexString(report.destination().toString().hashCode());
    try (Publication shared =
        Publication.begin(ReportFolder.at(storage, name, Destination.Replace.RERUN))) {
      return comparison(engine, shared.workFolder());
    }
  }

  private ComparisonResult comparison(Engine engine, Path workFolder) throws IOException {
    List<Arm> running =
        IntStream.range(0, arms.size())
            .mapToObj(index -> arms.get(index).arm(engine, inputs.get(index)))
            .toList();
    Set<String> approximate = new HashSet<>();
    if (arms.get(0).request().jobs().get(0) instanceof AggregateJob aggregate) {
      aggregate.metrics().stream()
          .filter(Metric::isRounded)
          .map(Metric::name)
          .forEach(approximate::add);
    }
    Consumer<String> progress =
        text ->
            Optional.ofNullable(console.terminal())
                .ifPresent(line -> line.print("\r" + StringUtils.rightPad(text, 60) + "\r"));
    try {
      return new ComparisonRunner(engine, running, approximate, workFolder, progress)
          .run("compare " + Messages.label(kind), rounds);
    } finally {
      progress.accept("");
    }
  }

  private Map<String, String> facts(Engine engine) {
    FileListing json = inputs.get(0).json();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put(
        "input",
        json.roots()
            + " ("
            + Messages.count(json.files().size(), "file")
            + ", "
            + Messages.size(json.bytes())
            + ")");
    facts.putAll(new TreeMap<>(arms.get(0).request().jobs().get(0).resultSettings()));
    settings
        .shown()
        .forEach(
            (key, value) -> facts.putAll(key.startsWith("spark.") ? Map.of(key, value) : Map.of()));
    facts.put("cores", String.valueOf(engine.cores()));
    facts.putAll(Versions.of(engine));
    facts.values().removeIf(String::isEmpty);
    return facts;
  }
}
