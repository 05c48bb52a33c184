package dev.logsieve.query;

import dev.logsieve.reader.scan.BatchScan;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A scan's rows with nulls for further fields. The steps that write a result can keep Spark from
 * pruning a struct, and it then asks for fields that the query itself never uses. Reading those
 * would change the rejects.
 */
record PaddedRows(PartitionReaderFactory readers, StructType read, StructType wanted)
    implements BatchScan.Working {
  @Override
  public Optional<String> describeWork() {
    return BatchScan.workOf(readers);
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition task) {
    PartitionReader<InternalRow> reader = readers.createReader(task);
    UnaryOperator<InternalRow> padding = padding(read, wanted);
    return new PartitionReader<>() {
      @Override
      public boolean next() throws IOException {
        return reader.next();
      }

      @Override
      public InternalRow get() {
        return padding.apply(reader.get());
      }

      @Override
      public CustomTaskMetric[] currentMetricsValues() {
        return reader.currentMetricsValues();
      }

      @Override
      public void close() throws IOException {
        reader.close();
      }
    };
  }

  /** The function returns the same row each time, as a scan does. */
  private static UnaryOperator<InternalRow> padding(StructType read, StructType wanted) {
    StructField[] fields = read.fields();
    int[] targets = Stream.of(read.fieldNames()).mapToInt(wanted::fieldIndex).toArray();
    List<UnaryOperator<InternalRow>> nested =
        Stream.of(fields)
            .map(
                field ->
                    field.dataType() instanceof StructType struct
                        ? padding(struct, (StructType) wanted.apply(field.name()).dataType())
                        : UnaryOperator.<InternalRow>identity())
            .toList();
    InternalRow padded = SparkInternals.row(new Object[wanted.size()]);
    return row -> {
      for (int index = 0; index < fields.length; index++) {
        Object value = row.isNullAt(index) ? null : row.get(index, fields[index].dataType());
        padded.update(
            targets[index],
            value instanceof InternalRow struct ? nested.get(index).apply(struct) : value);
      }
      return padded;
    };
  }
}
