package dev.logsieve.pipeline.spark;

import java.util.List;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.internal.SQLConf;

/** What Spark knows of its own settings. Its public API says this only of a running session's. */
public final class SparkRegistry {
  /** Spark registers a group of keys when the object that declares them is first used. */
  private static final List<String> GROUPS =
      List.of("Deploy", "History", "Kryo", "Network", "Python", "Status", "UI", "package");

  private static final SQLConf SQL = new SQLConf();

  static {
    for (String group : GROUPS) {
      try {
        Class.forName("org.apache.spark.internal.config." + group + "$");
      } catch (ClassNotFoundException movedInThisSpark) {
        // Its keys then count as unknown, which is the safe side.
      }
    }
    SQLConf.getFallbackConf();
  }

  private SparkRegistry() {}

  public static boolean isRegistered(String key) {
    return ConfigEntry.findEntry(key) != null;
  }

  /** Whether a running application can change this setting. */
  public static boolean isModifiable(String key) {
    return SQL.isModifiable(key);
  }

  /**
   * Whether Spark hides this key's value by default, as it does that of spark.authenticate.secret.
   */
  public static boolean isRedacted(String key) {
    return org.apache
        .spark
        .internal
        .config
        .package$
        .MODULE$
        .SECRET_REDACTION_PATTERN()
        .defaultValue()
        .get()
        .pattern()
        .matcher(key)
        .find();
  }

  /** Whether Spark would take the value. Its own message would quote it. */
  public static boolean isValid(String key, String value) {
    ConfigEntry<?> entry = ConfigEntry.findEntry(key);
    try {
      // A reference to another setting is resolved only when it is read.
      return entry == null || value.contains("${") || entry.valueConverter().apply(value) != null;
    } catch (RuntimeException invalid) {
      return false;
    }
  }
}
