package dev.logsieve.reader.scan;

import dev.logsieve.reader.json.Slice;
import java.util.Arrays;
import java.util.Map;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * One value of the current record. It is overwritten by the next, so that reading a value makes no
 * object.
 */
public final class Cell {
  /** Which field holds the value. */
  public enum Kind {
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    TEXT,
    OBJECT;

    /**
     * Spark SQL's order for the bits of two numbers. The two zeros are equal, and NaN is the
     * greatest.
     */
    public int compare(long left, long right) {
      return this == DOUBLE
          ? Double.compare(
              Double.longBitsToDouble(left) + 0.0, Double.longBitsToDouble(right) + 0.0)
          : Long.compare(left, right);
    }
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

  public final Kind kind;
  private boolean isNull = true;
  private long bits;
  private Slice text = new Slice();
  private @Nullable Object object;

  public Cell(DataType type) {
    this.kind = kindOf(type);
  }

  public static Kind kindOf(DataType type) {
    return KINDS.getOrDefault(type, Kind.OBJECT);
  }

  public boolean isNull() {
    return isNull;
  }

  /** A whole number, 0 or 1 for a boolean, or the bits of a floating-point number. */
  public long bits() {
    return bits;
  }

  public Slice text() {
    return text;
  }

  public boolean isTrue() {
    return !isNull && bits != 0;
  }

  public boolean isFalse() {
    return !isNull && bits == 0;
  }

  public void setNull() {
    isNull = true;
  }

  public void setBits(long value) {
    isNull = false;
    bits = value;
  }

  public void setFloat(float value) {
    setBits(Float.floatToRawIntBits(value));
  }

  public void setDouble(double value) {
    setBits(Double.doubleToRawLongBits(value));
  }

  public void setBoolean(boolean value) {
    setBits(value ? 1 : 0);
  }

  /** The cell keeps the slice itself, and so follows it if it is moved. */
  public void setText(@Nullable Slice value) {
    isNull = value == null;
    // Storing a reference costs a write barrier, and it is nearly always the same slice.
    if (value != null && value != text) {
      text = value;
    }
  }

  public void copy(Cell other) {
    isNull = other.isNull;
    bits = other.bits;
    if (other.kind == Kind.TEXT) {
      text = other.text;
    } else if (other.kind == Kind.OBJECT) {
      object = other.object;
    }
  }

  /** Takes a value in Spark's internal form. */
  public void set(@Nullable Object value) {
    if (value == null) {
      setNull();
      return;
    }
    switch (kind) {
      case BOOLEAN -> setBoolean((Boolean) value);
      case INT, LONG -> setBits(((Number) value).longValue());
      case FLOAT -> setFloat((Float) value);
      case DOUBLE -> setDouble((Double) value);
      case TEXT -> setText(TextViews.slice((UTF8String) value));
      case OBJECT -> {
        isNull = false;
        if (object != value) {
          object = value;
        }
      }
    }
  }

  /** The value in Spark's internal form. */
  public @Nullable Object get() {
    return isNull
        ? null
        : switch (kind) {
          case BOOLEAN -> bits != 0;
          case INT -> (int) bits;
          case LONG -> bits;
          case FLOAT -> Float.intBitsToFloat((int) bits);
          case DOUBLE -> Double.longBitsToDouble(bits);
          case TEXT -> TextViews.of(text);
          case OBJECT -> object;
        };
  }

  /**
   * Spark SQL's order, for two cells of one type that are not null. The type is no FLOAT, and not
   * nested.
   */
  public int compare(Cell other) {
    if (kind == Kind.TEXT) {
      return Arrays.compareUnsigned(
          text.bytes(),
          text.start(),
          text.end(),
          other.text.bytes(),
          other.text.start(),
          other.text.end());
    }
    return object instanceof Decimal own
        ? own.compare((Decimal) other.object)
        : kind.compare(bits, other.bits);
  }
}
