package dev.logsieve.reader.rows;

import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.scan.RowSink;
import dev.logsieve.reader.scan.SplitAccount;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Makes the rows of a {@link ColumnProjection} for one split. */
final class RowReader implements Projection.Reader {
  private final Consumer<InternalRow> rows;
  private final ColumnProjection.RowCheck check;
  private final InternalRow constants;
  private final InternalRow row;
  private final StructField[] fields;
  private final Cell[] cells;
  private final @Nullable Rescue rescue;
  private final int[] rescuedColumns;

  /** A sink's row forgets its values, so these are set again for each record. */
  private final int[] constantColumns;

  /** One value to read, and where it goes. {@code key} is the field of the record that holds it. */
  private record Cell(ColumnReader reader, InternalRow target, int column, String key) {}

  RowReader(
      ColumnProjection projection,
      LineScanner scanner,
      Split split,
      ColumnProjection.RowCheck check,
      Consumer<InternalRow> rows) {
    this.rows = rows;
    this.check = check;
    this.constants = projection.emptyRow(split);
    this.row = rows instanceof RowSink sink ? sink.ownRow() : constants;
    this.fields = projection.schema().fields();
    this.rescue =
        projection.rescues()
            ? new Rescue(projection.expected(), scanner, projection.times())
            : null;
    List<String> names = List.of(projection.schema().fieldNames());
    BitSet constant = new BitSet();
    constant.set(0, fields.length, rows instanceof RowSink);
    List<Cell> decoded = new ArrayList<>();
    for (ColumnProjection.Source source : projection.decoded()) {
      int column = names.indexOf(source.name());
      InternalRow target =
          column >= 0
              ? row
              : new SpecificInternalRow(new StructType().add("unused", source.type()));
      decoded.add(
          new Cell(
              source.reader(scanner, projection.times()),
              target,
              Math.max(0, column),
              source.field().keys().get(0)));
      if (column >= 0) {
        constant.clear(column);
      }
    }
    InternalRow unused = new GenericInternalRow(1);
    for (ColumnProjection.Declared source : projection.onlyChecked()) {
      decoded.add(new Cell(source.reader(scanner, projection.times()), unused, 0, source.name()));
    }
    this.cells = decoded.toArray(Cell[]::new);
    this.rescuedColumns =
        projection.sources().stream()
            .filter(ColumnProjection::isRescued)
            .mapToInt(source -> names.indexOf(source.name()))
            .filter(column -> column >= 0)
            .toArray();
    IntStream.of(rescuedColumns).forEach(constant::clear);
    this.constantColumns = constant.stream().toArray();
  }

  @Override
  public void read(JsonRecord record) throws Rejection {
    byte[] bytes = record.bytes();
    if (rescue != null) {
      readAndRescue(bytes, rescue);
      return;
    }
    for (Cell cell : cells) {
      cell.reader.read(bytes, cell.target, cell.column);
    }
    emit();
  }

  private void readAndRescue(byte[] bytes, Rescue into) throws Rejection {
    boolean counts = false;
    try {
      for (Cell cell : cells) {
        try {
          cell.reader.read(bytes, cell.target, cell.column);
        } catch (Rejection misfit) {
          into.takeMisfits(cell.key, bytes);
          cell.reader.read(bytes, cell.target, cell.column);
        }
      }
      Slice rescued = into.value(bytes);
      for (int column : rescuedColumns) {
        ValueReader.Text.set(row, column, rescued);
      }
      emit();
      counts = rescued != null;
    } finally {
      into.endRecord(counts);
    }
  }

  private void emit() throws Rejection {
    for (int column : constantColumns) {
      row.update(column, constants.get(column, fields[column].dataType()));
    }
    check.check(row);
    rows.accept(row);
  }

  @Override
  public void finish(SplitAccount account) {
    if (rescue != null) {
      rescue.finish(account);
    }
  }
}
