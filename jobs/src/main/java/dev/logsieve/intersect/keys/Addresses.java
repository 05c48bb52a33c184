package dev.logsieve.intersect.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import io.netty.util.NetUtil;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * The join keys of {@code --match address}. A range is a prefix of an address's bits, so an entry
 * has one key, and an address has one for each length of prefix that the list uses.
 *
 * <p>A key is ASCII, since the strategies hold it as text: two bytes for the family and the length,
 * and then the prefix with six bits in each byte. An IPv4 address that is mapped into IPv6 counts
 * as IPv4.
 */
final class Addresses {
  private static final int V4_BITS = 32;
  private static final int V6_BITS = 128;
  private static final int LENGTH_BYTES = 2;
  private static final int BITS_PER_BYTE = 6;
  private static final int LONGEST_SPELLING = 100;

  /** The first bits of an IPv4 address, which are a part of the shape of any longer prefix. */
  private static final int NETWORK_BITS = 16;

  private static final int LENGTHS = V4_BITS + V6_BITS + 2;

  private static final Pattern MIXED =
      Pattern.compile("([^%]*:)(\\d++(?:\\.\\d++){3})((?:%[^\\]]*+)?]?)");

  static final BitSet EVERY_SHAPE = new BitSet();

  static {
    EVERY_SHAPE.set(0, shape(V4_BITS, (1 << NETWORK_BITS) - 1) + 1);
  }

  private final byte[] key = new byte[LENGTH_BYTES + V6_BITS / BITS_PER_BYTE + 1];
  private final Slice view = new Slice();
  private final Slice link = new Slice();

  // The address that was parsed last, from its first bit on.
  private long high;
  private long low;
  private int bits;

  static int shape(Slice joinKey) {
    byte[] bytes = joinKey.bytes();
    int network = 0;
    for (int index = LENGTH_BYTES; index < LENGTH_BYTES + 3; index++) {
      network =
          network << BITS_PER_BYTE
              | (index < joinKey.length() ? bytes[joinKey.start() + index] & 0x3f : 0);
    }
    return shape(
        (bytes[joinKey.start()] - '0') << 4 | (bytes[joinKey.start() + 1] - '0'),
        network >> (3 * BITS_PER_BYTE - NETWORK_BITS));
  }

  /**
   * A list uses many lengths, but in any one IPv4 network only a few. So an address needs a lookup
   * only for those.
   */
  private static int shape(int length, int network) {
    return length <= NETWORK_BITS || length > V4_BITS
        ? length
        : LENGTHS + network * (V4_BITS - NETWORK_BITS) + length - NETWORK_BITS - 1;
  }

  /** IPv6's lengths are numbered after IPv4's. */
  private int firstLength() {
    return bits == V4_BITS ? 0 : V4_BITS + 1;
  }

  /** Bits beyond a range's length are ignored, as routers ignore them. */
  Slice ofEntry(Slice entry) throws Rejection {
    int slash = Bytes.find(entry.bytes(), entry.start(), entry.end(), '/');
    if (parse(entry.bytes(), entry.start(), slash)) {
      boolean isMapped =
          bits == V4_BITS && Bytes.find(entry.bytes(), entry.start(), slash, ':') < slash;
      int length =
          slash == entry.end()
              ? bits
              : number(entry.bytes(), slash + 1, entry.end()) - (isMapped ? V6_BITS - V4_BITS : 0);
      if (length >= 0 && length <= bits) {
        writeBits();
        return prefix(length);
      }
    }
    throw new Rejection(
        RejectReason.MALFORMED, "the row is not an IP address, or a CIDR range such as 10.0.0.0/8");
  }

  /**
   * Gives the keys of the listed shapes for each address in a text, which may be a chain as
   * X-Forwarded-For has it. Returns whether there was any address.
   */
  boolean forEach(Slice text, BitSet shapes, Consumer<Slice> action) {
    boolean hasAddress = false;
    int start = text.start();
    for (int end = start; end <= text.end(); end++) {
      // Bytes beyond ASCII are negative, so a no-break space separates too.
      if (end == text.end() || text.bytes()[end] == ',' || text.bytes()[end] <= ' ') {
        hasAddress |=
            end > start && forEachOfOne(link.set(text.bytes(), start, end), shapes, action);
        start = end + 1;
      }
    }
    return hasAddress;
  }

