package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.record.RunEnding;
import dev.logsieve.pipeline.output.record.TableStatus;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.SparkConf;
import org.slf4j.LoggerFactory;
import scala.Tuple2;

/**
 * An Iceberg table, with the settings of its catalog. It is the one class here that loads without
 * Iceberg's jar.
 *
 * @param path the database, which may have several levels, and the table's own name
 * @param options those below {@code spark.sql.catalog.CATALOG.}
 */
public record TableName(String catalog, List<String> path, Map<String, String> options) {
  private static final String CATALOGS = "spark.sql.catalog.";
  private static final Pattern NAME =
      Pattern.compile("[\\p{L}\\p{N}_-]+(\\.[\\p{L}\\p{N}_-]+){2,}");
  private static final String ICEBERG_VERSION = "1.12.0";

  /**
   * Says with an IllegalArgumentException what is wrong. What spark-submit set wins over {@code
   * spark}.
   */
  public static TableName parse(String typed, Map<String, String> spark) {
    String name = typed.strip().replace("`", "");
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "'"
              + Messages.printable(typed)
              + "' is not CATALOG.DATABASE.NAME, each of letters, digits, _ and -");
    }
    List<String> parts = List.of(name.split("\\.", -1));
    String key = CATALOGS + parts.get(0);
    SortedMap<String, String> settings = catalogSettings(spark);
    Map<String, String> options = new TreeMap<>();
    settings
        .subMap(key + ".", key + "/")
        .forEach((option, value) -> options.put(option.substring(key.length() + 1), value));
    if (options.isEmpty() && !settings.containsKey(key)) {

      throw new IllegalArgumentException(
          "no setting starts with "
              + key
              + Messages.suggestion(parts.get(0), catalogs(spark))
              + " (conf/table.conf has an example)");
    }
    if (!StringUtils.containsIgnoreCase(settings.getOrDefault(key, "iceberg"), "iceberg")) {
      throw new IllegalArgumentException(key + " must be org.apache.iceberg.spark.SparkCatalog");
    }
    return new TableName(parts.get(0), parts.subList(1, parts.size()), options);
  }

  /**
   * The table that a text names. Empty if the text is not a table's name, or if its catalog has no
   * settings.
   */
  public static Optional<TableName> find(String typed, Map<String, String> spark) {
    try {
      return Optional.of(parse(typed, spark));
    } catch (IllegalArgumentException noTable) {
      return Optional.empty();
    }
  }

  private static SortedMap<String, String> catalogSettings(Map<String, String> spark) {
    SortedMap<String, String> settings = new TreeMap<>(spark);
    for (Tuple2<String, String> submitted : new SparkConf().getAll()) {
      settings.put(submitted._1(), submitted._2());
    }
    settings.keySet().removeIf(key -> !key.startsWith(CATALOGS));
    return settings;
  }

  /** The table as the output of a run that loads this date. */
  public Output output(Storage storage, LocalDate date, boolean isIncremental) throws IOException {
    checkIcebergIsThere();
    return TableOutput.open(this, storage, date, isIncremental);
  }

  /** The _run.json of each run that was committed to it, by its location. */
  public Map<String, byte[]> records(Storage storage) throws IOException {
    checkIcebergIsThere();
    return Loads.allRecords(this, storage);
  }

  /**
   * Notes a run that its settings kept from starting, if they are good enough to reach the table.
   */
  public void noteFailure(Storage storage, Failure failure) {
    try (Output table = output(storage, LocalDate.EPOCH, true)) {
      table.log(
          new RunEnding(
              Instant.now().truncatedTo(ChronoUnit.MILLIS),
              "",
              failure.status().code(),
              failure.message(),
              null,
              null));
    } catch (IOException | RuntimeException unreachable) {
      LoggerFactory.getLogger(TableName.class).info("The failure is not noted in {}", this);
    }
  }

  /** Needs no Spark. */
  public TableStatus status(Storage storage) throws IOException {
    checkIcebergIsThere();
    return StatusReader.read(this, storage);
  }

  /**
   * Tells {@code out} of each step. The engine is started only once the request has proved right.
   */
  public void maintain(
      Upkeep upkeep, Storage storage, Supplier<Engine> engine, Consumer<String> out)
      throws IOException {
    checkIcebergIsThere();
    Maintenance.run(this, upkeep, storage, engine, out);
  }

  /** The names of the catalogs that have any setting. */
  public static List<String> catalogs(Map<String, String> spark) {
    return catalogSettings(spark).keySet().stream()
        .map(key -> key.split("\\.", -1)[3])
        .distinct()
        .toList();
  }

  /**
   * Completes Spark's settings for SQL that changes tables. Iceberg's catalogs then commit as
   * safely as a load does, and see a load's commit at once.
   */
  public static Map<String, String> settingsForSql(Map<String, String> spark) {
    Map<String, String> settings = new TreeMap<>(spark);
    Map<String, String> given = catalogSettings(spark);
    for (String catalog : hasIceberg() ? catalogs(spark) : List.<String>of()) {
      String key = CATALOGS + catalog;
      if (StringUtils.containsIgnoreCase(given.getOrDefault(key, "iceberg"), "iceberg")) {
        settings.putIfAbsent(key, "org.apache.iceberg.spark.SparkCatalog");
        settings.putIfAbsent(key + ".cache-enabled", "false");
        settings.putIfAbsent(key + ".hadoop.fs.file.impl", LocalTableFiles.class.getName());
        Storage.LOCAL_FILES.forEach(
            (option, value) -> settings.putIfAbsent(key + ".hadoop." + option, value));
      }
    }
    if (hasIceberg()) {
      settings.put(
          Engine.OWN_EXTENSION,
          "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
    }
    return settings;
  }

  private static boolean hasIceberg() {
    return TableName.class
            .getClassLoader()
            .getResource("org/apache/iceberg/shaded/org/apache/parquet/Version.class")
        != null;
  }

  private void checkIcebergIsThere() {
    if (!hasIceberg()) {
      String line =
          org.apache.spark.package$.MODULE$.SPARK_VERSION().startsWith("3.")
              ? "3.5_2.12"
              : "4.1_2.13";
      throw UserException.usage(
          "The table " + this + " needs Iceberg's jar, which is not on the class path.",
          "Give spark-submit --packages org.apache.iceberg:iceberg-spark-runtime-"
              + line
              + ":"
              + ICEBERG_VERSION
              + ", or that jar with --jars.");
    }
  }

  /** This leaves out the options, which may be secrets. */
  @Override
  public String toString() {
    return catalog + "." + String.join(".", path);
  }
}
