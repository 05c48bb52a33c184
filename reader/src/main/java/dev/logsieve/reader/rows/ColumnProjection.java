package dev.logsieve.reader.rows;

import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.scan.RowSink;
import java.io.Reader;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A row for every accepted line. The jobs and the data source both make their rows with this.
 *
 * @param schema each column takes its value from the source of the same name, and is null if there
 *     is none
 * @param sources one that has no column is still read, so that its type is checked
 */
public record ColumnProjection(
    StructType schema,
    List<? extends Source> sources,
    FolderColumns folders,
    TimeFormat times,
    boolean suitsBatches)
    implements Projection {

  /**
   * Where a column's value comes from: a field of the record, or a folder column of the same name.
   */
  public interface Source extends Serializable {
    String name();

    DataType type();

    FieldPath field();

    ColumnReader reader(LineScanner scanner, TimeFormat times);
  }

  /** A field as the schema declares it. */
  public record Declared(String name, DataType type) implements Source {
    public static Declared of(StructField column) {
      return new Declared(column.name(), column.dataType());
    }

    @Override
    public FieldPath field() {
      return new FieldPath(List.of(name));
    }

    @Override
    public ColumnReader reader(LineScanner scanner, TimeFormat times) {
      return ValueReader.of(scanner.root().child(name), type, scanner, times);
    }
  }

  /** With one column for each source. */
  public static ColumnProjection of(
      List<? extends Source> sources, FolderColumns folders, TimeFormat times) {
    return new ColumnProjection(columns(sources), sources, folders, times, false);
  }

  private static StructType columns(List<? extends Source> sources) {
    return DataTypes.createStructType(
        sources.stream()
            .map(source -> DataTypes.createStructField(source.name(), source.type(), true))
            .toList());
  }

  @Override
  public List<FieldPath> fields() {
    return sources.stream()
        .filter(source -> !isFromFolder(source))
        .map(Source::field)
        .distinct()
        .toList();
  }

  private boolean isFromFolder(Source source) {
    return folders.has(source.field().keys().get(0));
  }

  /** A row with the split's folder columns set, and all others null. */
  public InternalRow emptyRow(Split split) {
    InternalRow row = new SpecificInternalRow(schema);
    for (Source source : sources) {
      int column =
          isFromFolder(source) ? ArrayUtils.indexOf(schema.fieldNames(), source.name()) : -1;
      if (column >= 0) {
        LineScanner scanner = new LineScanner();
        ColumnReader reader = source.reader(scanner, folders.times());
        folders.read(split.path().getParent(), scanner, line -> reader.read(line, row, column));
      }
    }
    return row;
  }

  @Override
  public Reader bind(LineScanner scanner, Split split, Consumer<InternalRow> rows) {
    InternalRow constants = emptyRow(split);
    InternalRow row = rows instanceof RowSink sink ? sink.ownRow() : constants;
    List<? extends Source> decoded =
        sources.stream().filter(source -> !isFromFolder(source)).toList();
    InternalRow unused = new SpecificInternalRow(columns(decoded));
    List<String> names = List.of(schema.fieldNames());
    ColumnReader[] readers = new ColumnReader[decoded.size()];
    InternalRow[] targets = new InternalRow[readers.length];
    int[] columns = new int[readers.length];
    // A sink's row forgets its values, so the constant columns are set again for each line.
    BitSet repeated = new BitSet();
    repeated.set(0, schema.size(), rows instanceof RowSink);
    for (int index = 0; index < readers.length; index++) {
      int column = names.indexOf(decoded.get(index).name());
      readers[index] = decoded.get(index).reader(scanner, times);
      targets[index] = column < 0 ? unused : row;
      columns[index] = column < 0 ? index : column;
      if (column >= 0) {
        repeated.clear(column);
      }
    }
    int[] constantColumns = repeated.stream().toArray();
    return line -> {
      for (int index = 0; index < readers.length; index++) {
        readers[index].read(line.bytes(), targets[index], columns[index]);
      }
      for (int column : constantColumns) {
        row.update(column, constants.get(column, schema.fields()[column].dataType()));
      }
      rows.accept(row);
    };
  }
}
