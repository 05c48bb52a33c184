package dev.logsieve.compare;

import static java.util.Objects.requireNonNull;

import dev.logsieve.compare.report.Palette;
import dev.logsieve.compare.report.ReportFolder;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.execution.Commit;
import dev.logsieve.pipeline.execution.report.DryRun;
import dev.logsieve.pipeline.execution.report.Versions;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.folder.FolderOutput;
import dev.logsieve.pipeline.output.folder.FolderStaging;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.plan.ListedRequest;
import dev.logsieve.pipeline.plan.RunSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;

/**
 * The compare command: one job under several arms, on the user's data. It publishes only a report.
 */
public final class Compare {
  public static final SettingGroup GROUP = new SettingGroup();
  private static final Setting<String> REPORT = ReportFolder.setting(GROUP, "compare.report");

  /** As a list, the arms to run. The keys below it are named sets of settings. */
  static final Setting<List<String>> ARMS =
      GROUP
          .custom("compare.arms", (texts, others) -> armNames(texts))
          .flag(
              "--arms",
              "A,B",
              "Strategies, stock, stock-infer or named arms. Default: the strategies, or for query"
                  + " logsieve; and stock.")
          .leavesResultAlone();

  private static final Setting<Integer> RUNS =
      GROUP
          .one("compare.runs", text -> Values.whole(text, 1, 1000))
          .byDefault("5")
          .flag("--runs", "N", "Timed rounds after the warm-up. Default: 5.")
          .leavesResultAlone();

  private final JobType type;
  private final Settings settings;
  private final Console console;
  private final Abort abort;
  private final List<ArmSettings> arms;
  private final Map<String, ListedRequest> listedByArm = new HashMap<>();

  private Compare(JobType type, Settings settings, Console console, Abort abort) {
    this.type = type;
    this.settings = settings;
    this.console = console;
    this.abort = abort;
    Set<String> mistakes = settings.mistakes(GROUP.settings());
    this.arms = ArmSettings.read(type, settings, mistakes);
    Settings.refuse(mistakes);
  }

  private static List<String> armNames(List<String> texts) {
    List<String> names = SettingGroup.names(texts);
    if (Set.copyOf(names).size() < names.size()) {
      throw new IllegalArgumentException(
          "names an arm twice; to run one against itself, give it two names under compare.arms");
    }
    return names;
  }

  private ListedRequest listed(ArmSettings arm) {
    return requireNonNull(listedByArm.get(arm.name()));
  }

  public static void run(JobType type, Settings settings, Console console, Abort abort)
      throws IOException {
    Compare compare = new Compare(type, settings, console, abort);
    Engine early = compare.arms.get(0).request().startEngineIfYarnWaits(abort);
    try (early) {
      compare.run();
    }
  }

  private void run() throws IOException {
    Storage storage = Storage.configured(settings.spark());
    for (ArmSettings arm : arms) {
      listedByArm.put(arm.name(), ListedRequest.of(storage, arm.request()));
      listed(arm).inputs().checkApartFrom(FolderOutput.locate(storage, settings.get(REPORT)));
    }
    FolderStaging report =
        ReportFolder.at(
            storage,
            settings.get(REPORT),
            RerunRule.Replace.of(settings.get(RunSettings.OVERWRITE)));
    try (Engine engine = Engine.start(settings.spark(), type.shuffledClasses(), abort)) {
      if (settings.get(RunSettings.DRY_RUN)) {
        for (ArmSettings arm : arms) {
          describe(engine, arm, report.output());
        }
        return;
      }
      for (ArmSettings arm : arms) {
        arm.check(engine, listed(arm), report.output());
      }
      try (Commit commit = new Commit(abort)) {
        commit.open(report);
        ComparisonResult comparison = comparison(engine, report);
        if (!arms.stream().allMatch(arm -> listed(arm).request().input().keepRejectedText())) {
          comparison.results().forEach(ArmResult::quoteNoData);
        }
        ReportFolder.publish(
            report,
            commit,
            ComparisonReport.of(comparison, facts(engine), new Palette()),
            console.out());
        if (comparison.status() == ExitStatus.UNEXPECTED) {
          throw UserException.environment(
              "Not every arm could run: " + String.join(", ", comparison.failed()) + ".",
              "The report says why.");
        }
        if (comparison.status() == ExitStatus.DIFFERENT_RESULTS) {
          throw new UserException(
              UserException.Kind.DIFFERENT_RESULTS,
              "The arms gave different results, so none is ranked.",
              "The report shows how they differ.");
        }
      }
    }
  }

  private void describe(Engine engine, ArmSettings arm, Output report) throws IOException {
    console.out().println("\nArm " + arm.name() + ": " + arm.description());
    if (arm.stock().isEmpty()) {
      DryRun.print(arm.plan(engine, listed(arm), report), console.out());
    }
  }

  private ComparisonResult comparison(Engine engine, FolderStaging report) throws IOException {
    if (engine.context().isLocal() || !Storage.isLocal(report.workFolder())) {
      return comparison(engine, report.workFolder());
    }
    // Executors cannot write beside a report on the driver's disk. This folder is never published.
    Storage storage = engine.storage();
    String name = "logsieve-compare-" + Integer.toHexString(report.output().toString().hashCode());
    FolderStaging shared = ReportFolder.at(storage, name, RerunRule.Replace.RERUN);
    try (Commit never = new Commit(abort)) {
      never.open(shared);
      return comparison(engine, shared.workFolder());
    }
  }

  private ComparisonResult comparison(Engine engine, Path workFolder) throws IOException {
    List<Arm> running = arms.stream().map(arm -> arm.arm(engine, listed(arm))).toList();

    Consumer<String> progress =
        text ->
            Optional.ofNullable(console.terminal())
                .ifPresent(line -> line.print("\r" + StringUtils.rightPad(text, 60) + "\r"));
    try {
      return new ComparisonRunner(
              engine, running, listed(arms.get(0)).jobs().get(0)::isRounded, workFolder, progress)
          .run("compare " + type.name(), settings.get(RUNS));
    } finally {
      progress.accept("");
    }
  }

  private Map<String, String> facts(Engine engine) {
    FileListing json = listed(arms.get(0)).inputs().json();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put(
        "input",
        json.roots()
            + " ("
            + Messages.count(json.files().size(), "file")
            + ", "
            + Messages.size(json.bytes())
            + ")");
    Job job = listed(arms.get(0)).jobs().get(0);
    facts.putAll(
        job.settings()
            .identity(
                job.type().settings().stream().filter(setting -> !setting.isFamily()).toList()));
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
