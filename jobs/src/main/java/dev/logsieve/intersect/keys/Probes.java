package dev.logsieve.intersect.keys;

import dev.logsieve.pipeline.json.Bytes;
import dev.logsieve.pipeline.json.Slice;
import dev.logsieve.pipeline.url.UrlParts;
import org.jspecify.annotations.Nullable;

/**
 * Turns a URL into the text that the join compares, its probe. Two URLs match when they share one.
 * Results hold until the next call.
 */
public final class Probes {
  private final Match match;
  private final UrlParts parts = new UrlParts();

  public Probes(Match match) {
    this.match = match;
  }

  /** The probe of a trimmed URL that is not empty; null if it can match nothing. */
  public @Nullable Slice of(Slice url) {
    return switch (match) {
      case EXACT -> url;
      case LOOSE -> parts.loose(url);
      case HOST, DOMAIN -> host(url);
    };
  }

  /**
   * Moves a record's probe on to its next one, if it has any. Only under {@code domain} is there
   * more than one: a.shop.test, then shop.test, then test.
   */
  public boolean advance(Slice probe) {
    if (match != Match.DOMAIN) {
      return false;
    }
    int dot = Bytes.find(probe.bytes(), probe.start(), probe.end(), '.');
    if (dot + 1 >= probe.end() || isAddress(probe)) {
      return false;
    }
    probe.set(probe.bytes(), dot + 1, probe.end());
    return true;
  }

  /** An IP address has no parent domains. No top-level domain is all digits. */
  private static boolean isAddress(Slice host) {
    int position = host.end() - 1;
    while (position > host.start() && Character.isDigit(host.bytes()[position])) {
      position--;
    }
    return host.bytes()[position] == '.' || host.bytes()[position] == ']';
  }

  private @Nullable Slice host(Slice url) {
    Slice host = parts.host(url);
    if (host == null) {
      return null;
    }
    byte[] bytes = host.bytes();
    int start = host.start();
    if (match == Match.DOMAIN) {
      // Block lists often write a domain as *.shop.test or .shop.test.
      start += host.hasAt(start, "*.") ? 2 : host.hasAt(start, ".") ? 1 : 0;
    }
    int end = bytes[host.end() - 1] == '.' ? host.end() - 1 : host.end();
    return host.set(bytes, UrlParts.afterWww(host, start, end), end);
  }
}
