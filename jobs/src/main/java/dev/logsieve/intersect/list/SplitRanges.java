package dev.logsieve.intersect.list;

import dev.logsieve.intersect.list.Sample.SampleRow;
import io.netty.util.NetUtil;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Recognises a list whose ranges of IP addresses lie in two columns. Read from one of them, it
 * would match only one address of each range. A known header decides, however few the ranges are.
 * Otherwise most rows must look like ranges.
 */
final class SplitRanges {
  /** The words of a header that say nothing of its column's role. */
  private static final Pattern FILLER = Pattern.compile("address|addr|range|ip(v[46])?|[^a-z]");

  private static final Pattern START_HEADER =
      Pattern.compile("start(ing)?|first|from|begin(ning)?|low(er|est)?|min|net(work)?|prefix");
  private static final Pattern END_HEADER =
      Pattern.compile(
          "end(ing)?|last|stop|to|upper|high(est)?|max|"
              + "broadcast|wildcard(mask)?|(prefix|mask|cidr|subnet|net)?(len|length|bits|mask)|prefix|cidr|subnet");
  private static final Pattern SIZE_HEADER =
      Pattern.compile("count|size|num(ber)?(of)?(s|es)?|hosts");
  private static final Pattern NUMBER = Pattern.compile("/?(\\d{1,8})(?:\\.0)?");

  /** The two ends of a connection are often near each other, and are no range. */
  private static final Pattern PEER_HEADER =
      Pattern.compile(
          "(?i)src|dst|source|dest|client|server|local|remote|peer|gateway|hop|router|dns");

  private static final int SHORTEST_USUAL_LENGTH = 16;
  private static final int LARGEST_SIZE = 1 << 24;

  private SplitRanges() {}

  /** Whether a column or a field of this name gives the end or the length of a range. */
  static boolean namesEnd(String header) {
    return END_HEADER.matcher(role(header)).matches();
  }

  private static String role(String header) {
    return FILLER.matcher(header.toLowerCase(Locale.ROOT)).replaceAll("");
  }

  /**
   * Returns the number, from 0, of a column that makes ranges of the addresses in {@code column}.
   */
  static OptionalInt otherColumn(
      List<SampleRow> rows, Optional<SampleRow> header, int column, int width) {
    List<SampleRow> bare =
        rows.stream().filter(row -> address(row.cell(column)).length > 0).toList();
    return IntStream.range(0, bare.isEmpty() ? 0 : width)
        .filter(other -> other != column)
        .filter(other -> isRangeColumn(bare, header, column, other))
        .findFirst();
  }

  private static boolean isRangeColumn(
      List<SampleRow> rows, Optional<SampleRow> header, int column, int other) {
    // A placeholder or the length of a single address is no evidence either way.
    List<SampleRow> filled =
        rows.stream()
            .filter(row -> StringUtils.containsAny(row.cell(other), "0123456789"))
            .filter(
                row ->
                    number(row.cell(other)) != (long) Byte.SIZE * address(row.cell(column)).length)
            .toList();
    if (isMost(filled, row -> isNetwork(address(row.cell(column)), row.cell(other)))) {
      return true;
    }
    Predicate<SampleRow> looksLikeRange =
        row -> looksLikeRange(address(row.cell(column)), row.cell(other), column < other);
    if (header.isEmpty()) {
      return isMost(filled, looksLikeRange);
    }
    if (areRangeHeaders(header.get().cell(column), header.get().cell(other))) {
      return filled.isEmpty()
          || filled.stream()
              .anyMatch(row -> address(row.cell(other)).length > 0 || number(row.cell(other)) >= 0);
    }
    return !PEER_HEADER.matcher(header.get().cell(column) + " " + header.get().cell(other)).find()
        && isMost(filled, looksLikeRange.and(row -> number(row.cell(other)) < 0));
  }

  private static boolean isMost(List<SampleRow> rows, Predicate<SampleRow> test) {
    return 2 * rows.stream().filter(test).count() > rows.size();
  }

  private static boolean areRangeHeaders(String own, String other) {
    return namesEnd(other)
        || (START_HEADER.matcher(role(own)).matches() && SIZE_HEADER.matcher(role(other)).matches())
        || (namesEnd(own) && START_HEADER.matcher(role(other)).matches());
  }

  /** The cell is a mask, or a length, a size or a last address that fits the network exactly. */
  private static boolean isNetwork(byte[] address, String cell) {
    int bits = Byte.SIZE * address.length;
    int zeros = new BigInteger(1, address).setBit(bits).getLowestSetBit();
    byte[] other = address(cell);
    if (other.length == address.length) {
      BigInteger hosts = new BigInteger(1, other).xor(new BigInteger(1, address));
      boolean isBlock = hosts.bitCount() == hosts.bitLength() && hosts.signum() > 0;
      return other[0] == -1
          || (isBlock && zeros > 0)
          || (other[other.length - 1] == -1 && zeros >= Byte.SIZE);
    }
    long value = number(cell);
    return value > bits
        ? (value % 256 == 0 || Long.bitCount(value) == 1)
            && zeros >= Math.min(Byte.SIZE, Long.numberOfTrailingZeros(value))
        : value >= 0 && (value >= bits - zeros || cell.startsWith("/"));
  }

  /** The cell is a later address nearby, a wildcard mask, or a usual length. */
  private static boolean looksLikeRange(byte[] address, String cell, boolean comesFirst) {
    byte[] other = address(cell);
    if (other.length == address.length) {
      return other[0] == 0
          || (address[0] == other[0]
              && Arrays.compareUnsigned(address, other) * (comesFirst ? 1 : -1) <= 0);
    }
    return number(cell) >= SHORTEST_USUAL_LENGTH
        && number(cell) <= (long) Byte.SIZE * address.length;
  }

  /** Returns -1 unless the cell is a number that can be a length or a size. */
  private static long number(String cell) {
    Matcher number = NUMBER.matcher(cell);
    long value = number.matches() ? Long.parseLong(number.group(1)) : -1;
    return value <= LARGEST_SIZE ? value : -1;
  }

  /** Empty unless the cell is one address. */
  private static byte[] address(String cell) {
    return ArrayUtils.nullToEmpty(NetUtil.createByteArrayFromIpAddressString(cell));
  }
}
