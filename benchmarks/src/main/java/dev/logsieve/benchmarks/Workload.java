package dev.logsieve.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.generate.Generate;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.function.IOStream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** The benchmark jobs, as logsieve and as DuckDB are told them. {@link StockSpark} has its own. */
enum Workload {
  INTERSECT("crawl", 1),
  AGGREGATE("access", 1),
  INGEST("access", 1),
  NESTED_INGEST("events", 0.4),
  NESTED_AGGREGATE("events", 0.4),
  /** The aggregate, on compressed files. */
  GZIP("access", 0.2);

  static final List<Workload> FLAT = List.of(INTERSECT, AGGREGATE, INGEST);

  /** With no zone, as that is DuckDB's quick way with times. */
  private static final String DUCKDB_COLUMNS =
      "{time: 'TIMESTAMP', request: 'VARCHAR', client: 'VARCHAR', method: 'VARCHAR', host:"
          + " 'VARCHAR', url: 'VARCHAR', status: 'INTEGER', bytes: 'BIGINT', seconds: 'DOUBLE',"
          + " referrer: 'VARCHAR', agent: 'VARCHAR'}";

  private final String kind;

  /** Of --size, uncompressed. */
  final double share;

  Workload(String kind, double share) {
    this.kind = kind;
    this.share = share;
  }

  /** A folder with logs/, and any list or schema; {@code part} of the usual size. */
  Path data(Bench bench, double part) throws IOException {
    Path plain = bench.data(kind, bench.size(share * part));
    return this != GZIP
        ? plain
        : bench.kept(plain.getFileName() + "-gzip", packed -> gzip(plain, packed));
  }

  private static void gzip(Path plain, Path packed) throws IOException {
    Path logs = Files.createDirectories(packed.resolve("logs"));
    try (Stream<Path> files = Files.list(plain.resolve("logs"))) {
      IOStream.adapt(files.toList().parallelStream())
          .forEach(
              file -> {
                try (OutputStream stream =
                    new GZIPOutputStream(
                        Files.newOutputStream(logs.resolve(file.getFileName() + ".gz")), 1 << 16)) {
                  Files.copy(file, stream);
                }
              });
    }
    Files.createFile(packed.resolve("_SUCCESS"));
  }

  static String schema(Path events) throws IOException {
    return Files.readString(events.resolve("schema.ddl")).strip();
  }

  /** All but --input and --output. */
  List<String> logsieve(Path data) throws IOException {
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

  String duckDb(Path folder, Path output) throws IOException {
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
          case AGGREGATE, GZIP ->
              "SELECT date_trunc('hour', time) AS hour, host, status, count(*) AS n,"
                  + " sum(bytes)::BIGINT AS bytes, avg(seconds) AS mean FROM "
                  + json
                  + DUCKDB_COLUMNS
                  + ") GROUP BY ALL";
          case INGEST -> "FROM " + json + DUCKDB_COLUMNS + ")";
          case NESTED_INGEST ->
              "FROM "
                  + json
                  + Stream.of(StructType.fromDDL(schema(folder)).fields())
                      .map(
                          field ->
                              DuckDb.quote(field.name())
                                  + ": '"
                                  + duckDbType(field.dataType())
                                  + "'")
                      .collect(joining(", ", "{", "})"));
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

  private static String duckDbType(DataType type) {
    return type instanceof StructType struct
        ? Stream.of(struct.fields())
            .map(field -> '"' + field.name() + "\" " + duckDbType(field.dataType()))
            .collect(joining(", ", "STRUCT(", ")"))
        : type instanceof ArrayType array ? duckDbType(array.elementType()) + "[]" : type.sql();
  }

  /** A query whose rows are equal for equal results, in whatever order and files they are. */
  String digest(Path output) {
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
