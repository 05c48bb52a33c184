package dev.logsieve.reader.scan;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.spark.SparkInternals;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** One column of a batch: each value as 64 bits, which for text say where its copy lies. */
final class FlatVector extends ColumnVector {
  private enum Kind {
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    TEXT
  }

  private static final Map<DataType, Kind> KINDS =
      Map.of(
          DataTypes.BooleanType,
          Kind.BOOLEAN,
          DataTypes.IntegerType,
          Kind.INT,
          DataTypes.DateType,
          Kind.INT,
          DataTypes.LongType,
          Kind.LONG,
          DataTypes.TimestampType,
          Kind.LONG,
          DataTypes.FloatType,
          Kind.FLOAT,
          DataTypes.DoubleType,
          Kind.DOUBLE,
          DataTypes.StringType,
          Kind.TEXT);

  private final Kind kind;
  private final long[] values;
  private final boolean[] nulls;
  private int rows;
  private byte[] text = new byte[0];
  private int textLength;

  FlatVector(DataType type, int rows) {
    super(type);
    this.kind = requireNonNull(KINDS.get(type));
    this.values = new long[rows];
    this.nulls = new boolean[rows];
  }

  static boolean holds(DataType type) {
    return KINDS.containsKey(type);
  }

  void clear() {
    textLength = 0;
  }

  /** Its first rows are now filled. */
  void finish(int filled) {
    rows = filled;
  }

  void setBits(int index, long bits) {
    nulls[index] = false;
    values[index] = bits;
  }

  /** Takes a value in Spark's internal form. */
  void set(int index, @Nullable Object value) {
    if (value == null) {
      nulls[index] = true;
      return;
    }
    setBits(
        index,
        switch (kind) {
          case BOOLEAN -> (Boolean) value ? 1 : 0;
          case INT, LONG -> ((Number) value).longValue();
          case FLOAT -> Float.floatToRawIntBits((Float) value);
          case DOUBLE -> Double.doubleToRawLongBits((Double) value);
          case TEXT -> append((UTF8String) value);
        });
  }

  private long append(UTF8String value) {
    int start = textLength;
    textLength += value.numBytes();
    if (textLength > text.length) {
      text = Arrays.copyOf(text, Math.max(textLength, text.length + text.length / 2));
    }
    SparkInternals.copy(value, text, start);
    return (long) start << Integer.SIZE | value.numBytes();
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
        : UTF8String.fromBytes(text, (int) (values[row] >>> Integer.SIZE), (int) values[row]);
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
