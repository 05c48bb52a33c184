package dev.logsieve.reader.rows;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.JsonText;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.MongoDates;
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
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers, booleans, dates and times, quoted or not. It parses a value once, however many
 * jobs or terms read it.
 */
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

  private final MongoDates mongo = new MongoDates();
  private final boolean isInMongoDate;
  private final LineScanner scanner;

  // The value that was parsed at this version of the scanner.
  private long version = -1;
  private boolean isNull;
  private long whole;
  private double floating;
  private @Nullable Decimal exact;

  ScalarReader(Field field, DataType type, LineScanner scanner, TimeFormat format) {
    super(field, type);
    this.scanner = scanner;
    this.decimal = type instanceof DecimalType declared ? declared : DataTypes.createDecimalType();
    this.kind =
        type instanceof DecimalType
            ? Kind.DECIMAL
            : Kind.valueOf(type.typeName().toUpperCase(Locale.ROOT));
    this.times = format.parser();
    this.isInMongoDate = MongoDates.isInsideOne(field);
  }

  @Override
  public void read(byte[] bytes, InternalRow row, int column) throws Rejection {
    if (version != scanner.version()) {
      isNull = false;
      if (!field.isPresent() || !parseUsual(bytes)) {
        parse(bytes);
      }
      version = scanner.version();
    }
    if (isNull) {
      row.setNullAt(column);
    } else if (kind == Kind.LONG || kind == Kind.TIMESTAMP) {
      row.setLong(column, whole);
    } else if (kind == Kind.INTEGER || kind == Kind.DATE) {
      row.setInt(column, (int) whole);
    } else if (kind == Kind.DOUBLE) {
      row.setDouble(column, floating);
    } else if (kind == Kind.FLOAT) {
      row.setFloat(column, (float) floating);
    } else if (kind == Kind.BOOLEAN) {
      row.setBoolean(column, whole != 0);
    } else {
      row.update(column, exact);
    }
  }

  /**
   * A quick way for numbers that fit one word, and for times in their most common form. Returns
   * false for any other value.
   */
  private boolean parseUsual(byte[] bytes) {
    if (kind == Kind.TIMESTAMP) {
      whole = times.usualMicros(bytes, field);
      return whole != Timestamps.UNUSUAL;
    }
    if (kind == Kind.DOUBLE) {
      floating = Numbers.shortDouble(bytes, field.start(), field.end());
      return floating >= 0;
    }
    if (kind != Kind.INTEGER && kind != Kind.LONG) {
      return false;
    }
    whole = Numbers.shortWhole(bytes, field.start(), field.end());
    return whole >= 0;
  }

  private void parse(byte[] bytes) throws Rejection {
    try {
      Slice value = isNull(bytes) ? null : text.scalar(bytes, field);
      isNull = value == null || JsonText.isPlaceholder(value) || isOtherNull(value);
      if (value == null || isNull) {
        return;
      }
      if (kind == Kind.TIMESTAMP && isInMongoDate) {
        whole = mongo.parseInner(bytes, field.start(), field.end());
      } else if (kind == Kind.TIMESTAMP && bytes[field.start()] == '{') {
        whole = mongo.parseObject(bytes, field.start());
      } else {
        parse(value);
      }
    } catch (Rejection rejection) {
      throw named(rejection, bytes);
    } catch (TimeFormat.MissingZone missing) {
      throw UserException.usage(
          "A time in " + field.label() + " has no zone, and the session's time zone is not UTC.",
          "Set the option timeZone to the zone of such times. Spark's own JSON reader would take"
              + " the session's.");
    }
  }

  /** Spark, among others, writes NaN in quotes. */
  private boolean isOtherNull(Slice value) {
    return switch (kind) {
      case DOUBLE, FLOAT -> value.equalsIgnoreCase("nan");
      case DATE, TIMESTAMP -> !isInMongoDate && Timestamps.isZero(value);
      default -> false;
    };
  }

  private void parse(Slice value) throws Rejection {
    switch (kind) {
      case INTEGER -> whole = Numbers.parseInt(value);
      case LONG -> whole = Numbers.parseLong(value);
      case FLOAT -> floating = Numbers.parseFloat(value);
      case DOUBLE -> {
        floating = Numbers.parseDouble(value);
        if (Numbers.isRoundedAsDouble(value)) {
          scanner.noteRounded(field);
        }
      }
      case DECIMAL -> {
        BigDecimal digits = Numbers.parseDecimal(value, decimal.precision(), decimal.scale());
        exact = Decimal.apply(digits, decimal.precision(), decimal.scale());
      }
      case BOOLEAN -> whole = parseBoolean(value) ? 1 : 0;
      case DATE -> whole = times.parseDays(value);
      case TIMESTAMP -> whole = times.parseMicros(value);
    }
  }

  private static boolean parseBoolean(Slice value) throws Rejection {
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw Rejection.wrongType("is not true or false");
    }
    return value.length() == 4;
  }
}
