package dev.logsieve.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The jobs as people write them on Spark alone, with a declared schema and default settings. */
public final class StockSpark {
  private StockSpark() {}

  /** Takes the job's name, the data's folder and the output. */
  public static void main(String[] arguments) throws IOException {
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
            .getOrCreate()) {
      requireNonNull(PeerJob.all().get(arguments[0]))
          .stock(spark, Path.of(arguments[1]), Path.of(arguments[2]));
    }
  }

  /** The list of a crawl. */
  static Dataset<Row> list(SparkSession spark, Path data) {
    return spark
        .read()
        .schema("name STRING, url STRING")
        .option("sep", "\t")
        .csv(data + "/list.tsv");
  }
}
