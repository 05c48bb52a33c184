package dev.logsieve.reader.rows;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.logsieve.reader.json.Slice;
import java.math.BigDecimal;

/** Tells whether a DOUBLE changes a number. */
public final class Rounding {
  /** A DOUBLE keeps every number with this many digits, unless it is tiny. */
  private static final int SAFE_DIGITS = 15;

  private Rounding() {}

  /**
   * Whether the DOUBLE that a number was parsed to would be printed as another number. So 0.1 is
   * kept, and 99999999999999.99 is not.
   */
  public static boolean changes(Slice number, double parsed) {
    if (number.length() <= SAFE_DIGITS && Math.abs(parsed) >= Double.MIN_NORMAL) {
      return false;
    }
    String written = number.toString();
    String shortest = NumberOutput.toString(parsed, true);
    if (written.equals(shortest)) {
      return false;
    }
    try {
      BigDecimal exact = new BigDecimal(written);
      // Java 17 prints a few values with one digit more than they need.
      return exact.compareTo(new BigDecimal(shortest)) != 0
          && exact.compareTo(BigDecimal.valueOf(parsed)) != 0;
    } catch (NumberFormatException exponentTooLarge) {
      return true;
    }
  }
}
