package dev.logsieve.pipeline.scan;

import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** What a strategy starts from: the same rows, through either of Spark's two kinds of API. */
public interface Rows {
  StructType schema();

  Dataset<Row> dataFrame();

  JavaRDD<Row> rdd();
}
