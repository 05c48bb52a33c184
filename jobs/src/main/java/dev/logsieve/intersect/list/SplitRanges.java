package dev.logsieve.intersect.list;

import dev.logsieve.intersect.list.Sample.SampleRow;
import io.netty.util.NetUtil;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Recognises a list whose ranges of IP addresses lie in two columns. Read from one of them, it
 * would match only one address of each range.
 */
final class SplitRanges {
  private static final Pattern LENGTH_HEADER =
      Pattern.compile("(?i).*(prefix|len|mask|bits|cidr).*");
  private static final Pattern END_HEADER =
      Pattern.compile(
          "(?i)(.*[^a-z])?(ip)?(end|last|stop|to|high|max|(net)?mask)(ip|addr|address)?([^a-z].*)?");
  private static final Pattern NETMASK = Pattern.compile("255(\\.\\d+){3}");

  private SplitRanges() {}

  /**
   * Returns the number, from 0, of a column that makes ranges of the addresses in {@code column}.
   */
  static OptionalInt otherColumn(
      List<SampleRow> rows, Optional<SampleRow> header, int column, int width) {
    List<SampleRow> filled =
        rows.stream().filter(row -> address(row.cell(column)).length > 0).toList();
    return IntStream.range(0, filled.isEmpty() ? 0 : width)
        .filter(other -> other != column)
        .filter(
            other -> {
              String ownName = header.map(row -> row.cell(column)).orElse("");
              String name = header.map(row -> row.cell(other)).orElse("");
              boolean isEnd =
                  END_HEADER.matcher(name).matches() || END_HEADER.matcher(ownName).matches();
              boolean isLength = LENGTH_HEADER.matcher(name).matches();
              return 2
                      * filled.stream()
                          .filter(
                              row ->
                                  isRange(
                                      address(row.cell(column)), row.cell(other), isEnd, isLength))
                          .count()
                  > filled.size();
            })
        .findFirst();
  }

  /**
   * With no header to say so, two addresses must be near each other, and a length must fit its
   * network.
   */
  private static boolean isRange(
      byte[] address, String cell, boolean isNamedEnd, boolean isNamedLength) {
    byte[] other = address(cell);
    if (other.length == address.length) {
      return isNamedEnd
          || NETMASK.matcher(cell).matches()
          || isBlock(address, other)
          || isBlock(other, address);
    }
    int bits = Byte.SIZE * address.length;
    int length =
        cell.matches("/?\\d{1,3}") ? Integer.parseInt(StringUtils.removeStart(cell, "/")) : 0;
    return length > 0
        && length <= bits
        && (isNamedLength || new BigInteger(1, address).getLowestSetBit() >= bits - length);
  }

  private static boolean isBlock(byte[] first, byte[] last) {
    return first[0] == last[0] && Arrays.compareUnsigned(first, last) <= 0;
  }

  /** Empty unless the cell is one address. */
  private static byte[] address(String cell) {
    return ArrayUtils.nullToEmpty(NetUtil.createByteArrayFromIpAddressString(cell));
  }
}
