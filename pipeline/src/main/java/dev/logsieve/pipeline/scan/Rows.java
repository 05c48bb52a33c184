package dev.logsieve.pipeline.scan;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.spark.InternalRows;
import dev.logsieve.reader.scan.BatchScan;
import dev.logsieve.reader.scan.ScanTable;
import dev.logsieve.reader.spark.SparkInternals;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** What a strategy starts from: the same rows, through either of Spark's two kinds of API. */
public record Rows(Engine engine, BatchScan scan) {
  public StructType schema() {
    return scan.readSchema();
  }

  /**
   * Spark can prune no column and push down no filter here, so a job's rejects cannot depend on its
   * plan.
   */
  public Dataset<Row> dataFrame() {
    return new ScanTable(scan.name(), schema(), isApproved -> () -> scan).load(engine.spark());
  }

  public JavaRDD<Row> rdd() {
    return rdd(SparkInternals.toRow(schema()));
  }

  /** The rows with no conversion. Each is valid only until {@code mapper} returns. */
  public <T> JavaRDD<T> rdd(Function<InternalRow, T> mapper) {
    return InternalRows.rdd(dataFrame()).map(mapper).setName("scan " + scan.name());
  }
}
