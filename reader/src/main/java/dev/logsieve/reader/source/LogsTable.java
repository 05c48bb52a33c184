package dev.logsieve.reader.source;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.pushdown.PushdownBuilder;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.scan.ScanTable;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Some paths and a schema. Each query lists the files anew, so it sees them as they are by then.
 *
 * @param allColumns the declared ones, then the folder columns, then any column of rejects
 * @param broadcasts of Hadoop's settings, by their content
 */
record LogsTable(
    SparkSession spark,
    StructType allColumns,
    ReadOptions options,
    Map<Map<String, String>, Broadcast<SerializableConfiguration>> broadcasts) {
  static Table open(SparkSession spark, StructType declared, ReadOptions options)
      throws IOException {
    StructType columns;
    try {
      // The schema of an earlier read that kept its rejects may be given again.
      List<StructField> fields =
          Stream.of(SparkInternals.nullable(declared).fields())
              .filter(field -> !options.keepRejects() || !field.dataType().equals(RejectRows.TYPE))
              .toList();
      columns = options.folders().appendTo(Schemas.check(DataTypes.createStructType(fields)));
    } catch (IllegalArgumentException wrong) {
      throw UserException.usage(
          "The schema is wrong: " + wrong.getMessage() + ".",
          "Correct it; a field of any other type can be read as STRING.");
    }
    if (options.keepRejects()) {
      if (Stream.of(columns.fieldNames())
          .anyMatch(LogsieveSource.REJECT_COLUMN::equalsIgnoreCase)) {
        throw UserException.usage(
            "The schema has a column _reject, which rejects=keep adds itself.",
            "Leave it out of the schema.");
      }
      columns = columns.add(LogsieveSource.REJECT_COLUMN, RejectRows.TYPE);
    }
    // This enters no folder, and only fails at once on a path that matches nothing.
    options.list(new Storage(options.hadoop(spark)), folder -> false);
    checkLetterCase(spark, columns);
    LogsTable logs = new LogsTable(spark, columns, options, new ConcurrentHashMap<>());
    return new ScanTable(logs.name(), columns, logs::newScanBuilder);
  }

  /** Spark prunes fields by name, and would mix up two that it cannot tell apart. */
  private static void checkLetterCase(SparkSession spark, DataType type) {
    if (type instanceof StructType struct && !isOn(spark, "spark.sql.caseSensitive")) {
      Map<String, String> names = new HashMap<>();
      for (String name : struct.fieldNames()) {
        String twin = names.put(name.toLowerCase(Locale.ROOT), name);
        if (twin != null) {
          throw UserException.usage(
              "The schema has "
                  + Messages.printable(twin)
                  + " and "
                  + Messages.printable(name)
                  + ", which differ only in letter case.",
              "Set spark.sql.caseSensitive to true, or give a schema with only one of them.");
        }
      }
    }
    Schemas.parts(type).forEach(part -> checkLetterCase(spark, part));
  }

  private static boolean isOn(SparkSession spark, String setting) {
    return Boolean.parseBoolean(spark.conf().get(setting).strip());
  }

  /** Equal settings share a broadcast, so that two scans of the same columns are equal. */
  Broadcast<SerializableConfiguration> broadcast(Configuration hadoop) {
    Map<String, String> content = new HashMap<>();
    hadoop.forEach(setting -> content.put(setting.getKey(), setting.getValue()));
    return broadcasts.computeIfAbsent(
        content,
        first ->
            JavaSparkContext.fromSparkContext(spark.sparkContext())
                .broadcast(new SerializableConfiguration(hadoop)));
  }

  String name() {
    return Secrets.mask(String.join(", ", options.paths()));
  }

  /**
   * The query's own session is active now. Its settings may differ from those at the time of the
   * load.
   */
  private ScanBuilder newScanBuilder(boolean isApproved) {
    return ReadException.explaining(
        () -> {
          checkLetterCase(SparkSession.active(), allColumns);

          return PushdownBuilder.of(
              new PushdownBuilder.Capabilities(
                  allColumns, options.pushDown() && !options.keepRejects(), isApproved),
              isOn(SparkSession.active(), "spark.sql.ansi.enabled"),
              request -> ReadException.explaining(new ScanPlanner(this, request)::plan));
        });
  }
}
