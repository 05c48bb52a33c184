package dev.logsieve.examples.intersect;

import static org.apache.spark.sql.functions.broadcast;

import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * The crawled URLs that are on a list, with the DataFrame API. A semi join keeps a page once
 * however often it is listed. The hint spares the logs a shuffle; leave it out for a list of
 * gigabytes.
 */
public final class IntersectDataFrame implements Function<Dataset<Row>, Dataset<Row>> {
  @Override
  public Dataset<Row> apply(Dataset<Row> logs) {
    SparkSession spark = logs.sparkSession();
    Dataset<Row> list =
        spark
            .read()
            .schema("name STRING, url STRING")
            .option("sep", "\t")
            .csv(spark.conf().get("logsieve.list"));
    return logs.select("url").join(broadcast(list.select("url")), "url", "left_semi").distinct();
  }
}
