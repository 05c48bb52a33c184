package dev.logsieve.reader.rows;

import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.JsonText;
import dev.logsieve.reader.json.Numbers;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.json.Timestamps;
import java.math.BigDecimal;
import java.util.Locale;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/** Reads numbers, booleans, dates and times, quoted or not. */
final class ScalarReader extends ValueReader {
  private enum Kind {
    INTEGER,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    BOOLEAN,
    DATE,
    TIMESTAMP
  }

  private final Kind kind;
  private final DecimalType decimal;
  private final Timestamps times;

  ScalarReader(Field field, DataType type, TimeFormat format) {
    super(field, type);
    this.decimal = type instanceof DecimalType exact ? exact : DataTypes.createDecimalType();
    this.kind =
        type instanceof DecimalType
            ? Kind.DECIMAL
            : Kind.valueOf(type.typeName().toUpperCase(Locale.ROOT));
    this.times = format.parser();
  }

  @Override
  public void read(byte[] bytes, InternalRow row, int column) throws Rejection {
    try {
      Slice value = isNull(bytes) ? null : text.scalar(bytes, field.start(), field.end());
      if (value == null || JsonText.isPlaceholder(value) || isQuotedNan(value)) {
        row.setNullAt(column);
      } else {
        parse(value, row, column);
      }
    } catch (Rejection rejection) {
      throw named(rejection, bytes);
    }
  }

  /** That is how Spark, among others, writes it. */
  private boolean isQuotedNan(Slice value) {
    return (kind == Kind.DOUBLE || kind == Kind.FLOAT) && value.equalsIgnoreCase("nan");
  }

  private void parse(Slice value, InternalRow row, int column) throws Rejection {
    switch (kind) {
      case INTEGER -> row.setInt(column, Numbers.parseInt(value));
      case LONG -> row.setLong(column, Numbers.parseLong(value));
      case FLOAT -> row.setFloat(column, Numbers.parseFloat(value));
      case DOUBLE -> row.setDouble(column, Numbers.parseDouble(value));
      case DECIMAL -> {
        BigDecimal exact = Numbers.parseDecimal(value, decimal.precision(), decimal.scale());
        row.update(column, Decimal.apply(exact, decimal.precision(), decimal.scale()));
      }
      case BOOLEAN -> row.setBoolean(column, parseBoolean(value));
      case DATE -> row.setInt(column, times.parseDays(value));
      case TIMESTAMP -> row.setLong(column, times.parseMicros(value));
    }
  }

  private static boolean parseBoolean(Slice value) throws Rejection {
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw Rejection.wrongType("is not true or false");
    }
    return value.length() == 4;
  }
}
