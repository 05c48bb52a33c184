package dev.logsieve.reader.records;

import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.json.JsonSyntax;
import dev.logsieve.reader.json.JsonText;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The values at a path in each top-level JSON value. It walks down the path as the bytes go by, so
 * a document may be far larger than memory. All the records of a document belong to the split in
 * which the document starts.
 */
final class Documents implements Framing {
  private final Content content;
  private final RecordForm.JsonPath path;
  private final @Nullable String[] steps;
  private final JsonRecord record;
  private final int limit;
  private final Window window;
  private final JsonStream json;
  private final Slice text = new Slice();
  private final TextBuffer unescaped = new TextBuffer();

  /** For each open container, what the envelope had before it was entered. */
  private final Envelope.Extent[] envelopes;

  /** How many containers on the path are open. */
  private int level;

  private boolean justOpened;

  /**
   * Whether the current element, or top-level value, has led to a record or to a further array on
   * the path.
   */
  private boolean reached;

  private long firstOffset = -1;
  private long boundaryOffset;
  private boolean ranOut;
  private boolean skippedDamage;

  /**
   * Whether the last value of the bytes was taken for a document, but may yet prove to be a record.
   */
  private boolean endsInDoubt;

  Documents(Content content, RecordForm.JsonPath path, JsonRecord record) {
    this.content = content;
    this.path = path;
    this.steps = path.steps().toArray(String[]::new);
    this.record = record;
    this.limit = record.limit().bytes();
    this.window = new Window(content, limit);
    this.json = new JsonStream(window);
    this.envelopes = new Envelope.Extent[steps.length];
  }

  @Override
  public boolean next() throws IOException {
    if (firstOffset < 0) {
      if (content.start() > 0) {
        json.skipToBoundary(content.start(), content.end());
      }
      firstOffset = window.offset();
      boundaryOffset = firstOffset;
    }
    ranOut = false;
    skippedDamage = false;
    window.mark();
    while (level > 0 || toNextDocument()) {
      if (level == 0 ? startDocument() : advanceInContainer()) {
        return true;
      }
    }
    return false;
  }

  private boolean toNextDocument() throws IOException {
    if (boundaryOffset >= content.end()) {
      return false;
    }
    json.skipSpace();
    window.skipByteOrderMark();
    if (json.skipSpace() < 0) {
      return false;
    }
    if (json.isAtBoundary()) {
      boundaryOffset = window.offset();
    }
    return boundaryOffset < content.end();
  }

  // Each of the following steps returns whether it has made a record or a reject.

  private boolean startDocument() throws IOException {

    record.envelope().truncate(Envelope.Extent.NONE);
    startElement();
    if ((window.peek() == '[' || window.peek() == '{') && !isText()) {
      return enterValue();
    }
    // Brackets in a string can seem to end a damaged value. This is then the rest of that value.
    if ((record.problem() != null && record.offset() + record.length() == window.offset())
        || (!JsonStream.canStartValue(window.peek()) && indent() < 0)) {
      return unexpected();
    }
    window.position -= Math.max(0, indent());
    window.mark();
    window.toLineEnd();
    ranOut = window.position == window.filled;
    long length = window.markedLength() - (window.behind(1) == '\r' ? 1 : 0);
    record.takeLine(beginRecord(length), length);
    return true;
  }

  /**
   * How many spaces and tabs lie between the line's start and the position, or -1 if anything else
   * does.
   */
  private int indent() {
    int count = 0;
    while (count < Window.BEHIND - 1
        && (window.behind(count + 1) == ' ' || window.behind(count + 1) == '\t')) {
      count++;
    }
    return window.behind(count + 1) == '\n' || window.offset() == count ? count : -1;
  }

  /** Whether the bracket at the position opens a line of text, such as { port: 3000 } or [INFO]. */
  private boolean isText() throws IOException {
    int next = record.takesText() ? window.peek(Brackets.afterBrace(window)) : -1;
    return next > ' '
        && (window.peek() == '{' ? !Brackets.beginsObject(window) : "{\"[]".indexOf(next) < 0);
  }

  private void startElement() {
    window.mark();
    reached = false;
  }

  private boolean advanceInContainer() throws IOException {
    String wantedKey = steps[level - 1];
    if (json.skip(wantedKey == null ? ']' : '}')) {
      record.envelope().truncate(envelopes[--level]);
      justOpened = false;
      return endValue();
    }
    if (!(justOpened || json.skip(',')) || !JsonStream.canStartValue(json.skipSpace())) {
      return unexpected();
    }
    justOpened = false;
    if (wantedKey == null) {
      startElement();
      return enterValue();
    }
    if (window.peek() != '"') {
      return unexpected();
    }
    String key = json.key();
    if (key == null) {
      return cutShort();
    }
    if (!json.skip(':') || !JsonStream.canStartValue(json.skipSpace())) {
      return unexpected();
    }

    return key.equals(wantedKey) ? enterValue() : !json.skipValue() && cutShort();
  }

  /**
   * A document that was cut after a comma would take the next document for a record. That one has
   * the path's first key, and no comma or bracket follows it. The window stands after the value.
   */
  private boolean isNextDocument() throws IOException {
    return level > 0
        && steps[0] != null
        && window.lookAhead(
            () -> ",]}".indexOf(json.skipSpace()) < 0 && window.markedLength() <= limit)
        && window
            .marked(text, window.markedLength(), limit)
            .toString()
            .contains('"' + steps[0] + '"');
  }

