package dev.logsieve.pipeline.url;

import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the parts of a URL in its bytes, where a browser would. It takes URLs as logs have them:
 * with spaces and pipes, with no scheme, or as a bare path. Results hold until the next call.
 */
public final class UrlParts {
  /** After these, a browser takes any number of slashes, leaning either way. */
  private static final List<String> WEB_SCHEMES = List.of("https:", "http:", "wss:", "ws:", "ftp:");

  private static final boolean[] IN_HOST = new boolean[256];

  /** A browser allows these in a host too. Text with no scheme that has them is rarely one. */
  private static final String AFTER_SCHEME_IN_HOST = "!\"$&'()+,;=`{}";

  static {
    for (int value = 0; value < IN_HOST.length; value++) {
      IN_HOST[value] =
          value >= 0x80 || Character.isLetterOrDigit(value) || "-._*%~".indexOf(value) >= 0;
    }
  }

  private final TextBuffer buffer = new TextBuffer();
  private final Slice result = new Slice();
  private int schemeEnd;
  private int authorityStart;
  private int hostStart;
  private int hostEnd;
  private int pathStart;

  /** The host as it is spelt but in lower case, with no port; null if there is none. */
  public @Nullable Slice host(Slice url) {
    if (!locate(url)) {
      return null;
    }
    buffer.clear();
    buffer.appendLowerCase(url.bytes(), hostStart, hostEnd);
    return buffer.view(result);
  }

  /** The path as it is written, with no query or fragment. */
  public Slice path(Slice url) {
    locate(url);
    int fragment = Bytes.find(url.bytes(), pathStart, url.end(), '#');
    return result.set(url.bytes(), pathStart, Bytes.find(url.bytes(), pathStart, fragment, '?'));
  }

  /** Finds the positions below, and says whether there is a host. */
  public boolean locate(Slice url) {
    byte[] bytes = url.bytes();
    int end = url.end();
    locateAuthority(url);
    boolean bare = authorityStart == url.start();
    hostStart = authorityStart;
    int other = -1;
    int position = authorityStart;
    for (; position < end; position++) {
      byte next = bytes[position];
      if (!IN_HOST[next & 0xff]) {
        if (isSlash(next) || next == '?' || next == '#') {
          break;
        } else if (next == '@' && !bare) {
          hostStart = position + 1;
          other = -1;
        } else if (other < 0 && (bare || AFTER_SCHEME_IN_HOST.indexOf(next) < 0)) {
          other = position;
        }
      }
    }
    pathStart = position;
    hostEnd = other < 0 ? position : other;
    if (other == hostStart && bytes[other] == '[') {
      int bracket = Bytes.find(bytes, other, position, ']');
      hostEnd = bracket < position ? bracket + 1 : hostStart;
    } else if (bare && other >= 0 && position == end && isBareIpv6(bytes, hostStart, end)) {
      hostEnd = end;
    }
    if (!isPort(bytes, hostEnd, position) || !hasName(bytes, hostStart, hostEnd)) {
      hostEnd = hostStart;
      pathStart = bare ? url.start() : pathStart;
    }
    return hostStart < hostEnd;
  }

  /** At the scheme's colon, or at the URL's start if it has none. */
  public int schemeEnd() {
    return schemeEnd;
  }

  /** Where any user part starts, which runs up to the host. */
  public int authorityStart() {
    return authorityStart;
  }

  public int hostStart() {
    return hostStart;
  }

  /** Where any port starts, which runs up to the path. */
  public int hostEnd() {
    return hostEnd;
  }

  public int pathStart() {
    return pathStart;
  }

  private void locateAuthority(Slice url) {
    byte[] bytes = url.bytes();
    int position = url.start();
    while (position < url.end() && (IN_HOST[bytes[position] & 0xff] || bytes[position] == '+')) {
      position++;
    }
    schemeEnd = position;
    if (position < url.end() && bytes[position] == ':' && isWebScheme(url, position + 1)) {
      do {
        position++;
      } while (position < url.end() && isSlash(bytes[position]));
      authorityStart = position;
      return;
    }
    String separator = position == url.start() ? "//" : "://";
    boolean found = url.hasAt(position, separator);
    authorityStart = found ? position + separator.length() : url.start();
    schemeEnd = found ? position : url.start();
  }

  /** But ftp:21 is a host and its port. */
  private static boolean isWebScheme(Slice url, int afterColon) {
    for (int index = 0; index < WEB_SCHEMES.size(); index++) {
      String scheme = WEB_SCHEMES.get(index);
      if (afterColon - url.start() == scheme.length() && url.hasAt(url.start(), scheme)) {
        return !isPort(url.bytes(), afterColon - 1, url.end());
      }
    }
    return false;
  }

  private static boolean isSlash(byte value) {
    return value == '/' || value == '\\';
  }

  /** As logs write a client's address: it has "::" or all eight groups, unlike a time or a MAC. */
  private static boolean isBareIpv6(byte[] bytes, int start, int end) {
    int colons = 0;
    boolean shortened = false;
    for (int position = start; position < end; position++) {
      if (bytes[position] == ':') {
        colons++;
        shortened |= position > start && bytes[position - 1] == ':';
      } else if (bytes[position] != '.' && Character.digit(bytes[position], 16) < 0) {
        return false;
      }
    }
    return shortened || colons == 7;
  }

  private static boolean isPort(byte[] bytes, int start, int end) {
    for (int position = start; position < end; position++) {
      byte next = bytes[position];
      if (position == start ? next != ':' : next < '0' || next > '9') {
        return false;
      }
    }
    return true;
  }

  /** Logs write "-" for no host. A colon is here only in an IPv6 address. */
  private static boolean hasName(byte[] bytes, int start, int end) {
    for (int position = start; position < end; position++) {
      if (bytes[position] < 0
          || Character.isLetterOrDigit(bytes[position])
          || bytes[position] == ':') {
        return true;
      }
    }
    return false;
  }
}
