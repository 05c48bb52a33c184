package dev.logsieve.reader.scan;

import dev.logsieve.reader.spark.ViewRow;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The row into which a record is decoded. Spark reads it like any other; logsieve's own steps read
 * its cells.
 */
public final class DecodedRow extends ViewRow {
  private static final long serialVersionUID = 1;

  private final transient Cell[] cells;

  public DecodedRow(StructType schema) {
    cells =
        Stream.of(schema.fields()).map(field -> new Cell(field.dataType())).toArray(Cell[]::new);
  }

  /** A row whose cells may belong to other rows too. */
  public DecodedRow(List<Cell> cells) {
    this.cells = cells.toArray(Cell[]::new);
  }

  public Cell cell(int column) {
    return cells[column];
  }

  @Override
  public int numFields() {
    return cells.length;
  }

  @Override
  public @Nullable Object genericGet(int column) {
    return cells[column].get();
  }

  @Override
  public boolean isNullAt(int column) {
    return cells[column].isNull();
  }

  @Override
  public int getInt(int column) {
    return (int) cells[column].bits();
  }

  @Override
  public long getLong(int column) {
    return cells[column].bits();
  }

  @Override
  public double getDouble(int column) {
    return Double.longBitsToDouble(cells[column].bits());
  }

  @Override
  public @Nullable UTF8String getUTF8String(int column) {
    return isNullAt(column) ? null : TextViews.of(cells[column].text());
  }
}
