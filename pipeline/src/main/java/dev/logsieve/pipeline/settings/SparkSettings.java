package dev.logsieve.pipeline.settings;

import dev.logsieve.pipeline.spark.SparkRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The Spark settings that logsieve fixes or presets, and how it judges the user's. */
public final class SparkSettings {
  /** Results depend on these, and their defaults differ between clusters and Spark versions. */
  public static final Map<String, String> FIXED =
      Map.ofEntries(
          Map.entry("spark.sql.ansi.enabled", "true"),
          Map.entry("spark.sql.caseSensitive", "true"),
          // Or Spark would work out a repeated cast ahead of the condition that guards it.
          Map.entry("spark.sql.subexpressionElimination.skipForShortcutExpr", "true"),
          Map.entry("spark.sql.session.timeZone", "UTC"),
          Map.entry("spark.sql.datetime.java8API.enabled", "true"),
          Map.entry("spark.sql.files.ignoreCorruptFiles", "false"),
          Map.entry("spark.sql.files.ignoreMissingFiles", "false"),
          Map.entry("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS"),
          Map.entry("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED"),
          Map.entry("spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED"),
          Map.entry("spark.sql.sources.partitionOverwriteMode", "STATIC"));

  /** Users' settings win over these. */
  public static final Map<String, String> PRESET =
      Map.of(
          "spark.app.name", "logsieve",
          "spark.serializer", "org.apache.spark.serializer.KryoSerializer",
          "spark.kryoserializer.buffer.max", "1g",
          "spark.ui.showConsoleProgress", "false",
          // intersect brings its own filter; Spark's would read a side twice.
          "spark.sql.optimizer.runtime.bloomFilter.enabled", "false",
          // Spark's 128 would send most percentile queries to a sort of every input row.
          "spark.sql.objectHashAggregate.sortBased.fallbackThreshold", "4096");

  /**
   * For an aggregate that gets few rows for each group. Spark's small first-level map only helps
   * where there are many.
   */
  public static final Map<String, String> FEW_ROWS_PER_GROUP =
      Map.of("spark.sql.codegen.aggregate.map.twolevel.enabled", "false");

  /** Preset when no spark-submit has chosen a master. */
  public static final Map<String, String> EMBEDDED =
      Map.of(
          "spark.master",
          "local[*]",
          "spark.driver.host",
          "127.0.0.1",
          "spark.driver.bindAddress",
          "127.0.0.1",
          "spark.ui.enabled",
          "false",
          // There is no UI to show a long plan in, and no network for a broadcast or a result to
          // cross.
          "spark.sql.ui.explainMode",
          "simple",
          "spark.broadcast.compress",
          "false",
          "spark.task.maxDirectResultSize",
          "64m",
          // In a large heap Spark takes pages of 64 MiB, which short tasks clear and never fill.
          // A task may have 8,192 pages.
          "spark.buffer.pageSize",
          String.valueOf(Math.max(2 << 20, Runtime.getRuntime().maxMemory() / 4096)));

  /** A number, with a unit if it is a size or a time; or a boolean or another word. */
  private static final Pattern PLAIN =
      Pattern.compile("-?\\d{1,19}(\\.\\d+)? ?[a-zA-Z]{0,3}|[a-zA-Z][a-zA-Z_-]{0,19}\\d?");

  private SparkSettings() {}

  /** What is wrong with the user's Spark settings. No message quotes a value. */
  static List<String> mistakes(Map<String, String> spark) {
    List<String> mistakes = new ArrayList<>();
    spark.forEach(
        (key, value) -> {
          if (!FIXED.getOrDefault(key, value).equalsIgnoreCase(value)) {
            String hint = key.endsWith("timeZone") ? "; set input.time-zone instead" : "";
            mistakes.add(
                key + ": is fixed at " + FIXED.get(key) + ", since results depend on it" + hint);
          } else if (!SparkRegistry.isValid(key, value)) {
            mistakes.add(key + ": Spark does not take this value; see its documentation");
          }
        });
    return mistakes;
  }

  /**
   * Whether a setting may be shown with its value. Any key may hold a secret under any name, so
   * this allows what is known to be harmless, and looks for no particular word.
   */
  static boolean isHarmless(String key, String value) {
    return PLAIN.matcher(value).matches()
        && SparkRegistry.isRegistered(key)
        && !SparkRegistry.isRedacted(key);
  }
}