  /** Returns false if the text is no address, with or without a port. */
  private boolean forEachOfOne(Slice text, BitSet shapes, Consumer<Slice> action) {
    byte[] bytes = text.bytes();
    int port = text.end() - 1;
    while (port > text.start() && bytes[port] >= '0' && bytes[port] <= '9') {
      port--;
    }
    boolean hasPort =
        bytes[port] == ':'
            && port > text.start()
            && (bytes[port - 1] == ']' || Bytes.find(bytes, text.start(), port, ':') == port);
    if (!parse(bytes, text.start(), hasPort ? port : text.end())) {
      return false;
    }
    writeBits();
    int first = firstLength();
    int network = (int) (high >>> (Long.SIZE - NETWORK_BITS));
    // The longest comes first, since each prefix is made by clearing bits of the one before.
    for (int length = bits; length >= 0; length--) {
      if (shapes.get(shape(first + length, network))) {
        action.accept(prefix(length));
      }
    }
    return true;
  }

  private void writeBits() {
    for (int bit = 0; bit < bits; bit += BITS_PER_BYTE) {
      long from =
          bit == 0
              ? high
              : bit < Long.SIZE
                  ? high << bit | low >>> (Long.SIZE - bit)
                  : low << (bit - Long.SIZE);
      key[LENGTH_BYTES + bit / BITS_PER_BYTE] = (byte) ('@' | from >>> (Long.SIZE - BITS_PER_BYTE));
    }
  }

  private Slice prefix(int length) {
    int numbered = firstLength() + length;
    key[0] = (byte) ('0' + (numbered >> 4));
    key[1] = (byte) ('0' + (numbered & 15));
    int end = LENGTH_BYTES + (length + BITS_PER_BYTE - 1) / BITS_PER_BYTE;
    key[end - 1] &= (byte) (-1 << ((end - LENGTH_BYTES) * BITS_PER_BYTE - length));
    return view.set(key, 0, end);
  }

  private boolean parse(byte[] bytes, int start, int end) {
    byte[] address =
        end - start > LONGEST_SPELLING
            ? null
            : NetUtil.createByteArrayFromIpAddressString(
                inHexadecimal(new String(bytes, start, end - start, ISO_8859_1)));
    if (address == null) {
      return false;
    }
    ByteBuffer value = ByteBuffer.wrap(address);
    bits = address.length * Byte.SIZE;
    high = bits == V4_BITS ? (long) value.getInt() << V4_BITS : value.getLong();
    low = bits == V4_BITS ? 0 : value.getLong();
    if (high == 0 && low >>> V4_BITS == 0xffff) {
      high = low << V4_BITS;
      low = 0;
      bits = V4_BITS;
    }
    return true;
  }

  /**
   * Respells the last 32 bits of an IPv6 address, if they are written as IPv4. Netty refuses most
   * such addresses, and takes ::192.0.2.1 for ::ffff:192.0.2.1.
   */
  private static String inHexadecimal(String address) {
    Matcher mixed = address.indexOf(':') < 0 ? null : MIXED.matcher(address);
    byte[] tail =
        mixed != null && mixed.matches()
            ? NetUtil.createByteArrayFromIpAddressString(mixed.group(2))
            : null;
    if (mixed == null || tail == null) {
      return address;
    }
    return mixed.group(1)
        + HexFormat.of().formatHex(tail, 0, 2)
        + ":"
        + HexFormat.of().formatHex(tail, 2, 4)
        + mixed.group(3);
  }

  /** Negative unless it is up to three digits. */
  private static int number(byte[] bytes, int start, int end) {
    String digits = new String(bytes, start, end - start, ISO_8859_1);
    return digits.length() <= 3 && StringUtils.isNumeric(digits) ? Integer.parseInt(digits) : -1;
  }
}
