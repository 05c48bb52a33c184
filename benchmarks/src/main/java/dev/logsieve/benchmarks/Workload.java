package dev.logsieve.benchmarks;

import dev.logsieve.generate.Generate;
import java.nio.file.Path;
import java.util.List;

/**
 * The three benchmark jobs, as logsieve and as DuckDB are told them. {@link StockSpark} has its
 * own.
 */
enum Workload {
  INTERSECT("crawl"),
  AGGREGATE("access"),
  INGEST("access");

  /** With no zone, as that is DuckDB's quick way with times. */
  private static final String DUCKDB_COLUMNS =
      "{time: 'TIMESTAMP', request: 'VARCHAR', client: 'VARCHAR', method: 'VARCHAR', host:"
          + " 'VARCHAR', url: 'VARCHAR', status: 'INTEGER', bytes: 'BIGINT', seconds: 'DOUBLE',"
          + " referrer: 'VARCHAR', agent: 'VARCHAR'}";

  final String data;

  Workload(String data) {
    this.data = data;
  }

  /** All but --input and --output. */
  List<String> logsieve(Path list) {
    return switch (this) {
      case INTERSECT -> List.of("intersect", "--list=" + list);
      case AGGREGATE ->
          List.of(
              "aggregate",
              "--schema=" + Generate.ACCESS_SCHEMA,
              "--group-by=hour(time) AS hour, host, status",
              "--metrics=count(*) AS n, sum(bytes) AS bytes, avg(seconds) AS mean");
      case INGEST -> List.of("ingest", "--schema=" + Generate.ACCESS_SCHEMA);
    };
  }

  String duckDb(Path folder, Path output) {
    String json =
        "read_json("
            + DuckDb.quote(folder + "/logs/*")
            + ", format = 'newline_delimited', columns = ";
    String query =
        switch (this) {
          case INTERSECT ->
              "SELECT DISTINCT url FROM "
                  + json
                  + "{url: 'VARCHAR'}) SEMI JOIN read_csv("
                  + DuckDb.quote(folder + "/list.tsv")
                  + ", delim = '\t', header = false, columns = {name: 'VARCHAR', url: 'VARCHAR'})"
                  + " USING (url)";
          case AGGREGATE ->
              "SELECT date_trunc('hour', time) AS hour, host, status, count(*) AS n,"
                  + " sum(bytes)::BIGINT AS bytes, avg(seconds) AS mean FROM "
                  + json
                  + DUCKDB_COLUMNS
                  + ") GROUP BY ALL";
          case INGEST -> "FROM " + json + DUCKDB_COLUMNS + ")";
        };
    String format = this == INTERSECT ? "FORMAT csv, HEADER false" : "FORMAT parquet";
    return "COPY (" + query + ") TO " + DuckDb.quote(output + "/part-0") + " (" + format + ")";
  }

  /** A query whose rows are equal for equal results, in whatever order and files they are. */
  String digest(Path output) {
    String parts = DuckDb.quote(output + "/part-*");
    return switch (this) {
      case INTERSECT ->
          "SELECT count(*), sum(hash(url)) FROM read_csv("
              + parts
              + ", auto_detect = false, delim = '\t', columns = {url: 'VARCHAR'})";
      case AGGREGATE ->
          "SELECT epoch_us(hour), host, status, n, bytes, mean FROM read_parquet("
              + parts
              + ") ORDER BY ALL";
      case INGEST ->
          "SELECT count(*), sum(hash(epoch_us(time), request, client, method, host, url, status,"
              + " bytes, seconds, referrer, agent)) FROM read_parquet("
              + parts
              + ")";
    };
  }
}
