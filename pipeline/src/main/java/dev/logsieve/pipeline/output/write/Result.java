package dev.logsieve.pipeline.output.write;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A job's rows, and how they are to be stored.
 *
 * @param partitionColumns the columns that become Hive-style folders
 */
public record Result(Dataset<Row> rows, OutputFormat format, List<String> partitionColumns) {

  public ResultLayout layout() {
    return new ResultLayout(rows.sparkSession(), rows.schema(), format, partitionColumns);
  }

  /** Lets Spark's adaptive execution pack rows into sensibly sized files, keeping keys together. */
  public static Dataset<Row> rebalance(Dataset<Row> rows, List<String> keys) {
    // The hint of the Dataset API takes no column names on Spark 3.5.
    rows.createOrReplaceTempView("unbalanced");
    String columns = keys.isEmpty() ? "" : "(" + String.join(", ", keys) + ")";
    return rows.sparkSession().sql("SELECT /*+ REBALANCE" + columns + " */ * FROM unbalanced");
  }
}