  /** The window stands at a value on the path. */
  private boolean enterValue() throws IOException {
    if (level == steps.length) {
      return takeRecord();
    }
    String step = steps[level];
    if (window.peek() != (step == null ? '[' : '{')) {
      return json.skipValue() ? endValue() : cutShort();
    }
    envelopes[level++] =
        record.envelope().isWanted() ? record.envelope().extent() : Envelope.Extent.NONE;
    if (step == null) {
      reached = true;
    } else if (record.envelope().isWanted()) {
      record.envelope().addOtherMembers(window, level, step, record.limit());
    }
    window.position++;
    justOpened = true;
    return false;
  }

  /** A value on the path has ended. */
  private boolean endValue() {
    if (reached || (level > 0 && steps[level - 1] != null)) {
      return false;
    }
    reached = true;
    return reject(
        new Rejection(
            RejectReason.MISSING_PATH,
            "the value lacks the path " + path + ", or has another kind of value there"));
  }

  private boolean takeRecord() throws IOException {
    reached = true;
    window.mark();
    int first = window.peek();
    int end = record.tryObject(window.bytes, window.position);
    if (end >= 0 && (level == 0 || ",]}".indexOf(window.bytes[end]) >= 0)) {
      window.position = end;
      record.begin(boundaryOffset, window.markOffset(), 0);
      record.confirm(window.bytes, window.mark, end);
      return true;
    }
    if (!json.skipValue()) {
      justOpened = json.isAtNextElement && level > 0 && steps[level - 1] == null;
      return justOpened
          ? reject(
              new Rejection(RejectReason.MALFORMED, "the record lacks a closing quote or brace"))
          : cutShort();
    }
    if (first == '{' && isNextDocument()) {
      endsInDoubt = window.lookAhead(() -> json.skipSpace() < 0);
      window.position = window.mark;
      return cutShort();
    }
    // The next document's first quote can seem to close a string that was cut short.
    if (first == '"'
        && window.behind(2) == '{'
        && window.peek() >= 0
        && ",]} \t\r\n".indexOf(window.peek()) < 0) {
      return unexpected();
    }
    long length = window.markedLength();
    Slice value = beginRecord(length);
    if (first == '"'
        && length <= limit
        && JsonSyntax.skipString(value.bytes(), value.start()) == value.end()) {
      takeString(value);
    } else {
      record.take(value, length);
    }
    return true;
  }

  /** The record is the text in a string, less any line end. */
  private void takeString(Slice string) {
    unescaped.clear();
    JsonText.unescape(string.bytes(), string.start(), string.end(), unescaped);
    byte[] bytes = unescaped.terminated();
    int end = unescaped.length();
    while (end > 0 && (bytes[end - 1] == '\n' || bytes[end - 1] == '\r')) {
      end--;
    }
    record.takeLine(text.set(bytes, 0, end), end);
  }

  private boolean unexpected() throws IOException {
    if (window.peek() < 0
        || (window.peek() == '{' && (window.behind(1) == '\n' || isAtGluedDocument()))) {
      return cutShort();
    }
    long place = window.offset();
    json.skipDamage();
    skippedDamage = true;
    level = 0;
    return reject(
        new Rejection(
            RejectReason.MALFORMED,
            Rejection.Fault.DOCUMENT,
            "the document is malformed at byte "
                + place
                + " of the file, and its rest cannot be read"));
  }

  /**
   * A document that was cut has taken the next one for a value. The one after that is glued to it,
   * and unlike an element that lacks its comma, no comma or bracket follows it.
   */
  private boolean isAtGluedDocument() throws IOException {
    return steps.length > 0
        && steps[0] != null
        && window.behind(1) == '}'
        && window.lookAhead(
            () ->
                json.skipValue()
                    && ",]}".indexOf(json.skipSpace()) < 0
                    && window.markedLength() <= limit);
  }

  private boolean cutShort() throws IOException {
    ranOut = window.peek() < 0;
    level = 0;
    return reject(
        new Rejection(
            RejectReason.MALFORMED, Rejection.Fault.DOCUMENT, "the document is cut short"));
  }

  /** Rejects all the bytes since the last record, or since the current element began. */
  private boolean reject(Rejection reason) {
    record.reject(reason, beginRecord(window.markedLength()), window.markedLength());
    return true;
  }

  /** Starts a record at the window's mark. Returns its bytes, or their head. */
  private Slice beginRecord(long length) {
    record.begin(boundaryOffset, window.markOffset(), 0);
    return window.marked(text, length, limit);
  }

  @Override
  public long bytesPassed() {
    return window.offset() - firstOffset;
  }

  @Override
  public long recordEnd() {
    return window.offset();
  }

  /**
   * The rest of a damaged document is rejected again if it grows. Its last two bytes may be a line
   * end.
   */
  @Override
  public long lastPart() {
    return skippedDamage ? Math.max(record.offset(), window.offset() - 3) : record.offset();
  }

  @Override
  public boolean isUnfinished() {
    return ranOut || endsInDoubt || record.envelope().isUnfinished();
  }
}
