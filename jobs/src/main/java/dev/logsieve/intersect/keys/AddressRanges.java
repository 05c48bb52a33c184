package dev.logsieve.intersect.keys;

import dev.logsieve.reader.json.Slice;
import java.util.regex.Pattern;

/**
 * Recognises a range of IP addresses in a list. Only --match address covers the addresses inside
 * one.
 */
public final class AddressRanges {
  private static final String V4 = "\\d{1,3}(?:\\.\\d{1,3}){1,3}";
  private static final String V6 = "(?:\\p{XDigit}{0,4}:){2,7}(?:\\p{XDigit}{0,4}|" + V4 + ")";

  /** With a prefix length, with a netmask, or from one address to another. */
  private static final Pattern RANGE =
      Pattern.compile(
          "(?:V4|V6)(?:/\\d{1,3}|/V4| ?- ?(?:V4|V6))".replace("V4", V4).replace("V6", V6));

  private static final Pattern ONE_ADDRESS = Pattern.compile(V4 + "/32|" + V6 + "/128");

  private AddressRanges() {}

  public static boolean isRange(Slice entry) {
    // This spares nearly every entry the trip through a String.
    for (int position = entry.start(); position < entry.end(); position++) {
      byte next = entry.bytes()[position];
      if (Character.digit(next, 16) < 0 && ".:/- ".indexOf(next) < 0) {
        return false;
      }
    }
    return RANGE.matcher(entry.toString()).matches();
  }

  static boolean hasSeveralAddresses(Slice entry) {
    return isRange(entry) && !ONE_ADDRESS.matcher(entry.toString()).matches();
  }
}
