package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.Bench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.commons.collections4.ListUtils;
import org.apache.spark.sql.types.StructType;

/**
 * The load that a source gets every hour: nested records in gzip documents, with auto and two
 * rules, into a table by day. DuckDB is told the schema, and writes plain folders.
 */
record EverydayLoad(Bench bench) implements Race {
  static final List<String> ARMS = List.of("logsieve", "duckdb");
  static final double SHARE = 0.2;

  private static final String UNWANTED = "NOT public";
  private static final String REQUIRED = "actor IS NOT NULL";

  @Override
  public List<List<String>> processes(String arm, double part, Path output) throws IOException {
    Path events = bench.data("events", bench.size(SHARE * part));
    Path logs = Packing.DOCUMENTS.of(bench, events).resolve("logs");
    Files.createDirectories(output);
    return List.of(
        arm.equals("duckdb")
            ? Bench.java(DuckDb.class, duckDb(logs, Workload.schema(events), output))
            : Bench.logsieve(
                ListUtils.union(List.of("ingest"), TableLoad.table(output)),
                "--input=" + logs,
                "--records=.Records[]",
                "--schema=auto",
                "--incremental",
                "--exclude=private=" + UNWANTED,
                "--require=actor=" + REQUIRED,
                "--partition-by=day(time) AS dt",
                "--date=2026-12-30"));
  }

  private static String duckDb(Path logs, String schema, Path output) {
    return """
    COPY (
      SELECT *, time::DATE AS dt
      FROM (SELECT r.* FROM (SELECT unnest(Records) AS r FROM read_json(%s, columns = %s)))
      WHERE NOT (%s) AND %s
    ) TO %s (FORMAT parquet, PARTITION_BY (dt), FILENAME_PATTERN 'part-{i}')
    """
        .formatted(
            DuckDb.quote(logs + "/*"),
            DuckDb.columns("Records ARRAY<" + StructType.fromDDL(schema).sql() + ">"),
            UNWANTED,
            REQUIRED,
            DuckDb.quote(output.toString()));
  }

  @Override
  public List<Object> digest(String arm, Path output) throws SQLException {
    return DuckDb.cells(
        "SELECT count(*), sum(hash(id, epoch_us(time), type)) FROM read_parquet("
            + DuckDb.quote(output + "/**/part-*.parquet")
            + ")");
  }
}
