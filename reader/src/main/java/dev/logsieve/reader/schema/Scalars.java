package dev.logsieve.reader.schema;

import dev.logsieve.reader.json.JsonText;
import dev.logsieve.reader.json.Numbers;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.json.Timestamps;
import dev.logsieve.reader.rows.Rounding;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** What the sampled strings, numbers and booleans of one field had in common. */
final class Scalars {

  private static final int DECIMAL_DIGITS = 38;
  private static final int DOUBLE_DIGITS = 17;

  /**
   * Telling that only its zone keeps a text from being a time is slow, so only so many values are
   * tried.
   */
  private static final int ZONES_TRIED = 50;

  private enum Kind {
    BOOLEAN,
    WHOLE,
    /** Too large for a BIGINT. */
    HUGE_WHOLE,
    FRACTION,
    INFINITY,
    /** "NaN" and "Infinity" in quotes, as Spark writes them. */
    QUOTED_NAN,
    QUOTED_INFINITY,
    /** "0", which is a number or stands for no time. */
    QUOTED_ZERO,
    DATE,
    TIME,
    /** A time whose zone's abbreviation is not known. */
    FOREIGN_TIME,
    /** Text that stands for no time. */
    ZERO_TIME,
    TEXT
  }

  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
  private final TimeFormat format;
  private final Timestamps times;
  private final JsonText text = new JsonText();

  /** Whether its name suggests a time, and every number so far is an epoch or 0. */
  private boolean mayBeEpochs;

  private final int leastDigits;

  private final long latestEpoch;
  private final boolean hasCodeName;
  private final boolean hasNameOfText;
  private boolean hasEpoch;
  private boolean hasQuotedNumber;
  private boolean hasPlaceholder;

  /** Whether no number has more digits than programs print for a DOUBLE. */
  private boolean nearlyFitsDouble = true;

  private boolean fitsDouble = true;
  private long wholeDigits;
  private long fractionDigits;
  private int foreignTimes;

  /** No number after {@code latestEpoch}, in microseconds, is taken for a time. */
  Scalars(FieldName name, TimeFormat format, long latestEpoch) {
    this.mayBeEpochs = name.suggestsTime();
    this.leastDigits = name.leastEpochDigits();
    this.hasNameOfText = !name.suggestsNoText();
    this.hasCodeName = name.suggestsCode();
    this.latestEpoch = format.pattern() == null ? latestEpoch : Long.MAX_VALUE;
    this.format = format;
    this.times = format.parser();
  }

  /** Takes a value that the scanner has checked, and that is not null. */
  void observe(byte[] bytes, int start, int end) {
    byte first = bytes[start];
    if (first == '"') {
      if (!kinds.contains(Kind.TEXT) && foreignTimes < ZONES_TRIED) {
        observeText(bytes, start, end);
      }
    } else if (first == 't' || first == 'f') {
      kinds.add(Kind.BOOLEAN);
    } else if (bytes[end - 1] == 'y') {
      kinds.add(Kind.INFINITY);
    } else {
      observeNumber(new Slice().set(bytes, start, end));
    }
  }

  /** MongoDB's date is a time too. */
  void observeTime() {
    kinds.add(Kind.TIME);
  }

  private void observeText(byte[] bytes, int start, int end) {
    try {
      Slice value = text.scalar(bytes, start, end);
      if (JsonText.isPlaceholder(value)) {
        hasPlaceholder = true;
      } else if (!Numbers.isPlain(value)) {
        kinds.add(kindOf(value));
      } else {
        hasQuotedNumber = true;
        if (value.equalsIgnoreCase("0")) {
          kinds.add(Kind.QUOTED_ZERO);
        } else {
          observeNumber(value);
        }
      }
    } catch (Rejection noTime) {
      boolean isForeign = noTime.fault() == Rejection.Fault.UNKNOWN_ZONE;
      foreignTimes += isForeign ? 1 : 0;
      kinds.add(isForeign ? Kind.FOREIGN_TIME : Kind.TEXT);
    }
  }

  /** Digits such as "0042" are text, unless the user's pattern makes them a time. */
  private Kind kindOf(Slice value) throws Rejection {
    if (value.equalsIgnoreCase("nan") || Numbers.isInfinity(value)) {
      return Numbers.isInfinity(value) ? Kind.QUOTED_INFINITY : Kind.QUOTED_NAN;
    }
    if (Timestamps.isZero(value)) {
      return Kind.ZERO_TIME;
    }
    if (value.length() == 10 && value.hasAt(value.start() + 4, "-") && format.pattern() == null) {
      times.parseDays(value);
      return Kind.DATE;
    }
    times.parseMicros(value);
    return (mayBeEpochs && format.pattern() != null) || !isNumber(value) ? Kind.TIME : Kind.TEXT;
  }

  private static boolean isNumber(Slice value) {
    for (int position = value.start(); position < value.end(); position++) {
      if ("0123456789.eE+".indexOf(value.bytes()[position]) < 0) {
        return false;
      }
    }
    return true;
  }

