package dev.logsieve.integration;

import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** A user's Spark program. It prints what the data source gave it, each line after "said". */
public final class ReaderJob {
  private ReaderJob() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    try (SparkSession spark = SparkSession.builder().getOrCreate()) {
      Dataset<Row> logs =
          spark
              .read()
              .format("logsieve")
              .schema("n INT, s STRUCT<a: STRING>")
              .option("rejects", "keep")
              .option("folderColumns", "dt DATE")
              .load(arguments[0]);
      logs.selectExpr("n", "s.a", "string(dt)", "_reject.reason", "input_file_name()")
          .collectAsList()
          .forEach(row -> System.out.println("said " + row.mkString("|")));
      Dataset<Row> flat = spark.read().format("logsieve").schema("n STRING").load(arguments[0]);
      System.out.println("said " + flat.agg(functions.max("n")).first());
      RDD<?> rows = flat.queryExecution().toRdd();
      // The result is a Scala collection, whose class differs between the Spark lines.
      System.out.println(
          "said "
              + SparkContext.class
                  .getMethod("getPreferredLocs", RDD.class, int.class)
                  .invoke(spark.sparkContext(), rows, 0));
    }
  }
}
