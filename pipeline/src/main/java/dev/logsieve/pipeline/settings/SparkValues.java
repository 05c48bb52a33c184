package dev.logsieve.pipeline.settings;

import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Judges the values of Spark's settings, and which may be shown with their values. Any key may hold
 * a secret under any name, so this allows what is known to be harmless, and looks for no particular
 * word.
 */
public final class SparkValues {
  /** A number, with a unit if it is a size or a time; or a boolean or another word. */
  private static final Pattern PLAIN =
      Pattern.compile("-?\\d{1,19}(\\.\\d+)? ?[a-zA-Z]{0,3}|[a-zA-Z][a-zA-Z_-]{0,19}\\d?");

  /** Spark registers a group of keys when the object that declares them is first used. */
  private static final List<String> GROUPS =
      List.of("Deploy", "History", "Kryo", "Network", "Python", "Status", "UI");

  static {
    for (String group : GROUPS) {
      try {
        Class.forName("org.apache.spark.internal.config." + group + "$");
      } catch (ClassNotFoundException movedInThisSpark) {
        // Its keys go by name, which is the safe side.
      }
    }
  }

  private SparkValues() {}

  /** Whether Spark would take the value. Its own message would quote it. */
  public static boolean isValid(String key, String value) {
    ConfigEntry<?> entry = entry(key);
    try {
      // A reference to another setting is resolved only when it is read.
      return entry == null || value.contains("${") || entry.valueConverter().apply(value) != null;
    } catch (RuntimeException invalid) {
      return false;
    }
  }

  private static @Nullable ConfigEntry<?> entry(String key) {
    // This registers the keys of Spark SQL.
    SQLConf.getFallbackConf();
    return ConfigEntry.findEntry(key);
  }

  static boolean isHarmless(String key, String value) {
    // Some registered keys, such as spark.authenticate.secret, are secrets by Spark's own rule.
    scala.util.matching.Regex secret =
        org.apache
            .spark
            .internal
            .config
            .package$
            .MODULE$
            .SECRET_REDACTION_PATTERN()
            .defaultValue()
            .get();
    return PLAIN.matcher(value).matches()
        && entry(key) != null
        && !secret.pattern().matcher(key).find();
  }
}
