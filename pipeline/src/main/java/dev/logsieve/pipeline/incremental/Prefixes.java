package dev.logsieve.pipeline.incremental;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.files.Tail;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Gives the fingerprints of ever longer beginnings of one content. In a plain file it jumps over
 * what they do not need.
 */
final class Prefixes implements Closeable {
  private static final int READ_BYTES = 16 << 10;

  /** Room for what may be trimmed off the end, and for one byte that shows whether more follows. */
  private static final int AHEAD = Tail.MOST_TRIMMED + 1;

  /**
   * A fingerprint that the content begins with.
   *
   * @param isAll whether no more than a line end follows
   * @param isAllButBrackets whether no more than closing brackets and spaces follow
   * @param following how many bytes follow, if they are few
   */
  record Match(Fingerprint prefix, boolean isAll, boolean isAllButBrackets, long following) {}

  private final Content content;
  private final long plainLength;
  private final byte[] scratch = new byte[READ_BYTES];
  private Tail tail;
  private @Nullable InputStream reopened;

  /** {@code plainLength} is the stored length of its file. */
  Prefixes(Content content, long plainLength) {
    this.content = content;
    this.plainLength = plainLength;
    this.tail = new Tail(content.bytes(), 0);
  }

  /** Reads a little beyond a length, and returns whether the content is that long. */
  private boolean reach(long length) throws IOException {
    long needed = Math.min(length, plainLength) - Tail.BYTES - AHEAD;
    if (content.isPlain() && needed - tail.offset() > Tail.BYTES) {
      close();
      reopened = requireNonNull(content.reopen()).apply(needed);
      tail = new Tail(reopened, needed);
    }
    int count = 0;
    while (count >= 0 && tail.offset() - AHEAD < length) {
      count = tail.read(scratch, 0, scratch.length);
    }
    return tail.offset() >= length;
  }

  /** As {@link Tail#fingerprint(long, long)}. */
  Fingerprint upTo(long limit, long bracketsFrom) throws IOException {
    reach(limit);
    return tail.fingerprint(limit, bracketsFrom);
  }

  /** Of all the content, less its last line end. */
  Fingerprint whole() throws IOException {
    return upTo(Long.MAX_VALUE, Long.MAX_VALUE);
  }

  /**
   * Those of some fingerprints that the content begins with, shortest first. They are given by
   * their length.
   */
  List<Match> matching(SortedMap<Long, Set<Fingerprint>> candidates) throws IOException {
    List<Match> found = new ArrayList<>();
    for (Map.Entry<Long, Set<Fingerprint>> sameLength : candidates.entrySet()) {
      long length = sameLength.getKey();
      if ((content.isPlain() && length > plainLength) || !reach(length)) {
        break;
      }
      long end = tail.endHash(length);
      if (sameLength.getValue().stream().anyMatch(candidate -> candidate.end() == end)
          && sameLength.getValue().contains(tail.fingerprint(length))) {
        boolean isNearEnd = tail.offset() - length < AHEAD;
        found.add(
            new Match(
                tail.fingerprint(length),
                isNearEnd && tail.withoutLineEnd(tail.offset()) == length,
                isNearEnd && tail.withoutBrackets(tail.offset(), length) == length,
                Math.min(AHEAD, tail.offset() - length)));
      }
    }
    return found;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(reopened);
  }
}
