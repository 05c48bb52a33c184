package dev.logsieve.intersect.keys;

import dev.logsieve.pipeline.url.UrlParts;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import java.util.HexFormat;

/** Writes a URL less all that loose matching ignores. Results hold until the next call. */
final class LooseUrls {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private final UrlParts parts = new UrlParts();
  private final Hosts hosts = new Hosts();
  private final TextBuffer buffer = new TextBuffer();
  private final Slice result = new Slice();
  private boolean hasHost;
  private int pathStart;
  private int pathEnd;

  Slice of(Slice url) {
    byte[] bytes = url.bytes();
    Slice host =
        parts.locate(url) ? hosts.canonical(bytes, parts.hostStart(), parts.hostEnd()) : null;
    hasHost = host != null;
    buffer.clear();
    if (host == null) {
      appendEscaped(bytes, url.start(), parts.pathStart());
    } else {
      appendUpToPath(url, host);
    }
    int fragment = Bytes.find(bytes, parts.pathStart(), url.end(), '#');
    int query = Bytes.find(bytes, parts.pathStart(), fragment, '?');
    // A backslash that ends the host is the path's first slash.
    int first = parts.pathStart() + (hasHost && parts.pathStart() < query ? 1 : 0);
    int last = query;
    while (last > first && bytes[last - 1] == '/') {
      last--;
    }
    pathStart = buffer.length();
    if (hasHost && last > first) {
      buffer.append('/');
    }
    appendEscaped(bytes, first, last);
    pathEnd = buffer.length();
    appendEscaped(bytes, query, fragment);
    if (buffer.length() == 0) {
      buffer.append(bytes, url.start(), fragment == url.start() ? url.end() : url.start() + 1);
    }
    return buffer.view(result);
  }

  private void appendUpToPath(Slice url, Slice host) {
    byte[] bytes = url.bytes();
    Slice scheme = result.set(bytes, url.start(), parts.schemeEnd());
    if (!scheme.isEmpty()
        && !scheme.equalsIgnoreCase("https")
        && !scheme.equalsIgnoreCase("http")) {
      buffer.appendLowerCase(bytes, url.start(), parts.schemeEnd());
      buffer.append(Slice.of("://"));
    }
    appendEscaped(bytes, parts.authorityStart(), parts.hostStart());
    buffer.append(host.bytes(), JoinKeys.afterWww(host), host.end());
    Slice port = result.set(bytes, parts.hostEnd(), parts.pathStart());
    if (port.length() > 1 && !port.equalsIgnoreCase(":80") && !port.equalsIgnoreCase(":443")) {
      buffer.append(port);
    }
  }

  /** With every escape in upper case, and every byte that is not ASCII as one. */
  private void appendEscaped(byte[] bytes, int start, int end) {
    int copied = start;
    for (int position = start; position < end; position++) {
      int value = bytes[position];
      if (value < 0 || (value == '%' && isEscape(bytes, position, end))) {
        buffer.append(bytes, copied, position);
        if (value == '%') {
          value =
              HexFormat.fromHexDigit(bytes[position + 1]) << 4
                  | HexFormat.fromHexDigit(bytes[position + 2]);
          position += 2;
        }
        buffer.append('%');
        buffer.append(HEX.toHighHexDigit(value));
        buffer.append(HEX.toLowHexDigit(value));
        copied = position + 1;
      }
    }
    buffer.append(bytes, copied, end);
  }

  private static boolean isEscape(byte[] bytes, int percent, int end) {
    return percent + 2 < end
        && HexFormat.isHexDigit(bytes[percent + 1])
        && HexFormat.isHexDigit(bytes[percent + 2]);
  }

  boolean hasHost() {
    return hasHost;
  }

  /** Where the path starts in the result. */
  int pathStart() {
    return pathStart;
  }

  /** Where the query starts in the result, or its end. */
  int pathEnd() {
    return pathEnd;
  }
}
