package dev.logsieve.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;

/** A table in a Hadoop catalog on the cluster's HDFS, read by Iceberg's own reader. */
record HdfsTable(String warehouse) {
  static HdfsTable fresh() {
    return new HdfsTable(Cluster.HDFS + "/lakes/" + UUID.randomUUID());
  }

  /** Writes a date's log, with these numbers and one bad line. */
  void writeDay(String date, int... numbers) throws IOException {
    Cluster.STORAGE.write(log(date), (lines(numbers) + "oops\n").getBytes(UTF_8));
  }

  Path log(String name) throws IOException {
    return Cluster.STORAGE.resolve(warehouse + "-logs/" + name);
  }

  static String lines(int... numbers) {
    return IntStream.of(numbers)
        .mapToObj(
            n -> "{\"n\":%d,\"s\":{\"tags\":[\"t%d\"]},\"odd\":%b}\n".formatted(n, n, n % 2 == 1))
        .collect(joining());
  }

  /** The settings of an incremental load of all its logs. */
  String hourlyConfig() {
    return """
    input { path = "%s-logs", schema = "n INT, s STRUCT<tags: ARRAY<STRING>>", max-rejected = 1 }
    ingest.table = lake.web.visits
    spark.sql.catalog.lake { type = hadoop, warehouse = "%s" }
    """
        .formatted(warehouse, warehouse);
  }

  java.nio.file.Path hourlyConfigFile() throws IOException {
    return Files.writeString(Files.createTempFile(Shell.WORK, "hourly", ".conf"), hourlyConfig());
  }

  /** Runs the incremental load from the launcher, as someone would by hand. */
  Shell.Ended load(String... more) throws Exception {
    Object[] command = {"ingest", "--config", hourlyConfigFile(), "--incremental"};
    return Release.logsieve(ArrayUtils.addAll(command, (Object[]) more)).end();
  }

  void reload(String name) throws Exception {
    load("--reload=" + log(name)).succeeded();
  }

  List<Integer> numbers() throws IOException {
    return rows().stream().map(row -> Integer.valueOf(StringUtils.split(row)[1])).sorted().toList();
  }

  /** The command that loads a date. */
  Object[] ingest(String date, String... more) {
    return ArrayUtils.addAll(
        new Object[] {
          "ingest",
          "--input=" + warehouse + "-logs/" + date,
          "--schema=n INT, s STRUCT<tags: ARRAY<STRING>>, odd BOOLEAN",
          "--partition-by=odd",
          "--max-rejected=1",
          "--table=lake.web.visits",
          "--date=" + date,
          "--set=spark.sql.catalog.lake.type=hadoop",
          "--set=spark.sql.catalog.lake.warehouse=" + warehouse
        },
        (Object[]) more);
  }

  Table table() {
    return new HadoopTables(Cluster.SETTINGS).load(warehouse + "/web/visits");
  }

  /** Each row's date, number and tags. */
  List<String> rows() throws IOException {
    List<String> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table()).build()) {
      records.forEach(
          row ->
              rows.add(
                  row.getField("load_date")
                      + " "
                      + row.getField("n")
                      + " "
                      + ((Record) row.getField("s")).getField("tags")));
    }
    return rows;
  }

  static List<String> rowsOf(String date, int... numbers) {
    return IntStream.of(numbers).mapToObj(n -> date + " " + n + " [t" + n + "]").toList();
  }

  static String icebergJar(String line) {
    return Shell.module("suite") + "/iceberg-" + line + ".jar";
  }
}
