package dev.logsieve.examples.parse;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.to_date;

import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Adds each request's day with the DataFrame API. No row becomes a Java object. */
public final class ParseDataFrame implements Function<Dataset<Row>, Dataset<Row>> {
  @Override
  public Dataset<Row> apply(Dataset<Row> logs) {
    return logs.select("time", "url", "status", "bytes").withColumn("dt", to_date(col("time")));
  }
}
