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
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.scan.Cell;
import java.math.BigDecimal;
import java.util.Locale;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers, booleans, dates and times, quoted or not, in all their forms. It parses a value
 * once, however many jobs or terms read it.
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

  final Timestamps times;

  /** For the time that Docker or CRI writes, which does not follow the application's pattern. */
  private final @Nullable Timestamps runtimeTimes;

  private final Kind kind;
  private final DecimalType decimal;
  private final MongoDates mongo = new MongoDates();
  private final boolean isInMongoDate;
  private final boolean takesOnlyPlainNumbers;
  private final LineScanner scanner;

  private final Cell parsed;

  /** The scanner's version at which {@link #parsed} was filled. */
  private long version = -1;

  ScalarReader(Field field, DataType type, LineScanner scanner, ValueFormat format) {
    super(field, type);
    this.scanner = scanner;
    this.parsed = new Cell(type);
    this.decimal = type instanceof DecimalType declared ? declared : DataTypes.createDecimalType();
    this.kind =
        type instanceof DecimalType
            ? Kind.DECIMAL
            : Kind.valueOf(type.typeName().toUpperCase(Locale.ROOT));
    this.times = format.times().parser();
    this.runtimeTimes =
        format.times().pattern() != null && field.path().equals(RecordFormat.ENVELOPE + ".time")
            ? format.times().withoutPattern().parser()
            : null;
    this.takesOnlyPlainNumbers = format.isGuessed() && type instanceof NumericType;
    this.isInMongoDate = MongoDates.isInsideOne(field);
  }

  @Override
  public void read(byte[] bytes, Cell target) throws Rejection {
    if (version != scanner.version()) {
      parse(bytes);
      version = scanner.version();
    }
    target.copy(parsed);
  }

  private void parse(byte[] bytes) throws Rejection {
    try {
      Slice value = isNull(bytes) ? null : text.scalar(bytes, field);
      if (value == null || JsonText.isPlaceholder(value) || isOtherNull(value)) {
        parsed.setNull();
      } else if (kind == Kind.TIMESTAMP && runtimeTimes != null && Timestamps.isIso(value)) {
        parsed.setBits(runtimeTimes.parseMicros(value));
      } else if (kind == Kind.TIMESTAMP && isInMongoDate) {
        parsed.setBits(mongo.parseInner(bytes, field.start(), field.end()));
      } else if (kind == Kind.TIMESTAMP && bytes[field.start()] == '{') {
        parsed.setBits(mongo.parseObject(bytes, field.start()));
      } else {
        parse(value);
        if (takesOnlyPlainNumbers
            && bytes[field.start()] == '"'
            && !Numbers.isPlain(value)
            && !Numbers.isInfinity(value)) {
          throw Rejection.wrongType("may be a code, which a number would change");
        }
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
      case DOUBLE, FLOAT, DECIMAL -> value.equalsIgnoreCase("nan");
      case DATE, TIMESTAMP -> !isInMongoDate && Timestamps.isZero(value);
      default -> false;
    };
  }

  private void parse(Slice value) throws Rejection {
    switch (kind) {
      case INTEGER -> parsed.setBits(Numbers.parseInt(value));
      case LONG -> parsed.setBits(Numbers.parseLong(value));
      case FLOAT -> parsed.setFloat(Numbers.parseFloat(value));
      case DOUBLE -> {
        double number = Numbers.parseDouble(value);
        parsed.setDouble(number);
        if (scanner.hasRescuers() && Rounding.changes(value, number)) {
          scanner.noteRounded(field);
        }
      }
      case DECIMAL -> {
        BigDecimal digits = Numbers.parseDecimal(value, decimal.precision(), decimal.scale());
        parsed.set(Decimal.apply(digits, decimal.precision(), decimal.scale()));
      }
      case BOOLEAN -> parsed.setBoolean(parseBoolean(value));
      case DATE -> parsed.setBits(times.parseDays(value));
      case TIMESTAMP -> parsed.setBits(times.parseMicros(value));
    }
  }

  private static boolean parseBoolean(Slice value) throws Rejection {
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw Rejection.wrongType("is not true or false");
    }
    return value.length() == 4;
  }
}
