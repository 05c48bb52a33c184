package dev.logsieve.reader.records;

import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.json.JsonSyntax;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The current record of a split. It is blank, or has a {@link #problem}, or is an object whose
 * fields the scanner has found in {@link #bytes}. It holds until the next record is read.
 */
public final class JsonRecord {
  private final LineScanner scanner;
  private final LineLimit limit;
  private final Slice json = new Slice();
  private final Slice raw = new Slice();
  private final TextBuffer copy = new TextBuffer();
  private @Nullable Rejection problem;
  private boolean blank;
  private long count;
  private long splitOffset;
  private long offset;
  private long number;
  private long length;

  JsonRecord(LineScanner scanner, LineLimit limit) {
    this.scanner = scanner;
    this.limit = limit;
  }

  public byte[] bytes() {
    return json.bytes();
  }

  /** Where the object starts in {@link #bytes}. It has no line break. */
  public int start() {
    return json.start();
  }

  public int end() {
    return json.end();
  }

  public boolean isBlank() {
    return blank;
  }

  /** Why no job can accept the record, or null. */
  public @Nullable Rejection problem() {
    return problem;
  }

  /** The record for a reject file: all of it, or the head of one that is too long. */
  public Slice raw() {
    return raw;
  }

  /** The length in bytes of the whole record. */
  public long length() {
    return length;
  }

  /** Where the record starts in its uncompressed file. */
  public long offset() {
    return offset;
  }

  /**
   * The number of the line that starts with the record, or 0 if there is none or it is not known.
   */
  public long number() {
    return number;
  }

  /**
   * The start of the record's line or top-level value. The split that has this offset reads the
   * record.
   */
  public long splitOffset() {
    return splitOffset;
  }

  /** The record's place in its split, counting from 1. */
  public long count() {
    return count;
  }

  LineLimit limit() {
    return limit;
  }

  /**
   * Starts the next record. One of {@link #confirm}, {@link #take} and {@link #reject} must follow.
   */
  void begin(long ownerOffset, long startOffset, long lineNumber) {
    splitOffset = ownerOffset;
    offset = startOffset;
    number = lineNumber;
    count++;
    blank = false;
    problem = null;
  }

  /** As {@link LineScanner#tryValue}, for an object after any spaces. */
  int tryObject(byte[] bytes, int start) {
    int brace = JsonSyntax.skipSpace(bytes, start);
    return bytes[brace] == '{' ? scanner.tryValue(bytes, brace) : ~brace;
  }

  /** The record is the object that was tried last. */
  void confirm(byte[] bytes, int start, int end) {
    setRaw(json.set(bytes, start, end), end - start);
    if (problem == null) {
      scanner.confirm();
    }
  }

  /** The record is this text. If it is too long, the text may be only its head. */
  void take(Slice text, long wholeLength) {
    setRaw(text, wholeLength);
    if (problem != null) {
      return;
    }
    copy.clear();
    copy.append(text);
    json.set(copy.terminated(), 0, copy.length());
    blank = LineScanner.isBlank(json.bytes(), 0);
    try {
      if (!blank) {
        scanner.scan(json.bytes(), 0);
      }
    } catch (Rejection rejection) {
      problem = rejection;
    }
  }

  private void setRaw(Slice text, long wholeLength) {
    raw.set(text.bytes(), text.start(), text.end());
    length = wholeLength;
    if (length > limit.bytes()) {
      problem = limit.rejection();
      if (text.length() == length) {
        Window.headOf(raw, text.bytes(), text.start(), limit.bytes());
      }
    }
  }
}