  private void observeNumber(Slice value) {
    byte[] bytes = value.bytes();
    int first = bytes[value.start()] == '-' ? value.start() + 1 : value.start();
    int point = value.end();
    boolean isShort = value.length() <= 15;
    for (int position = first; isShort && position < value.end(); position++) {
      point = bytes[position] == '.' ? position : point;
      isShort = bytes[position] <= '9';
    }
    if (isShort) {
      kinds.add(point == value.end() ? Kind.WHOLE : Kind.FRACTION);
      wholeDigits = Math.max(wholeDigits, point - first);
      fractionDigits = Math.max(fractionDigits, value.end() - point - 1);
    } else {
      observeLongNumber(value);
    }
    if (mayBeEpochs && !Timestamps.isZero(value)) {
      try {
        mayBeEpochs = times.parseMicros(value) <= latestEpoch && value.length() >= leastDigits;
        hasEpoch = true;
      } catch (Rejection noEpoch) {
        mayBeEpochs = false;
      }
    }
  }

  private void observeLongNumber(Slice value) {
    try {
      String written = value.toString();
      BigDecimal number =
          written.length() < 100 ? new BigDecimal(written) : Numbers.parseExact(value);
      boolean isWhole = StringUtils.containsNone(written, ".eE");
      int bits = number.unscaledValue().bitLength();
      kinds.add(!isWhole ? Kind.FRACTION : bits < Long.SIZE ? Kind.WHOLE : Kind.HUGE_WHOLE);
      long digits = (long) number.precision() - number.scale();
      wholeDigits = Math.max(wholeDigits, digits);
      fractionDigits = Math.max(fractionDigits, number.scale());
      double parsed = Numbers.parseDouble(value);
      if (Rounding.changes(value, parsed)) {
        fitsDouble = false;
        nearlyFitsDouble &=
            Math.abs(parsed) >= Double.MIN_NORMAL && number.precision() <= DOUBLE_DIGITS;
      }
    } catch (Rejection | NumberFormatException tooLong) {
      kinds.add(Kind.TEXT);
    }
  }

  void absorb(Scalars other) {
    kinds.addAll(other.kinds);
    mayBeEpochs &= other.mayBeEpochs;
    hasEpoch |= other.hasEpoch;
    fitsDouble &= other.fitsDouble;
    nearlyFitsDouble &= other.nearlyFitsDouble;
    hasQuotedNumber |= other.hasQuotedNumber;
    hasPlaceholder |= other.hasPlaceholder;
    wholeDigits = Math.max(wholeDigits, other.wholeDigits);
    fractionDigits = Math.max(fractionDigits, other.fractionDigits);
  }

  boolean isEmpty() {
    return kinds.isEmpty();
  }

  /** Whether anything says what its type is. A "-" does not, if the name is that of a number. */
  boolean hasValue() {
    return (hasPlaceholder && hasNameOfText) || !isEmpty();
  }

  /** STRING does not take Infinity. */
  boolean fitsText() {
    return !kinds.contains(Kind.INFINITY);
  }

  boolean isForeignTime() {
    return kinds.contains(Kind.FOREIGN_TIME) && onlyTimesOr(Kind.FOREIGN_TIME);
  }

  /** The narrowest type that takes every value, or STRING. */
  DataType type() {
    if (kinds.contains(Kind.DATE) && !kinds.contains(Kind.TIME) && onlyTimesOr()) {
      return DataTypes.DateType;
    }
    if ((hasEpoch || kinds.contains(Kind.TIME))
        && (onlyTimesOr() || (mayBeEpochs && onlyTimesOr(Kind.WHOLE, Kind.FRACTION)))) {
      return DataTypes.TimestampType;
    }
    if (only(Kind.BOOLEAN)) {
      return DataTypes.BooleanType;
    }
    return (hasQuotedNumber && hasCodeName) || only(Kind.QUOTED_NAN, Kind.QUOTED_INFINITY)
        ? DataTypes.StringType
        : numberType();
  }

  private DataType numberType() {
    if (only(Kind.WHOLE, Kind.QUOTED_ZERO)) {
      return DataTypes.LongType;
    }
    boolean areDoubles =
        only(
            Kind.WHOLE,
            Kind.QUOTED_ZERO,
            Kind.FRACTION,
            Kind.INFINITY,
            Kind.QUOTED_NAN,
            Kind.QUOTED_INFINITY);
    // So fine a DECIMAL would leave no room for a sum or a product.
    boolean isDouble =
        areDoubles && (fitsDouble || (nearlyFitsDouble && fractionDigits > DOUBLE_DIGITS));
    if (!isDouble
        && only(Kind.WHOLE, Kind.QUOTED_ZERO, Kind.HUGE_WHOLE, Kind.FRACTION, Kind.QUOTED_NAN)
        && wholeDigits + fractionDigits <= DECIMAL_DIGITS) {
      return DataTypes.createDecimalType(DECIMAL_DIGITS, (int) fractionDigits);
    }
    return areDoubles && (fitsDouble || nearlyFitsDouble)
        ? DataTypes.DoubleType
        : DataTypes.StringType;
  }

  private boolean onlyTimesOr(Kind... others) {
    return only(ArrayUtils.addAll(others, Kind.DATE, Kind.TIME, Kind.ZERO_TIME, Kind.QUOTED_ZERO));
  }

  private boolean only(Kind... allowed) {
    return !kinds.isEmpty() && List.of(allowed).containsAll(kinds);
  }
}
