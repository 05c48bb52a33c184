package dev.logsieve.reader.records;

import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import java.io.IOException;

/**
 * The lines that start in a content's range. After {@link #next}, the line lies in {@link #bytes}
 * with its line end after it.
 */
public final class Lines {
  final Window window;

  private final long rangeStart;
  private final long rangeEnd;
  private final LineLimit limit;
  private final Slice line = new Slice();
  private long firstOffset;
  private long offset;
  private long length;
  private long count;

  public Lines(Content content, LineLimit limit) {
    this.window = new Window(content, limit.bytes());
    this.rangeStart = content.start();
    this.rangeEnd = content.end();
    this.limit = limit;
  }

  public boolean next() throws IOException {
    if (!begin()) {
      return false;
    }
    window.toLineEnd();
    endHere();
    return true;
  }

  /** Moves the window from the end of one line to the start of the next, and marks that. */
  boolean begin() throws IOException {
    if (count == 0) {
      if (rangeStart > 0) {
        window.skipToLine(rangeStart, rangeEnd);
      }
      firstOffset = window.offset();
    } else if (window.peek() == '\n' && offset < rangeEnd) {
      window.position++;
    }
    window.mark();
    offset = window.offset();
    if (offset >= rangeEnd || window.peek() < 0) {
      return false;
    }
    window.skipByteOrderMark();
    window.mark();
    count++;
    return true;
  }

  /** Takes the bytes from the window's mark to its position for the line. */
  void endHere() {
    length = window.markedLength();
    if (length > 0 && window.behind(1) == '\r') {
      length--;
    }
    window.marked(line, length, limit.bytes());
  }

  public byte[] bytes() {
    return line.bytes();
  }

  /** Where the line starts, after any byte order mark. */
  public int start() {
    return line.start();
  }

  /** Where the line ends, before its LF or CRLF. */
  public int end() {
    return line.end();
  }

  /** The offset of the line's first byte in the uncompressed file. */
  public long offset() {
    return offset;
  }

  /** The line's number in its file, or 0 where the range starts too deep in it to know. */
  public long number() {
    return rangeStart == 0 ? count : 0;
  }

  /** The line's length in bytes, also if it is too long for the buffer. */
  public long length() {
    return length;
  }

  /**
   * How many uncompressed bytes lie between the start of the range's first line and that of the
   * current one, or the end.
   */
  public long bytesPassed() {
    return offset - firstOffset;
  }

  /** Whether the line is over the limit. If so, {@link #raw} is only its head. */
  public boolean isTooLong() {
    return length > limit.bytes();
  }

  public Rejection tooLong() {
    return limit.rejection();
  }

  /** The line for a reject file: all of it, or the head of one that is too long. */
  public Slice raw() {
    return line;
  }

  /** The offset after the line, before its line feed. */
  long endOffset() {
    return window.offset();
  }

  /** Whether the bytes ended before the line did. */
  boolean lacksLineFeed() {
    return window.position == window.filled;
  }
}
