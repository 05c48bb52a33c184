package dev.logsieve.benchmarks;

import static org.apache.spark.sql.functions.col;

import dev.logsieve.generate.Generate;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** The jobs as people write them on Spark alone, with a declared schema and default settings. */
public final class StockSpark {
  private StockSpark() {}

  /** Takes the workload, the data's folder and the output. */
  public static void main(String[] arguments) throws IOException {
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
            .getOrCreate()) {
      String logs = arguments[1] + "/logs";
      Supplier<Dataset<Row>> access = () -> spark.read().schema(Generate.ACCESS_SCHEMA).json(logs);
      switch (Workload.valueOf(arguments[0])) {
        case INTERSECT -> {
          Dataset<Row> list =
              spark
                  .read()
                  .schema("name STRING, url STRING")
                  .option("sep", "\t")
                  .csv(arguments[1] + "/list.tsv");
          spark
              .read()
              .schema("url STRING")
              .json(logs)
              .join(list, "url", "left_semi")
              .distinct()
              .write()
              .text(arguments[2]);
        }
        case AGGREGATE, GZIP ->
            access
                .get()
                .groupBy(
                    functions.date_trunc("hour", col("time")).as("hour"),
                    col("host"),
                    col("status"))
                .agg(
                    functions.count("*").as("n"),
                    functions.sum("bytes").as("bytes"),
                    functions.avg("seconds").as("mean"))
                .write()
                .parquet(arguments[2]);
        case INGEST -> access.get().write().parquet(arguments[2]);
        case NESTED_INGEST ->
            spark
                .read()
                .schema(Workload.schema(Path.of(arguments[1])))
                .json(logs)
                .write()
                .parquet(arguments[2]);
        case NESTED_AGGREGATE ->
            spark
                .read()
                .schema(Workload.schema(Path.of(arguments[1])))
                .json(logs)
                .groupBy(col("type"), col("actor.state_3").as("state"))
                .agg(
                    functions.count("*").as("n"),
                    functions.max("payload.pull.pull_request.count_7").as("most"))
                .write()
                .parquet(arguments[2]);
      }
    }
  }
}
