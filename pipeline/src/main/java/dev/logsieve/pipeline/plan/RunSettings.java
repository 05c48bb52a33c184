package dev.logsieve.pipeline.plan;

import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Values;
import java.util.List;

/** The settings of every run, whatever its jobs. */
public final class RunSettings {
  public static final SettingGroup GROUP = new SettingGroup();

  public static final Setting<Strategy> STRATEGY =
      GROUP
          .choice("strategy", Strategy.DATAFRAME)
          .flag("--strategy", "NAME", "rdd, dataframe (default), dataset or sql.")
          .leavesResultAlone();
  public static final Setting<List<Strategy>> AB_STRATEGIES =
      GROUP
          .custom(
              "ab.strategies",
              (texts, others) ->
                  SettingGroup.names(texts).stream()
                      .map(name -> Values.choice(name, Strategy.class))
                      .toList())
          .check(RunSettings::checkIsDated)
          .leavesResultAlone();
  public static final Setting<Boolean> OVERWRITE =
      GROUP
          .toggle("overwrite")
          .flag("--overwrite", "", "Replace the output of a different logsieve run.")
          .leavesResultAlone();
  public static final Setting<Boolean> DRY_RUN =
      GROUP
          .toggle("dry-run")
          .flag("--dry-run", "", "Show the settings, files, splits and plan; write nothing.")
          .leavesResultAlone();
  public static final Setting<Boolean> VERBOSE =
      GROUP
          .toggle("verbose")
          .flag("--verbose", "", "Show Spark's log, and stack traces.")
          .leavesResultAlone();

  /** This is outside the group, because compare does not take it. */
  public static final Setting<Boolean> PRINT_COUNTS =
      new SettingGroup()
          .toggle("print-counts")
          .flag(
              "--print-counts", "", "End the summary with each output's counts as a line of JSON.")
          .leavesResultAlone();

  private RunSettings() {}

  private static void checkIsDated(List<Strategy> arms, Settings others) {
    if (!arms.isEmpty() && others.get(JobType.DATE).isEmpty()) {
      throw new IllegalArgumentException(
          "picks a strategy by the date; give --date YYYY-MM-DD, or --strategy");
    }
  }
}
