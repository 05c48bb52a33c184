package dev.logsieve.ingest;

import dev.logsieve.pipeline.scan.Rows;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Ingest through an RDD of Row objects. An RDD cannot write Parquet, so it ends in createDataFrame,
 * with the declared schema and so with no inference pass.
 */
final class RddIngest {
  private RddIngest() {}

  static Dataset<Row> table(SparkSession spark, Rows rows, List<String> partitions) {
    JavaRDD<Row> records = rows.rdd();
    return DataFrameIngest.gathered(spark.createDataFrame(records, rows.schema()), partitions);
  }
}
