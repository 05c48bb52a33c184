package dev.logsieve.pipeline.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.pipeline.json.Bytes;
import dev.logsieve.pipeline.json.Slice;
import dev.logsieve.pipeline.json.TextBuffer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Finds the parts of a URL in its bytes. It takes URLs as logs have them: with spaces and pipes,
 * with no scheme, or as a bare path. Results hold until the next call.
 */
public final class UrlParts {
  private static final boolean[] IN_HOST = new boolean[256];

  static {
    for (int value = 0; value < IN_HOST.length; value++) {
      IN_HOST[value] =
          value >= 0x80 || Character.isLetterOrDigit(value) || "-._*%~".indexOf(value) >= 0;
    }
  }

  private final TextBuffer buffer = new TextBuffer();
  private final Slice result = new Slice();

  private int authorityStart;
  private int hostStart;

  /** Equal to {@link #hostStart} if there is no host. */
  private int hostEnd;

  private int pathStart;

  /** The host in lower case, with no port; null if there is none. */
  public @Nullable Slice host(Slice url) {
    locate(url);
    if (hostStart == hostEnd) {
      return null;
    }
    buffer.clear();
    appendLowerCase(url.bytes(), hostStart, hostEnd);
    return buffer.view(result);
  }

  /** The path as it is written, with no query or fragment. */
  public Slice path(Slice url) {
    locate(url);
    int fragment = Bytes.find(url.bytes(), pathStart, url.end(), '#');
    return result.set(url.bytes(), pathStart, Bytes.find(url.bytes(), pathStart, fragment, '?'));
  }

  /** The URL less all that loose matching ignores. */
  public Slice loose(Slice url) {
    locate(url);
    byte[] bytes = url.bytes();
    buffer.clear();
    if (hostStart < hostEnd) {
      if (!url.hasAt(url.start(), "http://")
          && !url.hasAt(url.start(), "https://")
          && !url.hasAt(url.start(), "//")) {
        appendLowerCase(bytes, url.start(), authorityStart);
      }
      buffer.append(bytes, authorityStart, hostStart);
      appendLowerCase(bytes, afterWww(url, hostStart, hostEnd), hostEnd);
      Slice port = result.set(bytes, hostEnd, pathStart);
      if (port.length() > 1 && !port.equalsIgnoreCase(":80") && !port.equalsIgnoreCase(":443")) {
        buffer.append(port);
      }
    } else {
      buffer.append(bytes, url.start(), pathStart);
    }
    int fragment = Bytes.find(bytes, pathStart, url.end(), '#');
    int query = Bytes.find(bytes, pathStart, fragment, '?');
    int pathEnd = query;
    while (pathEnd > pathStart && bytes[pathEnd - 1] == '/') {
      pathEnd--;
    }
    buffer.append(bytes, pathStart, pathEnd);
    buffer.append(bytes, query, fragment);
    if (buffer.length() == 0) {
      buffer.append(bytes, url.start(), fragment == url.start() ? url.end() : url.start() + 1);
    }
    return buffer.view(result);
  }

  /** Steps over a leading "www.", unless only a top-level domain would be left. */
  public static int afterWww(Slice text, int start, int end) {
    boolean prefixed = start + 4 < end && text.hasAt(start, "www.");
    return prefixed && Bytes.find(text.bytes(), start + 4, end, '.') < end - 1 ? start + 4 : start;
  }

  private void locate(Slice url) {
    byte[] bytes = url.bytes();
    int end = url.end();
    authorityStart = afterScheme(url);
    boolean bare = authorityStart == url.start();
    hostStart = authorityStart;
    int other = -1;
    int position = authorityStart;
    for (; position < end; position++) {
      byte next = bytes[position];
      if (!IN_HOST[next & 0xff]) {
        if (next == '/' || next == '?' || next == '#') {
          break;
        } else if (next == '@' && !bare) {
          hostStart = position + 1;
          other = -1;
        } else if (other < 0) {
          other = position;
        }
      }
    }
    pathStart = position;
    hostEnd = other < 0 ? position : other;
    if (other == hostStart && bytes[other] == '[') {
      int bracket = Bytes.find(bytes, other, position, ']');
      hostEnd = bracket < position ? bracket + 1 : hostStart;
    }
    if (!isPort(bytes, hostEnd, position) || !hasLetterOrDigit(bytes, hostStart, hostEnd)) {
      hostEnd = hostStart;
      pathStart = bare ? url.start() : pathStart;
    }
  }

  private static int afterScheme(Slice url) {
    byte[] bytes = url.bytes();
    int position = url.start();
    while (position < url.end() && (IN_HOST[bytes[position] & 0xff] || bytes[position] == '+')) {
      position++;
    }
    String separator = position == url.start() ? "//" : "://";
    return url.hasAt(position, separator) ? position + separator.length() : url.start();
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

  private static boolean hasLetterOrDigit(byte[] bytes, int start, int end) {
    for (int position = start; position < end; position++) {
      if (bytes[position] < 0 || Character.isLetterOrDigit(bytes[position])) {
        return true;
      }
    }
    return false;
  }

  private void appendLowerCase(byte[] bytes, int start, int end) {
    for (int position = start; position < end; position++) {
      byte next = bytes[position];
      if (next < 0) {
        String rest = new String(bytes, position, end - position, UTF_8);
        buffer.append(Slice.of(rest.toLowerCase(Locale.ROOT)));
        return;
      }
      buffer.append(next >= 'A' && next <= 'Z' ? next | 0x20 : next);
    }
  }
}
