package dev.logsieve.reader.spark;

import java.io.Serializable;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * One of Spark's own functions of a TIMESTAMP, whose value is the same throughout each minute of
 * the zone's clock.
 *
 * @param unit what to truncate to, as date_trunc takes it
 */
public record TimeFunction(Kind kind, String unit, ZoneId zone) implements Serializable {
  private static final String PREFIX = "logsieve.time:";
  private static final Set<String> UNITS =
      Set.of(
          "MINUTE", "HOUR", "DAY", "DD", "WEEK", "MONTH", "MON", "MM", "QUARTER", "YEAR", "YYYY",
          "YY");

  /** The functions. */
  public enum Kind {
    DATE_TRUNC,
    TO_DATE,
    HOUR,
    MINUTE
  }

  /** Empty for a unit that is unknown, or shorter than a minute. */
  static Optional<TimeFunction> dateTrunc(String unit, ZoneId zone) {
    return Optional.of(unit.toUpperCase(Locale.ROOT))
        .filter(UNITS::contains)
        .map(known -> new TimeFunction(Kind.DATE_TRUNC, known, zone));
  }

  /** The function whose {@link ForSpark#canonicalName} this is. */
  public static Optional<TimeFunction> named(String canonicalName) {
    String[] parts = canonicalName.split(":", 4);
    return canonicalName.startsWith(PREFIX)
        ? Optional.of(new TimeFunction(Kind.valueOf(parts[1]), parts[2], ZoneId.of(parts[3])))
        : Optional.empty();
  }

  public DataType type() {
    return switch (kind) {
      case DATE_TRUNC -> DataTypes.TimestampType;
      case TO_DATE -> DataTypes.DateType;
      case HOUR, MINUTE -> DataTypes.IntegerType;
    };
  }

  public long apply(long micros) {
    return switch (kind) {
      case DATE_TRUNC ->
          DateTimeUtils.truncTimestamp(
              micros, DateTimeUtils.parseTruncLevel(UTF8String.fromString(unit)), zone);
      case TO_DATE -> DateTimeUtils.microsToDays(micros, zone);
      case HOUR -> DateTimeUtils.getHours(micros, zone);
      case MINUTE -> DateTimeUtils.getMinutes(micros, zone);
    };
  }

  /**
   * The function as one of a catalog's, whose name has the zone. Spark offers such a function to a
   * data source, and calls it if the source declines.
   */
  record ForSpark(TimeFunction function) implements ScalarFunction<Number> {
    private static final ThreadLocal<Map<TimeFunction, MinuteCache>> CACHES =
        ThreadLocal.withInitial(HashMap::new);

    @Override
    public String name() {
      return function.kind.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String canonicalName() {
      return PREFIX + function.kind + ":" + function.unit + ":" + function.zone.getId();
    }

    @Override
    public DataType[] inputTypes() {
      return new DataType[] {DataTypes.TimestampType};
    }

    @Override
    public DataType resultType() {
      return function.type();
    }

    @Override
    public @Nullable Number produceResult(InternalRow arguments) {
      if (arguments.isNullAt(0)) {
        return null;
      }
      long value =
          CACHES.get().computeIfAbsent(function, MinuteCache::new).apply(arguments.getLong(0));
      return function.kind == Kind.DATE_TRUNC ? (Number) value : (Number) (int) value;
    }
  }
}
