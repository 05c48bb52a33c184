package dev.logsieve.pipeline.expression;

import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.json.Numbers;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.json.Timestamps;
import dev.logsieve.reader.pushdown.Comparison;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/** Gives the value in a condition the type of its term, so that no strategy has to coerce it. */
final class Literals {
  private Literals() {}

  static Object parse(String text, Term term, Comparison operator, ZoneId zone) {
    DataType type = term.type();
    if (type.equals(DataTypes.StringType)) {
      return text;
    }
    Slice value = Slice.of(text).trim();
    Timestamps times = new TimeFormat(zone, null).parser();
    try {
      if (type instanceof DecimalType decimal) {
        return Numbers.parseDecimal(rounded(value, decimal.scale(), operator), 38, decimal.scale());
      }
      // Adding zero turns -0.0 into 0.0, as the scan does for an aggregate.
      return switch (type.typeName()) {
        case "integer", "long" -> Numbers.parseLong(rounded(value, 0, operator));
        case "float" -> Numbers.parseFloat(value) + 0.0f;
        case "double" -> Numbers.parseDouble(value) + 0.0;
        case "date" -> LocalDate.ofEpochDay(times.parseDays(value));
        case "timestamp" -> Instant.EPOCH.plus(times.parseMicros(value), ChronoUnit.MICROS);
        default -> Values.isOn(text);
      };
    } catch (Rejection rejection) {
      throw new IllegalArgumentException(
          term + " is " + type.sql() + ", and '" + text + "' " + rejection.detail(), rejection);
    }
  }

  /** Among whole numbers, "> 20.5" is "> 20" and ">= 20.5" is ">= 21". */
  private static Slice rounded(Slice value, int scale, Comparison operator) throws Rejection {
    BigDecimal number = Numbers.parseExact(value);
    if (number.scale() <= scale || number.scale() > 100) {
      return value;
    }
    return switch (operator) {
      case EQUAL, NOT_EQUAL -> value;
      case GREATER, AT_MOST -> Slice.of(number.setScale(scale, RoundingMode.FLOOR).toString());
      case AT_LEAST, LESS -> Slice.of(number.setScale(scale, RoundingMode.CEILING).toString());
    };
  }
}
