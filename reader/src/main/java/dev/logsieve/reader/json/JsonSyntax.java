package dev.logsieve.reader.json;

import static dev.logsieve.reader.json.Bytes.HIGH_BITS;
import static dev.logsieve.reader.json.Bytes.ONES;

import java.util.stream.IntStream;

/**
 * Steps over JSON values and checks their syntax: RFC 8259, plus Python's NaN and Infinity.
 *
 * <p>Each method returns the position after what it stepped over. A negative result is a failure:
 * {@link #TOO_DEEP}, or the complement of the offending position. No method is told where the data
 * ends, because a line feed is valid nowhere and so stops them all.
 */
public final class JsonSyntax {
  static final int MAX_DEPTH = 500;
  public static final int TOO_DEEP = Integer.MIN_VALUE;

  private static final long TRUE = 0x65757274L;
  private static final long NULL = 0x6c6c756eL;
  private static final long FALSE = 0x65736c6166L;
  private static final long NAN = 0x4e614eL;
  private static final long INFINITY = 0x7974696e69666e49L;

  private static final int[] HEX_DIGITS =
      IntStream.range(0, 256).map(value -> Character.digit(value, 16)).toArray();

  private JsonSyntax() {}

  public static int skipSpace(byte[] bytes, int start) {
    int position = start;
    byte next = bytes[position];
    while (next <= ' ' && (next == ' ' || next == '\t' || next == '\r')) {
      next = bytes[++position];
    }
    return position;
  }

  /** Steps over the value at {@code position}, which has {@code depth} containers around it. */
  public static int skipValue(byte[] bytes, int position, int depth) {
    byte first = bytes[position];
    if (first == '"') {
      return skipString(bytes, position);
    }
    if (first <= '9') {
      return skipNumber(bytes, position);
    }
    if (first == '{' || first == '[') {
      return skipContainer(bytes, position, depth + 1);
    }
    return skipWord(bytes, position);
  }

  public static int skipString(byte[] bytes, int quote) {
    return skipRestOfString(bytes, quote + 1);
  }

  /**
   * Steps over ASCII inside a string, up to a quote, a backslash or any other byte. It cannot fail.
   */
  static int skipPlain(byte[] bytes, int start) {
    for (int position = start; ; position += 8) {
      long word = Bytes.word(bytes, position);
      long found = (endsOfPlainText(word, '\\') | word) & HIGH_BITS;
      if (found != 0) {
        return position + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
  }

  static int skipRestOfString(byte[] bytes, int start) {
    int position = start;
    while (true) {
      position = nextSpecial(bytes, position);
      if (bytes[position] == '"') {
        return position + 1;
      }
      position = skipEscape(bytes, position);
      if (position < 0) {
        return position;
      }
    }
  }

  /** The position of the next quote, backslash or control character. */
  static int nextSpecial(byte[] bytes, int start) {
    for (int position = start; ; position += 8) {
      long found = specialBytes(Bytes.word(bytes, position));
      if (found != 0) {
        return position + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
  }

  /**
   * Flags a word's first quote, backslash or control character. Any flags after that one mean
   * nothing.
   */
  static long specialBytes(long word) {
    return endsOfPlainText(word, '\\') & ~word & HIGH_BITS;
  }

  /**
   * Finds the quotes, control characters and {@code other} in a word. The result is not masked yet.
   * It holds only for the high bits of ASCII bytes.
   */
  static long endsOfPlainText(long word, char other) {
    // Flipping bit 1 moves the quote to 0x20, next to the control characters, so that one
    // subtraction finds both.
    long quoteOrControl = (word ^ (ONES * 0x02)) - ONES * 0x21;
    return quoteOrControl | ((word ^ (ONES * other)) - ONES);
  }

  static int skipEscape(byte[] bytes, int position) {
    if (bytes[position] != '\\') {
      return ~position;
    }
    return switch (bytes[position + 1]) {
      case '"', '\\', '/', 'b', 'f', 'n', 'r', 't' -> position + 2;
      case 'u' -> hexadecimal(bytes, position + 2) >= 0 ? position + 6 : ~position;
      default -> ~position;
    };
  }

  /** The value of four hexadecimal digits, or a negative number. */
  static int hexadecimal(byte[] bytes, int position) {
    return hexDigit(bytes[position]) << 12
        | hexDigit(bytes[position + 1]) << 8
        | hexDigit(bytes[position + 2]) << 4
        | hexDigit(bytes[position + 3]);
  }

  private static int hexDigit(byte value) {
    return HEX_DIGITS[value & 0xff];
  }

  private static int skipNumber(byte[] bytes, int start) {
    int digits = bytes[start] == '-' ? start + 1 : start;
    int position = bytes[digits] == '0' ? digits + 1 : skipDigits(bytes, digits);
    if (position < 0) {
      return Bytes.word(bytes, digits) == INFINITY ? digits + 8 : position;
    }
    if (bytes[position] == '.') {
      position = skipDigits(bytes, position + 1);
    }
    if (position >= 0 && (bytes[position] | 0x20) == 'e') {
      byte sign = bytes[position + 1];
      position = skipDigits(bytes, position + (sign == '+' || sign == '-' ? 2 : 1));
    }
    return position;
  }

  /** Steps over one digit or more. */
  private static int skipDigits(byte[] bytes, int start) {
    for (int position = start; ; position += 8) {
      int digits = Bytes.leadingDigits(Bytes.word(bytes, position));
      if (digits < 8) {
        return position + digits == start ? ~start : position + digits;
      }
    }
  }

  private static int skipWord(byte[] bytes, int position) {
    long word = Bytes.word(bytes, position);
    if ((word & 0xffffffffL) == TRUE || (word & 0xffffffffL) == NULL) {
      return position + 4;
    }
    if ((word & 0xffffffffffL) == FALSE) {
      return position + 5;
    }
    if ((word & 0xffffffL) == NAN) {
      return position + 3;
    }
    return word == INFINITY ? position + 8 : ~position;
  }

  private static int skipContainer(byte[] bytes, int start, int depth) {
    if (depth > MAX_DEPTH) {
      return TOO_DEEP;
    }
    boolean keyed = bytes[start] == '{';
    int closer = keyed ? '}' : ']';
    int position = skipSpace(bytes, start + 1);
    if (bytes[position] == closer) {
      return position + 1;
    }
    while (true) {
      if (keyed) {
        position = bytes[position] == '"' ? skipString(bytes, position) : ~position;
        position = position < 0 ? position : skipColon(bytes, position);
      }
      position = position < 0 ? position : skipValue(bytes, position, depth);
      if (position < 0) {
        return position;
      }
      position = skipSpace(bytes, position);
      if (bytes[position] != ',') {
        return bytes[position] == closer ? position + 1 : ~position;
      }
      position = skipSpace(bytes, position + 1);
    }
  }

  /** Steps from the end of a key to the start of its value. */
  public static int skipColon(byte[] bytes, int keyEnd) {
    int position = skipSpace(bytes, keyEnd);
    return bytes[position] == ':' ? skipSpace(bytes, position + 1) : ~position;
  }
}
