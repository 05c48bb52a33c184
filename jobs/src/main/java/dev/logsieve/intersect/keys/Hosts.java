package dev.logsieve.intersect.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.text.IDNA;
import com.ibm.icu.util.ICUInputTooLongException;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import java.net.InetAddress;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives each host one spelling, that by which a browser would reach it: in lower case, with escapes
 * decoded, international names in their xn-- form, and IPv6 by value.
 */
final class Hosts {
  static final int LONGEST = 253;

  /** One byte of a host may be spelt with four of UTF-8, each of them escaped. */
  private static final int LONGEST_SPELLING = 12 * LONGEST;

  private static final Pattern IPV6 =
      Pattern.compile("\\[?((?:\\p{XDigit}{0,4}:){2,8}(?:\\p{XDigit}{0,4}|\\d+(?:\\.\\d+){3}))]?");
  private static final Pattern FORBIDDEN =
      Pattern.compile("[\\x00-\\x20#%/:<>?@\\[\\\\\\]^|\\x7f]");

  private final TextBuffer buffer = new TextBuffer();
  private final Slice result = new Slice();

  /** Null if it is no host. The result holds until the next call. */
  @Nullable Slice canonical(byte[] bytes, int start, int end) {
    if (end - start > LONGEST_SPELLING) {
      return null;
    }
    if (isPlain(bytes, start, end)) {
      buffer.clear();
      buffer.appendLowerCase(bytes, start, end);
      buffer.view(result);
    } else {
      result.set(respelt(new String(bytes, start, end - start, UTF_8)));
    }
    int length = result.length() - (result.hasAt(Math.max(0, result.end() - 1), ".") ? 1 : 0);
    return length == 0 || length > LONGEST ? null : result;
  }

  private static boolean isPlain(byte[] bytes, int start, int end) {
    for (int position = start; position < end; position++) {
      byte next = bytes[position];
      if (next < 0 || next == '%' || next == ':' || next == '[') {
        return false;
      }
    }
    return true;
  }

  /** Empty if it is no host. */
  private static String respelt(String host) {
    try {
      Matcher address = IPV6.matcher(host);
      if (address.matches()) {
        // In brackets it is only parsed, and never looked up.
        String value = InetAddress.getByName("[" + address.group(1) + "]").getHostAddress();
        return value.contains(":") ? "[" + value + "]" : value;
      }
      String ascii = International.toAscii(URLDecoder.decode(host.replace("+", "%2B"), UTF_8));
      return FORBIDDEN.matcher(ascii).find() ? "" : ascii;
    } catch (UnknownHostException | IllegalArgumentException | ICUInputTooLongException invalid) {
      return "";
    }
  }

  /** UTS 46 as browsers use it. The JDK's IDN is older, and takes faß.test for fass.test. */
  private static final class International {
    private static final IDNA UTS46 =
        IDNA.getUTS46Instance(IDNA.NONTRANSITIONAL_TO_ASCII | IDNA.CHECK_CONTEXTJ);
    private static final Set<IDNA.Error> TOLERATED =
        EnumSet.of(
            IDNA.Error.EMPTY_LABEL,
            IDNA.Error.LABEL_TOO_LONG,
            IDNA.Error.DOMAIN_NAME_TOO_LONG,
            IDNA.Error.LEADING_HYPHEN,
            IDNA.Error.TRAILING_HYPHEN,
            IDNA.Error.HYPHEN_3_4);

    static String toAscii(String name) {
      IDNA.Info outcome = new IDNA.Info();
      String ascii = UTS46.nameToASCII(name, new StringBuilder(), outcome).toString();
      return TOLERATED.containsAll(outcome.getErrors()) ? ascii : "";
    }
  }
}
