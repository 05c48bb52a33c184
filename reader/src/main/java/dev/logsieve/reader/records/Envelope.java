package dev.logsieve.reader.records;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.JsonText;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What lies around the current record, gathered as the members of one JSON object. A later member
 * replaces an earlier one of the same name, so the innermost wins. Only the members that some job
 * reads are kept.
 */
@SuppressWarnings("StaticAssignmentOfThrowable") // A rejection has no stack trace.
final class Envelope {
  private static final Rejection UNFINISHED =
      new Rejection(
          RejectReason.MALFORMED,
          "its envelope is read, and the file ends inside the value around it");
  private static final Rejection DAMAGED =
      new Rejection(
          RejectReason.MALFORMED,
          "its envelope is read, and the value around it is cut short or malformed");

  /**
   * Some pages of an API have a large table beside their records. To repeat that in every row takes
   * time and space that grow with the square of the page's size, so the user must ask for it.
   */
  private static final int MOST_SAMPLED_BYTES = 256 << 10;

  private static final Rejection TOO_LARGE =
      new Rejection(
          RejectReason.TOO_LONG,
          "its envelope has a field of over "
              + Messages.size(MOST_SAMPLED_BYTES)
              + ", which --schema auto would repeat in every row; give a schema with only the"
              + " fields of _envelope that you need");

  private final LineScanner scanner;
  private final Rereading rereading;

  /**
   * For each level of the path, the window that has read its last object that was over the limit.
   */
  private final Map<Integer, Window> secondWindows = new HashMap<>();

  private @Nullable Field field;
  private boolean isSampled;
  private boolean waitsForEnd = true;

  /** Each member has a comma before it. */
  private final TextBuffer members = new TextBuffer();

  private final Slice view = new Slice();
  private @Nullable Rejection problem;
  private @Nullable Rejection malformed;

  /** How much had been gathered at some point. */
  record Extent(int length, @Nullable Rejection problem) {
    static final Extent NONE = new Extent(0, null);
  }

  /** Opens the current content once more. Each level of a path does that at most once. */
  interface Rereading {
    InputStream open(int level, long offset) throws IOException;
  }

  Envelope(LineScanner scanner, Rereading rereading) {
    this.rereading = rereading;
    this.scanner = scanner;
  }

  /** Starts on a content. By then the jobs have asked the scanner for their fields. */
  void open(RecordForm form, boolean hasSampledSchema) {
    isSampled = hasSampledSchema;
    secondWindows.clear();
    field = form.hasEnvelope() ? scanner.root().detachChild(RecordFormat.ENVELOPE) : null;
  }

  /** For a sample, which takes as much of an envelope as is there. */
  void neverWait() {
    waitsForEnd = false;
  }

  /** Whether any job reads the envelope. Otherwise nothing needs to be gathered. */
  boolean isWanted() {
    return field != null;
  }

  boolean wants(String key) {
    return field != null && field.mayWant(key);
  }

  Extent extent() {
    return new Extent(members.length(), problem);
  }

  /** Drops what was gathered since then. */
  void truncate(Extent extent) {
    members.setLength(extent.length);
    problem = extent.problem;
  }

  /**
   * Adds the members of the object at the window's position, other than the one that leads to the
   * records. Some may come after the records, so this reads the whole object first. One that is
   * over the limit does not fit the window, and is read by a second one.
   */
  void addOtherMembers(Window window, int level, String pathKey, LineLimit limit)
      throws IOException {
    Extent before = extent();
    boolean isTooLong =
        problem == null
            && window.lookAhead(
                () -> {
                  addOtherMembers(window, pathKey, limit, () -> {});
                  return window.markedLength() > limit.bytes();
                });
    if (isTooLong) {
      truncate(before);
      Window second = secondWindow(level, window.offset(), limit);
      // After damage, the second window may have read beyond this object's start.
      if (second.offset() == window.offset()) {
        addOtherMembers(second, pathKey, limit, second::mark);
      } else {
        problem = DAMAGED;
      }
    }
  }

  private Window secondWindow(int level, long start, LineLimit limit) throws IOException {
    Window second = secondWindows.get(level);
    if (second == null) {
      InputStream bytes = rereading.open(level, Content.openingOffset(start));
      second = new Window(new Content("", bytes, start, Split.TO_THE_END, null), limit.bytes());
      secondWindows.put(level, second);
    }
    second.skipTo(start);
    return second;
  }

  /** {@code beforeValue} may drop from the window what it has passed. */
  private void addOtherMembers(Window window, String pathKey, LineLimit limit, Runnable beforeValue)
      throws IOException {
    JsonStream json = new JsonStream(window);
    boolean isWhole = json.skip('{');
    while (isWhole) {
      String key = json.skipSpace() == '"' ? json.key() : null;
      isWhole = key != null && json.skip(':') && JsonStream.canStartValue(json.skipSpace());
      beforeValue.run();
      long start = window.offset();
      isWhole = isWhole && json.skipValue();
      long length = window.offset() - start;
      if (isWhole && !pathKey.equals(key) && isSampled && length > MOST_SAMPLED_BYTES) {
        problem = TOO_LARGE;
      } else if (isWhole && !pathKey.equals(key) && wants(requireNonNull(key))) {
        if (members.length() + length > limit.bytes()) {
          problem =
              new Rejection(RejectReason.TOO_LONG, "its envelope is " + limit.rejection().detail());
          return;
        }
        addValue(key, window.bytes, window.position - (int) length, window.position);
      }
      if (isWhole && !json.skip(',')) {
        break;
      }
    }
    if (!isWhole || !json.skip('}')) {
      problem = window.peek() < 0 ? UNFINISHED : DAMAGED;
    }
  }

  /** Adds a member whose value is JSON. */
  void addValue(String key, byte[] bytes, int start, int end) {
    addKey(key);
    JsonText.appendOnOneLine(bytes, start, end, members);
  }

  /** Adds a member whose value is text. */
  void addText(String key, byte[] bytes, int start, int end) {
    if (wants(key)) {
      addKey(key);
      members.appendQuoted(bytes, start, end);
    }
  }

  private void addKey(String key) {
    view.set(key);
    members.append(',');
    members.appendQuoted(view.bytes(), view.start(), view.end());
    members.append(':');
  }

  /** Whether more bytes could still add to it. */
  boolean isUnfinished() {
    return waitsForEnd && UNFINISHED.equals(problem);
  }

  /** Why a job that reads the envelope cannot accept the record, or null. */
  @Nullable Rejection problem() {
    return problem != null ? problem : malformed;
  }

  /**
   * Appends the envelope to the text of a record that was scanned, and makes it one of the record's
   * fields.
   */
  void attach(TextBuffer record) {
    int start = record.length();
    members.view(view);
    record.append('{');
    record.append(view.bytes(), Math.min(1, view.end()), view.end());
    record.append('}');
    boolean isValid = scanner.attach(requireNonNull(field), record.terminated(), start);
    malformed =
        isValid
            ? null
            : new Rejection(RejectReason.MALFORMED, "a field of its envelope is malformed");
  }
}
