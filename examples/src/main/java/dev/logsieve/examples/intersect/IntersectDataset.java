package dev.logsieve.examples.intersect;

import java.util.Objects;
import java.util.function.Function;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * The crawled URLs that are on a list, with the Dataset API. Spark plans {@code intersect} as a
 * semi join, and broadcasts the list only if it is under spark.sql.autoBroadcastJoinThreshold.
 */
public final class IntersectDataset implements Function<Dataset<Row>, Dataset<Row>> {
  @Override
  public Dataset<Row> apply(Dataset<Row> logs) {
    SparkSession spark = logs.sparkSession();
    Dataset<Row> list =
        spark
            .read()
            .schema("name STRING, url STRING")
            .option("sep", "\t")
            .csv(spark.conf().get("logsieve.list"));
    Dataset<String> crawled = logs.select("url").as(Encoders.STRING());
    Dataset<String> listed = list.select("url").as(Encoders.STRING());
    // Unlike a join, intersect takes two nulls to be equal.
    return crawled.intersect(listed.filter((FilterFunction<String>) Objects::nonNull)).toDF("url");
  }
}
