package dev.logsieve.reader.records;

import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.json.JsonSyntax;
import java.io.IOException;

/**
 * The default form: a record ends at a line break, or where the next object begins. All the records
 * of a line belong to the split in which the line starts.
 */
final class JsonLines implements Framing {
  /**
   * A scan that the buffer's end cuts off can fail this far before that end, at the start of
   * -Infinity.
   */
  private static final int LONGEST_WORD = 9;

  private final Lines lines;
  private final Window window;
  private final JsonRecord record;

  /** Whether the window stands at a further record of the current line. */
  private boolean insideLine;

  JsonLines(Content content, JsonRecord record) {
    this.lines = new Lines(content, record.limit());
    this.window = lines.window;
    this.record = record;
  }

  @Override
  public boolean next() throws IOException {
    boolean opensLine = !insideLine;
    if (insideLine) {
      window.mark();
      record.begin(lines.offset(), window.offset(), 0);
    } else if (lines.begin()) {
      record.begin(lines.offset(), lines.offset(), lines.number());

    } else {
      return false;
    }
    if (!scanInPlace()) {
      findEnd(opensLine && record.takesText());
      lines.endHere();
      if (opensLine) {
        record.takeLine(lines.raw(), lines.length());
      } else {
        record.take(lines.raw(), lines.length());
      }
    }
    return true;
  }

  /** Doubles what the buffer has of the record, so that scanning it anew each time stays linear. */
  private boolean readFurther() throws IOException {
    int before = window.filled - window.position;
    boolean more = true;
    while (more && window.filled - window.position <= 2L * before) {
      more = window.hasRoom() && window.readMore();
    }
    return window.filled - window.position > before;
  }

  /** The usual case, in which the scanner finds the record's end as it checks it. */
  private boolean scanInPlace() throws IOException {
    // With recursion in place of this loop, the JIT would compile the scanner into it twice.
    do {
      int end = record.tryObject(window.bytes, window.position);
      int next = end < 0 ? ~end : JsonSyntax.skipSpace(window.bytes, end);
      if (end == JsonSyntax.TOO_DEEP || next < window.filled - (end < 0 ? LONGEST_WORD : 0)) {
        return end >= 0 && endAt(next);
      }
    } while (readFurther());
    return false;
  }

  /** Takes the scanned object, if a line break or another object is at this position after it. */
  private boolean endAt(int next) {
    byte[] bytes = window.bytes;
    if (bytes[next] != '\n' && bytes[next] != '{') {
      return false;
    }
    insideLine = bytes[next] == '{';
    record.confirm(bytes, window.position, bytes[next - 1] == '\r' ? next - 1 : next);
    window.position = next;
    return true;
  }

  /**
   * Moves to the end of a record of any length, which may be malformed. Text that is no object
   * takes its whole line.
   */
  private void findEnd(boolean mayBeText) throws IOException {
    while (window.peek() != '\n' && Brackets.isSpace(window.peek())) {
      window.position++;
    }
    insideLine = false;
    if (window.peek() != '{' || (mayBeText && !Brackets.beginsObject(window))) {
      window.toLineEnd();
      return;
    }
    Brackets brackets = new Brackets(window);
    while (!insideLine && window.peek() >= 0 && window.peek() != '\n') {
      brackets.step();
      insideLine = brackets.isAtNextObject();
    }
  }

  @Override
  public long bytesPassed() {
    return lines.bytesPassed() + (insideLine ? window.offset() - lines.offset() : 0);
  }

  @Override
  public long recordEnd() {
    return lines.endOffset();
  }

  @Override
  public long lastPart() {
    return record.offset();
  }

  @Override
  public boolean isUnfinished() {
    return lines.lacksLineFeed() && !record.isObject();
  }
}
