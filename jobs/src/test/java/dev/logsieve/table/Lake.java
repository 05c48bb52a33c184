package dev.logsieve.table;

import dev.logsieve.pipeline.engine.Engine;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.collections4.IterableUtils;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.iceberg.spark.SparkCatalog;
import org.apache.iceberg.spark.actions.SparkActions;
import org.apache.spark.sql.SparkSession;

/**
 * A catalog named lake in a folder, as logsieve is told of it and as Iceberg's own Spark reader
 * sees it.
 */
record Lake(Engine engine, Map<String, String> settings) {
  static final String TABLE = "lake.web.visits";
  private static final String KEY = "spark.sql.catalog.lake";

  static Lake of(Engine engine, String type, Path folder) {
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                KEY,
                SparkCatalog.class.getName(),
                KEY + ".type",
                type,
                KEY + ".warehouse",
                folder + "/lake"));
    if (type.equals("jdbc")) {
      settings.put(KEY + ".uri", "jdbc:sqlite:" + folder + "/lake.db");
    }
    return new Lake(engine, settings);
  }

  /** Logsieve's arguments for it, and some more. */
  String[] with(String... more) {
    return Stream.concat(
            settings.entrySet().stream().map(setting -> "--set=" + setting), Stream.of(more))
        .toArray(String[]::new);
  }

  /** A new session each time, which has no table cached. */
  SparkSession spark() {
    SparkSession spark = engine.session(Map.of()).spark();
    settings.forEach((key, value) -> spark.conf().set(key, value));
    return spark;
  }

  /** Each row as its cells with commas between. */
  List<String> sql(String statement) {
    return spark().sql(statement).collectAsList().stream().map(row -> row.mkString(",")).toList();
  }

  List<String> rows(String columns) {
    return sql("SELECT " + columns + " FROM " + TABLE + " ORDER BY ALL");
  }

  Table table() throws Exception {
    return Spark3Util.loadIcebergTable(spark(), TABLE);
  }

  /** Leaves only the current one. */
  void expireSnapshots() throws Exception {
    table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
  }

  void compact() throws Exception {
    SparkActions.get(spark()).rewriteDataFiles(table()).option("rewrite-all", "true").execute();
  }

  /** How many files a reader must open. */
  int filesFor(Expression filter) throws Exception {
    try (CloseableIterable<FileScanTask> files = table().newScan().filter(filter).planFiles()) {
      return IterableUtils.size(files);
    }
  }
}
