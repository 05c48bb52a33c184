package dev.logsieve.ingest;

import dev.logsieve.pipeline.scan.Rows;
import java.util.List;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;

/**
 * Ingest through typed objects. The schema is known only when the job runs, so the type is Row. The
 * function is where Java code for each record would go; as it is, it shows what the trip through an
 * encoder costs.
 */
final class DatasetIngest {
  private DatasetIngest() {}

  static Dataset<Row> table(Rows rows, List<String> partitions) {
    MapPartitionsFunction<Row, Row> eachPartition = records -> records;
    Dataset<Row> records =
        rows.dataFrame().mapPartitions(eachPartition, Encoders.row(rows.schema()));
    return DataFrameIngest.gathered(records, partitions);
  }
}
