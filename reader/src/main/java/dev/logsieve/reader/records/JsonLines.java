package dev.logsieve.reader.records;

import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.json.JsonSyntax;
import java.io.IOException;

/**
 * The default form: a record ends at a line break, or where the next object begins. All the records
 * of a line belong to the split in which the line starts.
 */
final class JsonLines implements Framing {
  private final Lines lines;
  private final Window window;
  private final JsonRecord record;

  /** Whether the window stands at a further record of the current line. */
  private boolean insideLine;

  /** The offset of the last line feed that is known to be in the buffer. */
  private long lastLineFeed = -1;

  JsonLines(Content content, JsonRecord record) {
    this.lines = new Lines(content, record.limit());
    this.window = lines.window;
    this.record = record;
  }

  @Override
  public boolean next() throws IOException {
    if (insideLine) {
      window.mark();
      record.begin(lines.offset(), window.offset(), 0);
    } else if (lines.begin()) {
      record.begin(lines.offset(), lines.offset(), lines.number());
      if (window.offset() > lastLineFeed) {
        loadLine();
      }
    } else {
      return false;
    }
    if (!scanInPlace()) {
      findEnd();
      lines.endHere();
      record.takeLine(lines.raw(), lines.length());
    }
    return true;
  }

  /** Reads until the line is whole in the buffer, if it fits. */
  private void loadLine() throws IOException {
    int searched = 0;
    do {
      for (int index = window.filled - 1; index >= window.position + searched; index--) {
        if (window.bytes[index] == '\n') {
          lastLineFeed = window.offset() + index - window.position;
          return;
        }
      }
      searched = window.filled - window.position;
    } while (window.hasRoom() && window.readMore());
  }

  /** The usual case, in which the scanner finds the record's end as it checks it. */
  private boolean scanInPlace() {
    byte[] bytes = window.bytes;
    int start = window.position;
    int end = record.tryObject(bytes, start);
    if (end < 0) {
      return false;
    }
    int next = JsonSyntax.skipSpace(bytes, end);
    if (next == window.filled || (bytes[next] != '\n' && bytes[next] != '{')) {
      return false;
    }
    insideLine = bytes[next] == '{';
    window.position = next;
    record.confirm(bytes, start, bytes[next - 1] == '\r' ? next - 1 : next);
    return true;
  }

  /**
   * Moves to the end of a record of any length, which may be malformed. Text that is no object
   * takes its whole line.
   */
  private void findEnd() throws IOException {
    while (window.peek() != '\n' && Brackets.isSpace(window.peek())) {
      window.position++;
    }
    insideLine = false;
    if (window.peek() != '{') {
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
}
