package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.generate.Generate;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/**
 * Everyday jobs. Each is one query that Spark and DuckDB both understand, and logsieve runs that
 * query unless it has a job for the purpose.
 */
enum Shape implements PeerJob {
  QUERY(0.4, Packing.PLAIN, Sql.HOURLY, Sql.TOTALS),
  HOURLY_INGEST(
      0.4, Packing.PLAIN, "SELECT *, date_trunc('hour', time) AS hour FROM logs", Sql.LINES),
  HOST_INGEST(0.4, Packing.FIFTY_HOSTS, Sql.ALL, Sql.LINES),
  CSV_INGEST(0.4, Packing.PLAIN, Sql.ALL, Sql.LINES),
  JSONL_INGEST(0.4, Packing.PLAIN, Sql.ALL, Sql.LINES),
  TEXT_INGEST(
      0.4,
      Packing.PLAIN,
      Sql.ALL,
      "sum(hash(url, title, epoch_us(fetched), status, summary, text))"),
  SMALL_GZIP_INGEST(0.4, Packing.SMALL_GZIP, Sql.ALL, Sql.LINES),
  ONE_GZIP_INGEST(0.2, Packing.ONE_GZIP, Sql.ALL, Sql.LINES),
  ZSTD_QUERY(0.4, Packing.ZSTD, Sql.HOURLY, Sql.TOTALS),
  MOST_LINES(
      0.4,
      Packing.PLAIN,
      "SELECT time, client, method, host, url, status, bytes FROM logs WHERE bytes >= 20000",
      "sum(hash(epoch_us(time), client, method, host, url, status, bytes))"),
  FEW_LINES(0.4, Packing.PLAIN, "SELECT * FROM logs WHERE request LIKE '00000%'", Sql.LINES),
  SOME_LINES(0.4, Packing.PLAIN, "SELECT * FROM logs WHERE bytes < 2000", Sql.LINES),
  MANY_GROUPS(
      0.4,
      Packing.PLAIN,
      "SELECT client, host, count(*) AS n, max(bytes) AS most FROM logs GROUP BY 1, 2",
      "sum(hash(client, host, n, most))"),
  TOP_GROUPS(
      0.4,
      Packing.PLAIN,
      "SELECT client, host, count(*) AS n FROM logs GROUP BY 1, 2 ORDER BY n DESC, client, host"
          + " LIMIT 20",
      "sum(hash(client, host, n))"),
  MANY_GROUPS_AGGREGATE(0.4, Packing.PLAIN, MANY_GROUPS.query, MANY_GROUPS.digest),
  DISTINCT(
      0.4,
      Packing.PLAIN,
      "SELECT host, count(DISTINCT client) AS clients, percentile_cont(0.95) WITHIN GROUP (ORDER BY"
          + " seconds) AS slow FROM logs GROUP BY 1",
      "sum(hash(host, clients)), sum(slow)"),
  DEDUPLICATE(
      0.4,
      Packing.PLAIN,
      "SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY request ORDER BY time) AS copy FROM"
          + " logs) WHERE copy = 1",
      Sql.LINES),
  BLOCK_LIST(
      0.4, Packing.PLAIN, "SELECT line FROM logs ANTI JOIN list USING (url)", "sum(hash(json))"),
  TINY(0.0001, Packing.PLAIN, Sql.HOURLY, Sql.TOTALS);

  private static final String CRAWL_SCHEMA =
      "url STRING, title STRING, fetched TIMESTAMP, status INT, summary STRING, text STRING";

  private final double share;
  private final Packing packing;
  private final String query;
  private final String digest;

  /** What several shapes have in common. */
  private static final class Sql {
    static final String ALL = "SELECT * FROM logs";
    static final String HOURLY = DataSource.HOURLY;
    static final String TOTALS =
        "sum(hash(epoch_us(hour), host, status, n, bytes::BIGINT)), sum(mean)";
    static final String LINES =
        "sum(hash(epoch_us(time), request, client, method, host, url, status, bytes, seconds,"
            + " referrer, agent))";

    private Sql() {}
  }

  Shape(double share, Packing packing, String query, String digest) {
    this.share = share;
    this.packing = packing;
    this.query = query;
    this.digest = digest;
  }

