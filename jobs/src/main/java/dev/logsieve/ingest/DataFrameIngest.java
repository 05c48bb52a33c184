package dev.logsieve.ingest;

import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.scan.Rows;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Ingest with no objects: rows go from the scan to the writer in Spark's internal form. */
final class DataFrameIngest {
  private DataFrameIngest() {}

  static Dataset<Row> table(Rows rows, List<String> partitions) {
    return gathered(rows.dataFrame(), partitions);
  }

  /** Without this shuffle, every task would write a small file into every partition. */
  static Dataset<Row> gathered(Dataset<Row> table, List<String> partitions) {
    return partitions.isEmpty() ? table : Result.rebalance(table, partitions);
  }
}
