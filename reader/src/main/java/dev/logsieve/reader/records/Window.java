package dev.logsieve.reader.records;

import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.Slice;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A moving view of a stream, in one reused buffer. The bytes from {@link #mark} on stay in the
 * buffer, so that they can be scanned in place or kept as a reject. If they outgrow a limit, only
 * their head is kept.
 *
 * <p>A line feed and padding always follow the data, as {@link LineScanner} needs. Reading more may
 * move the data, so an index holds only until then.
 */
final class Window {
  private static final int BUFFER_BYTES = 256 << 10;

  /** How much of an overlong record is kept. */
  private static final int HEAD_BYTES = 4096;

  /** How many bytes before the position stay in the buffer in any case. */
  static final int BEHIND = 1024;

  /** How far beyond the position a caller may peek. */
  static final int AHEAD = 64 << 10;

  /** Room for a line's end and for peeking, which do not count towards a record's length. */
  private static final int SLACK = AHEAD + 16;

  byte[] bytes;
  int position;
  int mark;
  int filled;

  private final InputStream stream;
  private final int most;

  /** The offset in the stream of the buffer's first byte. */
  private long base;

  private long markOffset;

  /** Set once the marked bytes have outgrown the limit. */
  private byte @Nullable [] head;

  private boolean atEnd;
  private boolean lookingAhead;

  /**
   * Makes a window that starts at the content's opening offset, and can hold {@code limit} marked
   * bytes.
   */
  Window(Content content, int limit) {
    this.stream = content.bytes();
    this.most = limit + SLACK;
    this.base = Content.openingOffset(content.start());
    // It grows with the data, as most of a scan's files may be tiny.
    this.bytes = new byte[HEAD_BYTES + Bytes.PADDING];
  }

  long offset() {
    return base + position;
  }

  void mark() {
    mark = position;
    markOffset = offset();
    if (head != null) {
      head = null;
    }
  }

  long markOffset() {
    return markOffset;
  }

  /** The number of bytes from the mark to the position. */
  long markedLength() {
    return offset() - markOffset;
  }

  /** Whether more can be read without dropping any of the marked bytes. */
  boolean hasRoom() {
    return head == null && filled - mark <= most;
  }

  /**
   * Points {@code target} at the first {@code length} marked bytes, or at their head if they are
   * over {@code limit}.
   */
  Slice marked(Slice target, long length, int limit) {
    return length <= limit
        ? target.set(bytes, mark, mark + (int) length)
        : head == null ? headOf(target, bytes, mark, limit) : headOf(target, head, 0, limit);
  }

  /** The head of a text that is longer than {@code limit}. It ends between two characters. */
  static Slice headOf(Slice target, byte[] text, int start, int limit) {
    int end = start + Math.min(HEAD_BYTES, limit);
    for (int back = 0; back < 3 && (text[end] & 0xc0) == 0x80; back++) {
      end--;
    }
    return target.set(text, start, end);
  }

  /** The byte at the position, or -1 at the end. */
  int peek() throws IOException {
    return position < filled ? bytes[position] & 0xff : peek(0);
  }

  /** The byte that lies up to {@link #AHEAD} further on, or -1 beyond the end. */
  int peek(int ahead) throws IOException {
    while (position + ahead >= filled) {
      if (!readMore()) {
        return -1;
      }
    }
    return bytes[position + ahead] & 0xff;
  }

  /** One of the last few bytes, or -1 before the start. */
  int behind(int back) {
    return position < back ? -1 : bytes[position - back] & 0xff;
  }

  void skipByteOrderMark() throws IOException {
    if (peek() == 0xef && peek(1) == 0xbb && peek(2) == 0xbf) {
      position += 3;
    }
  }

  /** Moves to the next line feed, or to the end. */
  void toLineEnd() throws IOException {
    do {
      position = Bytes.find(bytes, position, filled, '\n');
    } while (position == filled && readMore());
  }

  /** Moves on to an offset, or to the end. It keeps no bytes. */
  void skipTo(long target) throws IOException {
    while (offset() < target && peek() >= 0) {
      position = (int) Math.min(filled, target - base);
      mark();
    }
  }

  /**
   * Moves to the start of the first line from {@code start} on, but not far beyond {@code end}. It
   * keeps no bytes.
   */
  void skipToLine(long start, long end) throws IOException {
    while (offset() < end && peek() >= 0 && (offset() < start || behind(1) != '\n')) {
      position = Math.min(Bytes.find(bytes, position, filled, '\n') + 1, filled);
      mark();
    }
  }

  /**
   * Runs a step that reads on, and then returns to the position. To the step, the stream ends where
   * the limit is reached.
   */
  <T> T lookAhead(IOSupplier<T> step) throws IOException {
    long from = offset();
    lookingAhead = true;
    T result = step.get();
    lookingAhead = false;
    position = (int) (from - base);
    return result;
  }

  /** Returns false at the end of the stream. */
  boolean readMore() throws IOException {
    if (atEnd || (lookingAhead && !hasRoom())) {
      return false;
    }
    if (!hasRoom()) {
      if (head == null) {
        head = Arrays.copyOfRange(bytes, mark, mark + HEAD_BYTES + Bytes.PADDING);
      }
      mark = position;
    }
    makeRoom();
    int count = stream.read(bytes, filled, Math.min(BUFFER_BYTES, capacity() - filled));
    atEnd = count < 0;
    filled += Math.max(0, count);
    bytes[filled] = '\n';
    return !atEnd;
  }

  private int capacity() {
    return bytes.length - Bytes.PADDING;
  }

  /** Each byte is moved only a few times, however long its record is. */
  private void makeRoom() {
    int spent = Math.max(0, mark - BEHIND);
    boolean full = filled == capacity();
    if (full || spent > filled / 2) {
      System.arraycopy(bytes, spent, bytes, 0, filled - spent);
      base += spent;
      position -= spent;
      mark -= spent;
      filled -= spent;
    }
    if (full && (capacity() < BUFFER_BYTES || spent < capacity() / 8)) {
      long largest = most + most / 6L + BUFFER_BYTES;
      long wanted = capacity() < BUFFER_BYTES ? 8L * capacity() : 2L * capacity();
      if (capacity() < largest) {
        bytes = Arrays.copyOf(bytes, (int) Math.min(wanted, largest) + Bytes.PADDING);
      }
    }
  }
}
