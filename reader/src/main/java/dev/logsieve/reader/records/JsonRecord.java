package dev.logsieve.reader.records;

import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.JsonSyntax;
import dev.logsieve.reader.json.JsonText;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.RejectReason;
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
  private final @Nullable Slice textField;
  private final Envelope envelope;
  private final Slice json = new Slice();
  private final Slice raw = new Slice();
  private final TextBuffer copy = new TextBuffer();
  private @Nullable Rejection problem;
  private String file = "";
  private String source = "";
  private boolean blank;
  private boolean plainText;
  private long count;
  private long splitOffset;
  private long offset;
  private long number;
  private long length;
  private final Slice wrapper = new Slice();

  JsonRecord(LineScanner scanner, RecordFormat format, Envelope.Rereading rereading) {
    this.scanner = scanner;
    this.limit = format.maxLine();
    this.textField = format.textField() == null ? null : Slice.of(format.textField());
    this.envelope = new Envelope(scanner, rereading);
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

  /** Why a job that reads the envelope cannot accept the record, or null. */
  public @Nullable Rejection envelopeProblem() {
    return envelope.problem();
  }

  /** The record for a reject file: all of it, or the head of one that is too long. */
  public Slice raw() {
    return raw;
  }

  /** The first line that a container's runtime wrote for the record, or an empty text. */
  Slice wrapper() {
    return wrapper;
  }

  /** The line must hold as long as the record does. */
  void setWrapper(Slice line) {
    wrapper.set(line.bytes(), line.start(), line.end());
  }

  /** The length in bytes of the whole record. */
  public long length() {
    return length;
  }

  /** The file or the member of an archive that has the record, as messages show it. */
  public String file() {
    return file;
  }

  /** The id of the record's file in an incremental load, or else an empty text. */
  public String source() {
    return source;
  }

  void enter(String name, String id) {
    file = name;
    source = id;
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

  /** A framing fills this before it hands over the record. */
  Envelope envelope() {
    return envelope;
  }

  /** Whether its text is a well-formed object, which no further byte can be a part of. */
  boolean isObject() {
    return problem == null && !blank && !plainText;
  }

  LineLimit limit() {
    return limit;
  }

  /**
   * Starts the next record. One of {@link #confirm}, {@link #take}, {@link #takeLine} and {@link
   * #reject} must follow.
   */
  void begin(long ownerOffset, long startOffset, long lineNumber) {
    splitOffset = ownerOffset;
    offset = startOffset;
    number = lineNumber;
    count++;
    wrapper.set(wrapper.bytes(), 0, 0);
    blank = false;
    plainText = false;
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
      if (envelope.isWanted()) {
        copy.clear();
        copy.append(json);
        scanner.moveBy(-start);
        useCopy();
      }
    }
  }

  /**
   * The record is this text, which may have line breaks. If it is too long, the text may be only
   * its head. A line feed and padding must come somewhere after the text.
   */
  void take(Slice text, long wholeLength) {
    int end = text.length() == wholeLength ? tryObject(text.bytes(), text.start()) : -1;
    if (end == text.end()) {
      confirm(text.bytes(), text.start(), end);
      return;
    }
    setRaw(text, wholeLength);
    if (problem == null) {
      copy.clear();
      JsonText.appendOnOneLine(text.bytes(), text.start(), text.end(), copy);
      scanCopy();
    }
  }

  /** As {@link #take}, but a line of plain text becomes a record of the text field. */
  void takeLine(Slice line, long wholeLength) {
    if (textField == null || wholeLength > limit.bytes() || !isPlainText(line)) {
      take(line, wholeLength);
      return;
    }
    setRaw(line, wholeLength);
    if (!Bytes.isUtf8(line.bytes(), line.start(), line.end())) {
      problem = new Rejection(RejectReason.NOT_UTF8, "the text is not UTF-8");
      return;
    }
    copy.clear();
    copy.append('{');
    copy.appendQuoted(textField.bytes(), textField.start(), textField.end());
    copy.append(':');
    copy.appendQuoted(line.bytes(), line.start(), line.end());
    copy.append('}');
    plainText = true;
    scanCopy();
  }

  /** A line with a zero byte stays a reject, so that a binary file is never taken for a log. */
  static boolean isPlainText(Slice line) {
    int first = skipSpace(line, line.start());
    if (first == line.end() || Bytes.find(line.bytes(), first, line.end(), '\0') < line.end()) {
      return false;
    }
    int second = skipSpace(line, first + 1);
    return line.bytes()[first] != '{'
        || second == line.end()
        || !beginsObject(line.bytes()[second], line.bytes()[second + 1]);
  }

  /**
   * Whether a brace and these two bytes begin JSON: an object, or one that was cut after its brace
   * and has the next glued to it.
   */
  static boolean beginsObject(int second, int third) {
    return canFollowBrace(second) || (second == '{' && third == '"');
  }

  /** Whether a brace and this byte begin like a JSON object. Those of { port: 3000 } do not. */
  static boolean canFollowBrace(int next) {
    return next == '"' || next == '}';
  }

  private static int skipSpace(Slice text, int start) {
    int position = start;
    while (position < text.end() && Brackets.isSpace(text.bytes()[position])) {
      position++;
    }
    return position;
  }

  /** Whether the record was made from a line of plain text. */
  public boolean isText() {
    return plainText;
  }

  boolean takesText() {
    return textField != null;
  }

  /** Whether it is a line of plain text that ends with a JSON object, as AWS Lambda prints them. */
  public boolean isTextBeforeObject() {
    if (!plainText || Bytes.find(raw.bytes(), raw.start(), raw.end(), '}') == raw.end()) {
      return false;
    }
    // The text of a string may have line breaks.
    Slice text = Slice.of(raw.toString().strip().replace('\n', ' '));
    TextBuffer line = new TextBuffer();
    line.append(text);
    byte[] bytes = line.terminated();
    int lineEnd = line.length();
    for (int brace = Bytes.find(bytes, 0, lineEnd, '{'); brace < lineEnd; ) {
      int end = JsonSyntax.skipValue(bytes, brace, 0);
      if (end == lineEnd && end > brace + 2) {
        return true;
      }
      brace =
          Bytes.find(
              bytes, Math.min(lineEnd, Math.max(brace + 1, end < 0 ? ~end : end)), lineEnd, '{');
    }
    return false;
  }

  /** Rejects some bytes that are no record. The reason stands even if they are too long to keep. */
  void reject(Rejection reason, Slice text, long wholeLength) {
    setRaw(text, wholeLength);
    problem = reason;
  }

  private void scanCopy() {
    byte[] bytes = copy.terminated();
    blank = LineScanner.isBlank(bytes, 0);
    try {
      if (!blank) {
        scanner.scan(bytes, 0);
        useCopy();
      }
    } catch (Rejection rejection) {
      problem = rejection;
    }
  }

  /**
   * The scanner's fields are in the copy. Readers take one array, so the envelope goes there too.
   */
  private void useCopy() {
    int end = copy.length();
    if (envelope.isWanted()) {
      envelope.attach(copy);
    }
    json.set(copy.terminated(), 0, end);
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