  @Override
  public double share() {
    return share;
  }

  private boolean isCrawl() {
    return this == TEXT_INGEST || this == BLOCK_LIST;
  }

  private String schema() {
    return isCrawl() ? CRAWL_SCHEMA : Generate.ACCESS_SCHEMA;
  }

  private List<String> partitions() {
    return this == HOURLY_INGEST
        ? List.of("hour")
        : this == HOST_INGEST ? List.of("host") : List.of();
  }

  private String format() {
    return switch (this) {
      case CSV_INGEST -> "csv";
      case JSONL_INGEST -> "json";
      case BLOCK_LIST -> "text";
      default -> "parquet";
    };
  }

  @Override
  public Path data(Bench bench, double part) throws IOException {
    return packing.of(bench, bench.data(isCrawl() ? "crawl" : "access", bench.size(share * part)));
  }

  @Override
  public List<String> logsieve(Path data) {
    String schema = "--schema=" + schema();
    return switch (this) {
      case HOURLY_INGEST -> List.of("ingest", schema, "--partition-by=hour(time) AS hour");
      case HOST_INGEST -> List.of("ingest", schema, "--partition-by=host");
      case CSV_INGEST -> List.of("ingest", schema, "--format=csv");
      case JSONL_INGEST -> List.of("ingest", schema, "--format=jsonl");
      case TEXT_INGEST, SMALL_GZIP_INGEST, ONE_GZIP_INGEST -> List.of("ingest", schema);
      case MANY_GROUPS_AGGREGATE ->
          List.of(
              "aggregate",
              schema,
              "--group-by=client, host",
              "--metrics=count(*) AS n, max(bytes) AS most");
      case DISTINCT ->
          List.of(
              "aggregate",
              schema,
              "--group-by=host",
              "--metrics=count_distinct(client) AS clients, percentile(seconds, 0.95) AS slow");
      case BLOCK_LIST ->
          List.of("intersect", "--list=" + data.resolve("list.tsv"), "--emit=unmatched-records");
      default -> List.of("query", schema, "--sql=" + query);
    };
  }

  @Override
  public String duckDb(Path data, Path output) {
    String files = DuckDb.quote(data + "/logs/*") + ", format = 'newline_delimited'";
    String views =
        this == BLOCK_LIST
            ? "logs AS (SELECT json AS line, json->>'url' AS url FROM read_json_objects(%s)), list AS (FROM %s)"
                .formatted(files, DuckDb.list(data))
            : "logs AS (FROM read_json(%s, columns = %s))"
                .formatted(files, DuckDb.columns(schema()));
    String options = this == BLOCK_LIST ? "csv, HEADER false, QUOTE '', ESCAPE ''" : format();
    return "COPY (WITH %s %s) TO ".formatted(views, query)
        + (partitions().isEmpty()
            ? "%s (FORMAT %s)".formatted(DuckDb.quote(output + "/part-0"), options)
            : "%s (FORMAT %s, PARTITION_BY (%s), FILENAME_PATTERN 'part-{i}')"
                .formatted(DuckDb.quote(output.toString()), options, partitions().get(0)));
  }

  @Override
  public void stock(SparkSession spark, Path data, Path output) {
    String logs = data + "/logs";
    if (this == BLOCK_LIST) {
      spark
          .read()
          .text(logs)
          .selectExpr("value AS line", "get_json_object(value, '$.url') AS url")
          .createOrReplaceTempView("logs");
      StockSpark.list(spark, data).createOrReplaceTempView("list");
    } else {
      spark.read().schema(schema()).json(logs).createOrReplaceTempView("logs");
    }
    spark
        .sql(query)
        .write()
        .format(format())
        .option("header", true)
        .partitionBy(partitions().toArray(String[]::new))
        .save(output.toString());
  }

  @Override
  public String digest(Path output) {
    String files = DuckDb.quote(output + "/**/part-*");
    String rows =
        switch (format()) {
          case "text" -> "read_json_objects(" + files + ", format = 'newline_delimited')";
          case "parquet" -> "read_parquet(" + files + ")";
          default ->
              "read_" + format() + "(" + files + ", columns = " + DuckDb.columns(schema()) + ")";
        };
    return "SELECT count(*), " + digest + " FROM " + rows;
  }
}
