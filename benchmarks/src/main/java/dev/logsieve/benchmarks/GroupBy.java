package dev.logsieve.benchmarks;

import org.apache.spark.sql.SparkSession;

/** A plain Spark program, which knows of logsieve only by the name that it may be given. */
public final class GroupBy {
  private GroupBy() {}

  /** Takes the format, the schema, the input, a query over {@code logs}, and the output. */
  public static void main(String[] arguments) {
    try (SparkSession spark = SparkSession.builder().getOrCreate()) {
      spark
          .read()
          .format(arguments[0])
          .schema(arguments[1])
          .load(arguments[2])
          .createOrReplaceTempView("logs");
      spark.sql(arguments[3]).write().parquet(arguments[4]);
    }
  }
}
