package dev.logsieve.ingest;

import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.output.write.PartitionFolder;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Projection;
import java.io.Reader;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Typed rows whose last columns become folders. It rejects a value that cannot be a folder's name.
 */
record PartitionedProjection(
    ColumnProjection columns, List<NamedTerm> partitions, List<PartitionFolder> folders)
    implements Projection {

  @Override
  public StructType schema() {
    return columns.schema();
  }

  @Override
  public List<FieldPath> fields() {
    return columns.fields();
  }

  @Override
  public boolean rescues() {
    return columns.rescues();
  }

  @Override
  public Reader bind(LineScanner scanner, Split split, Consumer<InternalRow> rows) {
    int first = columns.sources().size() - partitions.size();
    int[] texts =
        IntStream.range(0, partitions.size())
            .filter(index -> partitions.get(index).type().equals(DataTypes.StringType))
            .toArray();
    ColumnProjection.RowCheck fitsFolders =
        row -> {
          for (int index : texts) {
            UTF8String value = row.getUTF8String(first + index);
            String problem = value == null ? null : folders.get(index).problem(value);
            if (value != null && problem != null) {
              throw Rejection.wrongType(
                      value.numBytes() == 0
                          ? "\"\" cannot be a folder's name: "
                              + problem
                              + "; partition by a copy, such as zip AS area, or write a table"
                          : "cannot be a folder's name: " + problem)
                  .in(
                      partitions.get(index).term().toString(),
                      value.getBytes(),
                      0,
                      value.numBytes());
            }
          }
        };
    return columns.bind(scanner, columns.emptyRow(split), fitsFolders, rows);
  }
}
