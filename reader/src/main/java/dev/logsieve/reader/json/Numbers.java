package dev.logsieve.reader.json;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** Parses numbers from bytes. Short, plain ones need no String; the rest go through the JDK. */
public final class Numbers {
  /** What {@link #plainDecimal} returns for text that it leaves to the slow path. */
  static final long NOT_PLAIN = Long.MIN_VALUE;

  private static final int MAX_LENGTH = 1100;
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");
  private static final Pattern WITH_EXPONENT =
      Pattern.compile("-?\\d++(?:\\.\\d++[eE][+-]?|[eE][+-])\\d++");
  private static final long[] POWERS = LongStream.iterate(1, n -> n * 10).limit(19).toArray();

  private Numbers() {}

  public static long parseLong(Slice text) throws Rejection {
    long plain = plainDecimal(text, 0);
    if (plain != NOT_PLAIN) {
      return plain;
    }
    BigInteger whole = parseDecimal(text, 19, 0).unscaledValue();
    if (whole.bitLength() > 63) {
      throw outOfRange();
    }
    return whole.longValue();
  }

  public static int parseInt(Slice text) throws Rejection {
    long value = parseLong(text);
    if (value != (int) value) {
      throw outOfRange();
    }
    return (int) value;
  }

  /** The number at exactly {@code scale}, if it fits with no digit lost. */
  public static BigDecimal parseDecimal(Slice text, int precision, int scale) throws Rejection {
    long plain = plainDecimal(text, scale);
    BigDecimal value = plain == NOT_PLAIN ? parseExact(text) : BigDecimal.valueOf(plain, scale);
    if (value.signum() == 0) {
      return BigDecimal.valueOf(0, scale);
    }
    if ((long) value.precision() - value.scale() > precision - scale) {
      throw outOfRange();
    }
    if (value.scale() > scale && value.stripTrailingZeros().scale() > scale) {
      throw Rejection.wrongType("has a fraction that would be cut");
    }
    return value.setScale(scale, RoundingMode.UNNECESSARY);
  }

  /** The number, digit for digit. */
  public static BigDecimal parseExact(Slice text) throws Rejection {
    String number = checked(text);
    try {
      return new BigDecimal(number);
    } catch (NumberFormatException exponentTooLarge) {
      throw outOfRange();
    }
  }

  public static double parseDouble(Slice text) throws Rejection {
    // Both operands are exact, so the one division rounds correctly.
    int scale = fractionLength(text);
    long digits = plainDecimal(text, scale);
    if (digits != NOT_PLAIN && digits != 0 && Math.abs(digits) < 1L << 53) {
      return (double) digits / POWERS[scale];
    }
    if (digits == 0) {
      return text.bytes()[text.start()] == '-' ? -0.0 : 0.0;
    }
    return isInfinity(text) ? infinity(text) : finite(Double.parseDouble(checked(text)));
  }

  /**
   * Whether a text is spelt as programs write a number, and not as a code: 0150, +4712 and 12e45
   * are not. It has no leading zero or plus, and an exponent only after a fraction or with a sign.
   */
  public static boolean isPlain(Slice text) {
    byte[] bytes = text.bytes();
    int first = !text.isEmpty() && bytes[text.start()] == '-' ? text.start() + 1 : text.start();
    int position = skipDigits(text, first);
    if (position == first || (bytes[first] == '0' && position > first + 1)) {
      return false;
    }
    if (position + 1 < text.end() && bytes[position] == '.') {
      position = skipDigits(text, position + 1);
    }
    return position == text.end()
        || ((bytes[position] | 0x20) == 'e' && WITH_EXPONENT.matcher(text.toString()).matches());
  }

  private static int skipDigits(Slice text, int start) {
    int position = start;
    while (position < text.end()
        && text.bytes()[position] >= '0'
        && text.bytes()[position] <= '9') {
      position++;
    }
    return position;
  }

