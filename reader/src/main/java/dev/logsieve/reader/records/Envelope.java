package dev.logsieve.reader.records;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.JsonText;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What lies around the current record, gathered as the members of one JSON object. A later member
 * replaces an earlier one of the same name, so the innermost wins. Only the members that some job
 * reads are kept.
 */
final class Envelope {
  private static final String UNFINISHED =
      "its envelope is read, and the file ends inside the value around it";

  private final LineScanner scanner;
  private @Nullable Field field;

  /** Each member has a comma before it. */
  private final TextBuffer members = new TextBuffer();

  private final Slice view = new Slice();
  private @Nullable Rejection problem;
  private @Nullable Rejection malformed;

  /** How much had been gathered at some point. */
  record Extent(int length, @Nullable Rejection problem) {
    static final Extent NONE = new Extent(0, null);
  }

  Envelope(LineScanner scanner) {
    this.scanner = scanner;
  }

  /** Starts on a content. By then the jobs have asked the scanner for their fields. */
  void open(RecordForm form) {
    field = form.hasEnvelope() ? scanner.root().wantedChild(RecordFormat.ENVELOPE) : null;
  }

  /** If not, nothing needs to be gathered. */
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
   * records. Some may come after the records, so the whole object must fit the limit.
   */
  void addOtherMembers(Window window, String pathKey, LineLimit limit) throws IOException {
    if (problem == null) {
      window.lookAhead(
          () -> {
            boolean isWhole = addOtherMembers(new JsonStream(window), pathKey);
            if (window.markedLength() > limit.bytes()) {
              problem =
                  new Rejection(
                      RejectReason.TOO_LONG,
                      "its envelope is read, and the value around it is "
                          + limit.rejection().detail());
            } else if (!isWhole && window.peek() < 0) {
              problem = new Rejection(RejectReason.MALFORMED, UNFINISHED);
            } else if (!isWhole) {
              problem =
                  new Rejection(
                      RejectReason.MALFORMED,
                      "its envelope is read, and the value around it is cut short or malformed");
            }
            return isWhole;
          });
    }
  }

  private boolean addOtherMembers(JsonStream json, String pathKey) throws IOException {
    Window window = json.window;
    window.position++;
    do {
      String key = json.skipSpace() == '"' ? json.key() : null;
      if (key == null || !json.skip(':') || !JsonStream.canStartValue(json.skipSpace())) {
        return false;
      }
      long start = window.offset();
      if (!json.skipValue()) {
        return false;
      }
      if (!key.equals(pathKey) && wants(key)) {
        addValue(
            key, window.bytes, window.position - (int) (window.offset() - start), window.position);
      }
    } while (json.skip(','));
    return json.skip('}');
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
    return problem != null && problem.detail().equals(UNFINISHED);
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
