package dev.logsieve.reader.source;

import dev.logsieve.reader.files.Lines;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.FolderColumns;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.rows.ValueReader;
import dev.logsieve.reader.scan.RowSink;
import java.io.Reader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A row for every accepted line, with the columns that a query reads.
 *
 * @param decoded the fields whose types are checked. Those that the schema lacks go no further.
 */
record ColumnProjection(
    StructType schema, StructType decoded, FolderColumns folders, TimeFormat times)
    implements Projection {
  @Override
  public List<FieldPath> fields() {
    return Stream.of(decoded.fieldNames()).map(name -> new FieldPath(List.of(name))).toList();
  }

  @Override
  public boolean suitsBatches() {
    return true;
  }

  /** A row with the split's folder columns set, and all others null. */
  InternalRow emptyRow(Split split) {
    InternalRow row = new SpecificInternalRow(schema);
    Map<String, Optional<Object>> values =
        folders.schema().fields().length == 0 ? Map.of() : folders.known(split.path().getParent());
    for (int column = 0; column < row.numFields(); column++) {
      row.update(
          column,
          values.getOrDefault(schema.fields()[column].name(), Optional.empty()).orElse(null));
    }
    return row;
  }

  @Override
  public Reader bind(LineScanner scanner, Split split, Consumer<InternalRow> rows) {
    InternalRow constants = emptyRow(split);
    InternalRow row =
        rows instanceof RowSink sink ? sink.ownRow() : new SpecificInternalRow(schema);
    int[] constantColumns =
        IntStream.range(0, schema.size())
            .filter(
                column ->
                    !ArrayUtils.contains(decoded.fieldNames(), schema.fields()[column].name()))
            .toArray();
    InternalRow unread = new SpecificInternalRow(decoded);
    StructField[] fields = decoded.fields();
    ValueReader[] readers = new ValueReader[fields.length];
    InternalRow[] targets = new InternalRow[fields.length];
    int[] columns = new int[fields.length];
    List<String> names = List.of(schema.fieldNames());
    for (int index = 0; index < fields.length; index++) {
      int column = names.indexOf(fields[index].name());
      readers[index] =
          ValueReader.of(
              scanner.root().child(fields[index].name()), fields[index].dataType(), scanner, times);
      targets[index] = column < 0 ? unread : row;
      columns[index] = column < 0 ? index : column;
    }
    return new Reader() {
      @Override
      public void read(Lines line) throws Rejection {
        for (int index = 0; index < readers.length; index++) {
          readers[index].read(line.bytes(), targets[index], columns[index]);
        }
        for (int column : constantColumns) {
          row.update(column, constants.get(column, schema.fields()[column].dataType()));
        }
        rows.accept(row);
      }
    };
  }
}
