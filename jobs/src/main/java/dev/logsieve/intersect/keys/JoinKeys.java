package dev.logsieve.intersect.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.pipeline.url.UrlParts;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a URL into the text that the join compares. An entry of the list has one such join key. A
 * record's key has one too, or under {@code domain}, {@code prefix} and {@code address} one for
 * each entry that would cover it. They match when they share one. Results hold until the next call.
 */
public final class JoinKeys {
  private static final byte[] WWW = "www.".getBytes(UTF_8);

  private final Match match;
  private final UrlParts parts = new UrlParts();
  private final Hosts hosts = new Hosts();
  private final LooseUrls loose = new LooseUrls();
  private final Addresses addresses = new Addresses();
  private final TextBuffer withWww = new TextBuffer();
  private final Slice view = new Slice();
  private boolean lackedAddress;

  public JoinKeys(Match match) {
    this.match = match;
  }

  /** The join key of a trimmed entry that is not empty. Rejects one that could match nothing. */
  public Slice ofEntry(Slice url) throws Rejection {
    return switch (match) {
      case EXACT -> url;
      case LOOSE -> loose.of(url);
      case HOST -> withoutWww(listedHost(url));
      case DOMAIN -> listedHost(url);
      case ADDRESS -> addresses.ofEntry(url);
      case PREFIX -> {
        listedHost(url);
        Slice key = loose.of(url);
        boolean starred =
            loose.pathEnd() == key.end() && key.hasAt(Math.max(0, key.end() - 2), "/*");
        int end = starred ? key.end() - 2 : key.end();
        while (starred && key.bytes()[end - 1] == '/') {
          end--;
        }
        yield key.set(key.bytes(), 0, end);
      }
    };
  }

  private Slice listedHost(Slice url) throws Rejection {
    Slice host = host(url);
    if (host == null) {
      throw new Rejection(RejectReason.MALFORMED, "the row has no valid host");
    }
    // One such as 10.0.0.0/8 would pass for a host and a path.
    if (AddressRanges.hasSeveralAddresses(url)) {
      throw new Rejection(
          RejectReason.MALFORMED, "a range of addresses, which needs --match address");
    }
    // Block lists often write a domain as *.shop.test or .shop.test.
    int wildcard = host.hasAt(0, "*.") ? 2 : host.hasAt(0, ".") ? 1 : 0;
    if (wildcard > 0 && match != Match.DOMAIN) {
      throw new Rejection(RejectReason.MALFORMED, "a host with a wildcard needs --match domain");
    }
    boolean valid = wildcard < host.end();
    for (int position = wildcard; valid && position < host.end(); position++) {
      byte next = host.bytes()[position];
      valid =
          next == '.'
              || (next >= 'a' && next <= 'z')
              || (next >= '0' && next <= '9')
              || "-_~[:]".indexOf(next) >= 0;
    }
    if (!valid) {
      throw new Rejection(RejectReason.MALFORMED, "the row has no valid host");
    }
    return host.set(host.bytes(), wildcard, host.end());
  }

  /**
   * What a record's join key must share with some entry's to be worth a lookup: its length, or an
   * address's length of prefix and its network.
   */
  public int shape(Slice joinKey) {
    return match == Match.ADDRESS ? Addresses.shape(joinKey) : joinKey.length();
  }

  /**
   * Gives each join key of a record's key, which is trimmed and not empty. Each holds only during
   * its call. Making one costs nothing but a step along the key, however long it is. It may leave
   * out those whose shape is not among {@code shapes}.
   */
  public void forEach(Slice key, BitSet shapes, Consumer<Slice> action) {
    switch (match) {
      case ADDRESS -> lackedAddress = !addresses.forEach(key, shapes, action);
      case EXACT -> action.accept(key);
      case LOOSE -> action.accept(loose.of(key));
      case PREFIX -> prefixes(loose.of(key), action);
      case HOST, DOMAIN -> {
        Slice host = host(key);
        if (host != null && match == Match.HOST) {
          action.accept(withoutWww(host));
        } else if (host != null) {
          domains(host, action);
        }
      }
    }
  }

  /** Whether the last key had to have an IP address, and had none. */
  public boolean lackedAddress() {
    return lackedAddress;
  }

  /** Gives the join keys of every shape. */
  public void forEach(Slice key, Consumer<Slice> action) {
    forEach(key, Addresses.EVERY_SHAPE, action);
  }

  /** shop.test, shop.test/a, shop.test/a/b, and shop.test/a/b?q. */
  private void prefixes(Slice url, Consumer<Slice> action) {
    if (!loose.hasHost()) {
      return;
    }
    byte[] bytes = url.bytes();
    for (int end = loose.pathStart();
        end < loose.pathEnd();
        end = Bytes.find(bytes, end + 1, loose.pathEnd(), '/')) {
      action.accept(view.set(bytes, 0, end));
    }
    action.accept(view.set(bytes, 0, loose.pathEnd()));
    if (loose.pathEnd() < url.end()) {
      action.accept(url);
    }
  }

  /** a.shop.test, shop.test and test; and www.a.shop.test, which stands for the host itself. */
  private void domains(Slice host, Consumer<Slice> action) {
    action.accept(host);
    byte[] bytes = host.bytes();
    int dot = Bytes.find(bytes, 0, host.end(), '.');
    if (dot == host.end() || isAddress(host)) {
      return;
    }
    for (; dot < host.end() - 1; dot = Bytes.find(bytes, dot + 1, host.end(), '.')) {
      action.accept(view.set(bytes, dot + 1, host.end()));
    }
    withWww.clear();
    withWww.append(WWW, 0, WWW.length);
    withWww.append(host);
    action.accept(withWww.view(view));
  }

  /** An IP address has no parent domains. No top-level domain is all digits. */
  private static boolean isAddress(Slice host) {
    int position = host.end() - 1;
    while (position > 0 && Character.isDigit(host.bytes()[position])) {
      position--;
    }
    return host.bytes()[position] == '.';
  }

  /** Returns the host with no final dot, at the start of its own array. */
  private @Nullable Slice host(Slice url) {
    Slice host =
        parts.locate(url) ? hosts.canonical(url.bytes(), parts.hostStart(), parts.hostEnd()) : null;
    return host != null && host.bytes()[host.end() - 1] == '.'
        ? host.set(host.bytes(), 0, host.end() - 1)
        : host;
  }

  private static Slice withoutWww(Slice host) {
    return host.set(host.bytes(), afterWww(host), host.end());
  }

  /** Steps over a leading "www.", unless only a top-level domain would be left. */
  static int afterWww(Slice host) {
    int rest = host.start() + WWW.length;
    boolean prefixed =
        host.hasAt(host.start(), "www.")
            && Bytes.find(host.bytes(), rest, host.end(), '.') < host.end() - 1;
    return prefixed ? rest : host.start();
  }
}
