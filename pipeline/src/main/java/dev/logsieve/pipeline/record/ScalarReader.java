package dev.logsieve.pipeline.record;

import dev.logsieve.pipeline.json.Field;
import dev.logsieve.pipeline.json.JsonText;
import dev.logsieve.pipeline.json.Numbers;
import dev.logsieve.pipeline.json.Rejection;
import dev.logsieve.pipeline.json.Slice;
import dev.logsieve.pipeline.json.TimeFormat;
import dev.logsieve.pipeline.json.Timestamps;
import java.util.Locale;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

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
  @Nullable Object read(byte[] bytes) throws Rejection {
    if (isNull(bytes)) {
      return null;
    }
    try {
      Slice value = text.scalar(bytes, field.start(), field.end());
      return JsonText.isPlaceholder(value) ? null : parse(value);
    } catch (Rejection rejection) {
      throw named(rejection, bytes);
    }
  }

  private @Nullable Object parse(Slice value) throws Rejection {
    // Spark and others write NaN in quotes.
    return switch (kind) {
      case INTEGER -> Numbers.parseInt(value);
      case LONG -> Numbers.parseLong(value);
      case FLOAT -> value.equalsIgnoreCase("nan") ? null : Numbers.parseFloat(value);
      case DOUBLE -> value.equalsIgnoreCase("nan") ? null : Numbers.parseDouble(value);
      case DECIMAL ->
          Decimal.apply(
              Numbers.parseDecimal(value, decimal.precision(), decimal.scale()),
              decimal.precision(),
              decimal.scale());
      case BOOLEAN -> parseBoolean(value);
      case DATE -> times.parseDays(value);
      case TIMESTAMP -> times.parseMicros(value);
    };
  }

  private static boolean parseBoolean(Slice value) throws Rejection {
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw Rejection.wrongType("is not true or false");
    }
    return value.length() == 4;
  }
}
