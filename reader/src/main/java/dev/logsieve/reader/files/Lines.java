package dev.logsieve.reader.files;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * The lines that start in a range of a stream, as bytes in one reused buffer.
 *
 * <p>After {@link #next}, a whole line lies at {@link #start} with a line feed after it, as {@link
 * LineScanner} needs. Finding that line feed is left to the caller, who usually comes across it
 * anyway and reports it to {@link #endAt}; otherwise {@link #end} searches for it.
 */
public final class Lines {
  public static final int BUFFER_BYTES = 256 << 10;

  /** How much of an overlong line is kept. */
  static final int HEAD_BYTES = 4096;

  /** Room for a byte order mark and CRLF, which do not count towards a line's length. */
  private static final int FRAME_BYTES = 8;

  private final InputStream stream;
  private final long rangeEnd;
  private final LineLimit limit;
  private final int maxLength;
  private final boolean fromTheTop;

  private byte[] bytes;
  private int filled;

  /** The position after the last line feed in the buffer. */
  private int whole;

  /** The offset in the stream of the buffer's first byte. */
  private long base;

  private int first;
  private int start;
  private int lineFeed = -1;
  private long dropped;
  private long count;
  private long firstOffset;
  private boolean ended;

  /**
   * Reads the lines that start from {@code rangeStart} up to {@code rangeEnd}. The stream stands at
   * {@link #openingOffset}.
   */
  public Lines(
      InputStream stream, long rangeStart, long rangeEnd, LineLimit limit, int bufferBytes) {
    this.limit = limit;
    this.stream = stream;
    this.rangeEnd = rangeEnd;
    this.maxLength = limit.bytes();
    this.fromTheTop = rangeStart == 0;
    this.base = openingOffset(rangeStart);
    this.bytes = new byte[bufferBytes + Bytes.PADDING];
  }

  /** One byte before the range, since that byte says whether a line starts with the range. */
  public static long openingOffset(long rangeStart) {
    return Math.max(0, rangeStart - 1);
  }

  public boolean next() throws IOException {
    if (ended) {
      return false;
    }
    if (count > 0) {
      first = lineFeed() + 1;
      base += dropped;
      dropped = 0;
    } else if (!fromTheTop) {
      skipToFirstLine();
    }
    if (base + first >= rangeEnd || (first >= whole && !refill())) {
      ended = true;
      return false;
    }
    start = Bytes.afterByteOrderMark(bytes, first);
    lineFeed = -1;
    if (count++ == 0) {
      firstOffset = offset();
    }
    return true;
  }

  public byte[] bytes() {
    return bytes;
  }

  /** Where the line starts, after any byte order mark. */
  public int start() {
    return start;
  }

  public void endAt(int lineFeed) {
    this.lineFeed = lineFeed;
  }

  /** Where the line ends, before its LF or CRLF. */
  public int end() {
    int end = lineFeed();
    return end > start && bytes[end - 1] == '\r' ? end - 1 : end;
  }

  /** The offset of the line's first byte in the uncompressed file. */
  public long offset() {
    return base + first;
  }

  /** The line's number in its file, or 0 where the range starts too deep in it to know. */
  public long number() {
    return fromTheTop ? count : 0;
  }

  /** The line's length in bytes, also if it is too long for the buffer. */
  public long length() {
    return dropped + end() - start;
  }

  /**
   * How many uncompressed bytes lie between the start of the range's first line and that of the
   * current one, or the end.
   */
  public long bytesPassed() {
    return count == 0 ? 0 : offset() - firstOffset;
  }

  /** How many lines of the range have been reached. */
  public long count() {
    return count;
  }

  /** Whether the line is over the limit. If so, the buffer may hold only a part of it. */
  public boolean isTooLong() {
    return dropped > 0 || end() - start > maxLength;
  }

  public Rejection tooLong() {
    return new Rejection(
        RejectReason.TOO_LONG, "longer than " + limit.option() + ", " + Messages.size(maxLength));
  }

  /** The line for a reject file: all of it, or the head of one that is too long. */
  public Slice raw() {
    return new Slice().set(bytes, start, isTooLong() ? headEnd() : end());
  }

  private int headEnd() {
    int end = start + Math.min(HEAD_BYTES, maxLength);
    for (int back = 0; back < 3 && end > start && (bytes[end] & 0xc0) == 0x80; back++) {
      end--;
    }
    return end;
  }

  private int lineFeed() {
    if (lineFeed < 0) {
      lineFeed = Bytes.find(bytes, start, whole, '\n');
    }
    return lineFeed;
  }

  private int capacity() {
    return bytes.length - Bytes.PADDING;
  }

  private void skipToFirstLine() throws IOException {
    while (base < rangeEnd && read()) {
      int found = Bytes.find(bytes, 0, filled, '\n');
      if (found < filled) {
        first = found + 1;
        findWhole(found);
        return;
      }
      base += filled;
      filled = 0;
    }
  }

  /** Moves the unfinished line to the front, and reads until it is whole. */
  private boolean refill() throws IOException {
    System.arraycopy(bytes, first, bytes, 0, filled - first);
    base += first;
    filled -= first;
    first = 0;
    whole = 0;
    while (whole == 0) {
      if (filled == capacity()) {
        makeRoom();
      }
      int known = filled;
      if (!read()) {
        if (filled == 0) {
          return false;
        }
        bytes[filled++] = '\n';
      }
      findWhole(known);
    }
    return true;
  }

  /** Grows the buffer as far as the longest line allowed, then drops the middle of the line. */
  private void makeRoom() {
    int needed = maxLength + FRAME_BYTES;
    if (capacity() < needed) {
      bytes = Arrays.copyOf(bytes, (int) Math.min(2L * capacity(), needed) + Bytes.PADDING);
    } else {
      int kept = Math.min(HEAD_BYTES, maxLength) + FRAME_BYTES / 2;
      dropped += filled - kept;
      filled = kept;
    }
  }

  private boolean read() throws IOException {
    int read = stream.read(bytes, filled, Math.min(BUFFER_BYTES, capacity() - filled));
    filled += Math.max(0, read);
    return read >= 0;
  }

  private void findWhole(int from) {
    for (int position = filled - 1; position >= from; position--) {
      if (bytes[position] == '\n') {
        whole = position + 1;
        return;
      }
    }
  }
}
