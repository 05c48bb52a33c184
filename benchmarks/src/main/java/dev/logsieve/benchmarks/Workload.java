package dev.logsieve.benchmarks;

import static org.apache.spark.sql.functions.col;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.generate.Generate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** The main jobs of the benchmark. */
enum Workload implements PeerJob {
  INTERSECT("crawl", 1),
  AGGREGATE("access", 1),
  INGEST("access", 1),
  NESTED_INGEST("events", 0.4),
  NESTED_AGGREGATE("events", 0.4),
  /** The aggregate, on compressed files. */
  GZIP("access", 0.4);

  static final List<Workload> FLAT = List.of(INTERSECT, AGGREGATE, INGEST);

  private final String kind;

  private final double share;

  Workload(String kind, double share) {
    this.kind = kind;
    this.share = share;
  }

  @Override
  public double share() {
    return share;
  }

  @Override
  public Path data(Bench bench, double part) throws IOException {
    return (this == GZIP ? Packing.GZIP : Packing.PLAIN)
        .of(bench, bench.data(kind, bench.size(share * part)));
  }

  static String schema(Path events) throws IOException {
    return Files.readString(events.resolve("schema.ddl")).strip();
  }

  @Override
  public List<String> logsieve(Path data) throws IOException {
    return switch (this) {
      case INTERSECT -> List.of("intersect", "--list=" + data.resolve("list.tsv"));
      case AGGREGATE, GZIP ->
          List.of(
              "aggregate",
              "--schema=" + Generate.ACCESS_SCHEMA,
              "--group-by=hour(time) AS hour, host, status",
              "--metrics=count(*) AS n, sum(bytes) AS bytes, avg(seconds) AS mean");
      case INGEST -> List.of("ingest", "--schema=" + Generate.ACCESS_SCHEMA);
      case NESTED_INGEST -> List.of("ingest", "--schema=" + schema(data));
      case NESTED_AGGREGATE ->
          List.of(
              "aggregate",
              "--schema=" + schema(data),
              "--group-by=type, actor.state_3 AS state",
              "--metrics=count(*) AS n, max(payload.pull.pull_request.count_7) AS most");
    };
  }

  @Override
  public String duckDb(Path folder, Path output) throws IOException {
    String json =
        "read_json("
            + DuckDb.quote(folder + "/logs/*")
            + ", format = 'newline_delimited', columns = ";
    String query =
        switch (this) {
          case INTERSECT ->
              "SELECT DISTINCT url FROM "
                  + json
                  + "{url: 'VARCHAR'}) SEMI JOIN "
                  + DuckDb.list(folder)
                  + " USING (url)";
          case AGGREGATE, GZIP ->
              "SELECT date_trunc('hour', time) AS hour, host, status, count(*) AS n,"
                  + " sum(bytes)::BIGINT AS bytes, avg(seconds) AS mean FROM "
                  + json
                  + DuckDb.columns(Generate.ACCESS_SCHEMA)
                  + ") GROUP BY ALL";
          case INGEST -> "FROM " + json + DuckDb.columns(Generate.ACCESS_SCHEMA) + ")";
          case NESTED_INGEST -> "FROM " + json + DuckDb.columns(schema(folder)) + ")";
          // DuckDB is told only the fields that it needs, as it would decode all that it is told.
          case NESTED_AGGREGATE ->
              "SELECT type, actor.state_3 AS state, count(*) AS n,"
                  + " max(payload.pull.pull_request.count_7) AS most FROM "
                  + json
                  + "{type: 'VARCHAR', actor: 'STRUCT(state_3 VARCHAR)', payload: 'STRUCT(pull"
                  + " STRUCT(pull_request STRUCT(count_7 INTEGER)))'}) GROUP BY ALL";
        };
    String format = this == INTERSECT ? "FORMAT csv, HEADER false" : "FORMAT parquet";
    return "COPY (" + query + ") TO " + DuckDb.quote(output + "/part-0") + " (" + format + ")";
  }

  @Override
  public void stock(SparkSession spark, Path data, Path output) throws IOException {
    Supplier<Dataset<Row>> access =
        () -> spark.read().schema(Generate.ACCESS_SCHEMA).json(data + "/logs");
    switch (this) {
      case INTERSECT ->
          spark
              .read()
              .schema("url STRING")
              .json(data + "/logs")
              .join(StockSpark.list(spark, data), "url", "left_semi")
              .distinct()
              .write()
              .text(output.toString());
      case AGGREGATE, GZIP ->
          access
              .get()
              .groupBy(
                  functions.date_trunc("hour", col("time")).as("hour"), col("host"), col("status"))
              .agg(
                  functions.count("*").as("n"),
                  functions.sum("bytes").as("bytes"),
                  functions.avg("seconds").as("mean"))
              .write()
              .parquet(output.toString());
      case INGEST -> access.get().write().parquet(output.toString());
      case NESTED_INGEST ->
          spark.read().schema(schema(data)).json(data + "/logs").write().parquet(output.toString());
      case NESTED_AGGREGATE ->
          spark
              .read()
              .schema(schema(data))
              .json(data + "/logs")
              .groupBy(col("type"), col("actor.state_3").as("state"))
              .agg(
                  functions.count("*").as("n"),
                  functions.max("payload.pull.pull_request.count_7").as("most"))
              .write()
              .parquet(output.toString());
    }
  }

  @Override
  public String digest(Path output) {
    String parts = DuckDb.quote(output + "/part-*");
    return switch (this) {
      case INTERSECT ->
          "SELECT count(*), sum(hash(url)) FROM read_csv("
              + parts
              + ", auto_detect = false, delim = '\t', columns = {url: 'VARCHAR'})";
      case AGGREGATE, GZIP ->
          "SELECT epoch_us(hour), host, status, n, bytes, mean FROM read_parquet("
              + parts
              + ") ORDER BY ALL";
      case INGEST ->
          "SELECT count(*), sum(hash(epoch_us(time), request, client, method, host, url, status,"
              + " bytes, seconds, referrer, agent)) FROM read_parquet("
              + parts
              + ")";
      case NESTED_INGEST ->
          "SELECT count(*), sum(hash(events)) FROM read_parquet(" + parts + ") AS events";
      case NESTED_AGGREGATE -> "FROM read_parquet(" + parts + ") ORDER BY ALL";
    };
  }
}
