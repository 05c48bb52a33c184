package dev.logsieve.pipeline.engine;

import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.pipeline.settings.SparkValues;
import java.util.Map;
import org.apache.spark.sql.internal.SQLConf;

/** The Spark settings that logsieve fixes or presets. */
public final class SparkSettings {
  /** Results depend on these, and their defaults differ between clusters and Spark versions. */
  static final Map<String, String> FIXED =
      Map.ofEntries(
          Map.entry("spark.sql.ansi.enabled", "true"),
          Map.entry("spark.sql.caseSensitive", "true"),
          Map.entry("spark.sql.session.timeZone", "UTC"),
          Map.entry("spark.sql.datetime.java8API.enabled", "true"),
          Map.entry("spark.sql.files.ignoreCorruptFiles", "false"),
          Map.entry("spark.sql.files.ignoreMissingFiles", "false"),
          Map.entry("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS"),
          Map.entry("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED"),
          Map.entry("spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED"),
          Map.entry("spark.sql.sources.partitionOverwriteMode", "STATIC"));

  /** Users' settings win over these. */
  static final Map<String, String> PRESET =
      Map.of(
          "spark.app.name", "logsieve",
          "spark.serializer", "org.apache.spark.serializer.KryoSerializer",
          "spark.kryoserializer.buffer.max", "1g",
          "spark.ui.showConsoleProgress", "false",
          // intersect brings its own filter; Spark's would read a side twice.
          "spark.sql.optimizer.runtime.bloomFilter.enabled", "false",
          // Spark's 128 would send most percentile queries to a sort of every input row.
          "spark.sql.objectHashAggregate.sortBased.fallbackThreshold", "4096");

  /** Preset when no spark-submit has chosen a master. */
  static final Map<String, String> EMBEDDED =
      Map.of(
          "spark.master",
          "local[*]",
          "spark.driver.host",
          "127.0.0.1",
          "spark.driver.bindAddress",
          "127.0.0.1",
          "spark.ui.enabled",
          "false",
          // There is no UI to show a long plan in, and no network for a broadcast to cross.
          "spark.sql.ui.explainMode",
          "simple",
          "spark.broadcast.compress",
          "false",
          // In a large heap Spark takes pages of 64 MiB, which short tasks clear and never fill.
          // A task may have 8,192 pages.
          "spark.buffer.pageSize",
          String.valueOf(Math.max(2 << 20, Runtime.getRuntime().maxMemory() / 4096)));

  private SparkSettings() {}

  /** Whether a running application can change this setting. */
  public static boolean isModifiable(String key) {
    return new SQLConf().isModifiable(key);
  }

  /** The user's Spark settings. One that contradicts a fixed setting is a mistake. */
  public static Map<String, String> read(Settings settings) {
    Map<String, String> spark = settings.spark();
    spark.forEach(
        (key, value) -> {
          if (!SparkValues.isValid(key, value)) {
            settings.mistake(key, "Spark does not take this value; see its documentation");
          }
        });
    FIXED.forEach(
        (key, fixed) -> {
          if (!spark.getOrDefault(key, fixed).equalsIgnoreCase(fixed)) {
            String hint = key.endsWith("timeZone") ? "; set input.time-zone instead" : "";
            settings.mistake(key, "is fixed at " + fixed + ", since results depend on it" + hint);
          }
        });
    return spark;
  }
}
