package dev.logsieve.reader.scan;

import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** One column of a batch: each value as 64 bits, which for text say where its copy lies. */
final class FlatVector extends ColumnVector {

  private final long[] values;
  private final boolean[] nulls;
  private int rows;
  private final TextBuffer text = new TextBuffer();
  private final Slice allText = new Slice();

  FlatVector(DataType type, int rows) {
    super(type);

    this.values = new long[rows];
    this.nulls = new boolean[rows];
  }

  static boolean holds(DataType type) {
    return Cell.kindOf(type) != Cell.Kind.OBJECT;
  }

  void clear() {
    text.clear();
  }

  /** Its first rows are now filled. */
  void finish(int filled) {
    rows = filled;
    text.view(allText);
  }

  /** Returns how many bytes of text that took. */
  int set(int index, Cell cell) {
    nulls[index] = cell.isNull();
    if (cell.kind != Cell.Kind.TEXT || cell.isNull()) {
      values[index] = cell.bits();
      return 0;
    }
    values[index] = (long) text.length() << Integer.SIZE | cell.text().length();
    text.append(cell.text());
    return cell.text().length();
  }

  @Override
  public boolean hasNull() {
    return numNulls() > 0;
  }

  @Override
  public int numNulls() {
    return (int) IntStream.range(0, rows).filter(this::isNullAt).count();
  }

  @Override
  public boolean isNullAt(int row) {
    return nulls[row];
  }

  @Override
  public boolean getBoolean(int row) {
    return values[row] != 0;
  }

  @Override
  public int getInt(int row) {
    return (int) values[row];
  }

  @Override
  public long getLong(int row) {
    return values[row];
  }

  @Override
  public float getFloat(int row) {
    return Float.intBitsToFloat((int) values[row]);
  }

  @Override
  public double getDouble(int row) {
    return Double.longBitsToDouble(values[row]);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    return nulls[row]
        ? null
        : UTF8String.fromBytes(
            allText.bytes(), (int) (values[row] >>> Integer.SIZE), (int) values[row]);
  }

  @Override
  public byte getByte(int row) {
    throw new UnsupportedOperationException();
  }

  @Override
  public short getShort(int row) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Decimal getDecimal(int row, int precision, int scale) {
    throw new UnsupportedOperationException();
  }

  @Override
  public byte[] getBinary(int row) {
    throw new UnsupportedOperationException();
  }

  @Override
  public ColumnarArray getArray(int row) {
    throw new UnsupportedOperationException();
  }

  @Override
  public ColumnarMap getMap(int row) {
    throw new UnsupportedOperationException();
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {}
}