  public static float parseFloat(Slice text) throws Rejection {
    int scale = fractionLength(text);
    long digits = plainDecimal(text, scale);
    if (digits != NOT_PLAIN && digits != 0 && Math.abs(digits) < 1 << 24 && scale <= 10) {
      return (float) digits / (float) POWERS[scale];
    }
    return (float) (isInfinity(text) ? infinity(text) : finite(Float.parseFloat(checked(text))));
  }

  /**
   * The value of up to eight digits in a line that is being scanned, or -1 if it is anything else.
   */
  public static long shortWhole(byte[] bytes, int start, int end) {
    return end - start <= 8 ? eightDigits(Bytes.word(bytes, start), end - start) : -1;
  }

  /** As {@link #shortWhole}, but a decimal point may be among the digits. */
  public static double shortDouble(byte[] bytes, int start, int end) {
    long word = Bytes.word(bytes, start);
    int point = Bytes.leadingDigits(word);
    int digits = end - start - 1;
    if (point >= digits || digits > 7 || bytes[start + point] != '.') {
      return (double) shortWhole(bytes, start, end);
    }
    long beforePoint = (1L << (8 * point)) - 1;
    long whole = eightDigits((word & beforePoint) | ((word >>> 8) & ~beforePoint), digits);
    return whole < 0 ? -1 : (double) whole / POWERS[digits - point];
  }

  /** The value times 10^scale, if that is a whole number of up to 18 plainly written digits. */
  static long plainDecimal(Slice text, int scale) {
    byte[] bytes = text.bytes();
    int end = text.end();
    int first = !text.isEmpty() && bytes[text.start()] == '-' ? text.start() + 1 : text.start();
    if (scale == 0 && end - first <= 8 && end > first && first + 8 <= bytes.length) {
      long whole = eightDigits(Bytes.word(bytes, first), end - first);
      if (whole >= 0) {
        return first == text.start() ? whole : -whole;
      }
    }
    int point = end;
    long value = 0;
    for (int position = first; position < end; position++) {
      int digit = bytes[position] - '0';
      if (digit >= 0 && digit <= 9) {
        value = value * 10 + digit;
      } else if (bytes[position] == '.' && point == end) {
        point = position;
      } else {
        return NOT_PLAIN;
      }
    }
    int fraction = point == end ? 0 : end - point - 1;
    if (point == first || fraction > scale || point - first + scale > 18) {
      return NOT_PLAIN;
    }
    value *= POWERS[scale - fraction];
    return first == text.start() ? value : -value;
  }

  /**
   * The value of a word's first {@code count} bytes, or -1 unless all are digits. It has no loop,
   * whose end the processor would guess wrong whenever numbers differ in length.
   */
  static long eightDigits(long word, int count) {
    long digits = (word ^ (Bytes.ONES * '0')) << (64 - 8 * count);
    if ((((digits + Bytes.ONES * 0x76) | digits) & Bytes.HIGH_BITS) != 0) {
      return -1;
    }
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00ff00ff00ff00ffL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000ffff0000ffffL;
    return (fours * 10_000 + (fours >>> 32)) & 0xffffffffL;
  }

  private static int fractionLength(Slice text) {
    int point = text.end() - 1;
    while (point > text.start() && text.bytes()[point] != '.') {
      point--;
    }
    return point > text.start() ? text.end() - 1 - point : 0;
  }

  public static boolean isInfinity(Slice text) {
    return text.equalsIgnoreCase("infinity") || text.equalsIgnoreCase("-infinity");
  }

  private static double infinity(Slice text) {
    return text.bytes()[text.start()] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
  }

  private static double finite(double value) throws Rejection {
    if (Double.isInfinite(value)) {
      throw outOfRange();
    }
    return value;
  }

  private static String checked(Slice text) throws Rejection {
    if (text.length() > MAX_LENGTH) {
      throw Rejection.wrongType("is too long for a number");
    }
    String number = text.toString();
    if (!NUMBER.matcher(number).matches()) {
      throw Rejection.wrongType("is not a number");
    }
    return number;
  }

  private static Rejection outOfRange() {
    return Rejection.wrongType("is out of range");
  }
}
