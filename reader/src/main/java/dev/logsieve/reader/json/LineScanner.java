package dev.logsieve.reader.json;

import static dev.logsieve.reader.json.JsonSyntax.skipSpace;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Checks that a line is one JSON object, finds its end, and notes where the wanted fields lie, all
 * in one pass that allocates nothing.
 *
 * <p>Three things make it fast.
 *
 * <ul>
 *   <li><b>The line feed is a sentinel.</b> The caller promises one after the line, and {@link
 *       Bytes#PADDING} readable bytes after that. JSON on one line allows it nowhere, so no loop
 *       tests for the end of the data, and nobody searches for the line's end beforehand.
 *   <li><b>Strings and digits are crossed eight bytes at a time</b>, in {@link JsonSyntax}.
 *   <li><b>Keys are predicted.</b> A program writes its keys in much the same order on every line.
 *       So each field remembers the bytes between its value and the next one, such as {@code
 *       ,"url":}. When they come again, one masked comparison has checked the comma, the key and
 *       the colon, and has identified the field. When they do not, the key is parsed and looked up,
 *       and the prediction is replaced. A prediction only ever holds bytes that were checked, so it
 *       changes the speed and never the result.
 * </ul>
 *
 * <p>One scanner serves one split, on one thread.
 */
public final class LineScanner {
  private final Field root = Field.root();

  /** Fields that are new in this line. They count as seen only if it proves well-formed. */
  private final Set<Field> newcomers = new HashSet<>();

  /** The fields that first appeared in the last line. */
  private final List<Field> admitted = new ArrayList<>();

  private final Map<Object, Object> shared = new HashMap<>();
  private final List<Object> rescueSchemas = new ArrayList<>();

  /** The members of the current record that the schema of some {@link RescuedJson} lacks. */
  final Spans undeclared = new Spans();

  /** The fields of this record whose value was rounded to a DOUBLE. */
  final List<Field> rounded = new ArrayList<>();

  /** A bit for each {@link RescuedJson} that leaves out the members whose value is null. */
  long ignoringNulls;

  private long version;

  /**
   * Whether the fields are on a value that was not confirmed. It may have ended inside any of them.
   */
  private boolean unconfirmed;

  /** The second result of {@link #member}. */
  private Field parsed = root;

  /** Changes whenever the fields are put on other values. */
  public long version() {
    return version;
  }

  /** One object for all who ask with an equal key, so that the readers of a scan can share work. */
  public <T> T shared(Object key, Class<T> type, Supplier<T> make) {
    return type.cast(shared.computeIfAbsent(key, absent -> make.get()));
  }

  /** A run has at most two schemas that rescue: its ingest's, and that of its other jobs. */
  long rescueBit(Object schema) {
    if (!rescueSchemas.contains(schema)) {
      rescueSchemas.add(schema);
    }
    return 1L << rescueSchemas.indexOf(schema);
  }

  public boolean hasRescuers() {
    return !rescueSchemas.isEmpty();
  }

  void fieldsMoved() {
    version++;
  }

  public Field root() {
    return root;
  }

  /** Whether the line at {@code start} holds only white space. */
  public static boolean isBlank(byte[] bytes, int start) {
    return bytes[skipSpace(bytes, start)] == '\n';
  }

  /** Scans the line at {@code start}, and returns the position of its line feed. */
  public int scan(byte[] bytes, int start) throws Rejection {
    int first = skipSpace(bytes, start);
    int end = tryValue(bytes, first);
    int lineFeed = end < 0 ? end : skipSpace(bytes, end);
    if (lineFeed < 0 || bytes[lineFeed] != '\n' || bytes[first] != '{') {
      throw explain(bytes, start, lineFeed);
    }
    confirm();
    return lineFeed;
  }

  /**
   * Scans the value at {@code start}, whatever follows it. Returns the position after it, or a
   * failure as {@link JsonSyntax} does. If the caller takes the value for a record, it must call
   * {@link #confirm}.
   */
  public int tryValue(byte[] bytes, int start) {
    version++;
    if (!admitted.isEmpty()) {
      admitted.clear();
    }
    if (unconfirmed) {
      root.clearAll();
      newcomers.clear();
    }
    root.clearChildren();
    undeclared.count = 0;
    rounded.clear();
    unconfirmed = true;
    return value(bytes, start, root, 0);
  }

  /** The value that was tried last is a record, so its keys count as seen. */
  public void confirm() {
    unconfirmed = false;
    admitNewcomers();
  }

  /** Puts {@code element} on a value inside a line that was scanned, and finds its members. */
  public void place(Field element, byte[] bytes, int start, int end) {
    version++;
    element.start = start;
    element.end = end;
    if (element.members != null) {
      element.clearChildren();
      value(bytes, start, element, 0);
      admitNewcomers();
    }
  }

  /** The record was copied to another array, in which it lies this much further on. */
  public void moveBy(int distance) {
    root.moveChildren(distance);
    undeclared.moveBy(distance);
  }

  /**
   * Puts a field of the record on an object that lies outside the record. Returns whether that
   * object is well-formed.
   */
  public boolean attach(Field field, byte[] bytes, int start) {
    field.clearAll();
    int end = value(bytes, start, field, 0);
    boolean isValid = end >= 0 && bytes[end] == '\n';
    field.start = isValid ? start : -1;
    field.end = end;
    field.seen = true;
    field.isPlain = false;
    if (isValid) {
      admitNewcomers();
    } else {
      field.clearAll();
      newcomers.clear();
    }
    return isValid;
  }

  /**
   * Forgets the undeclared keys that first appeared in the last line, so that a rejected line's
   * keys are not reported.
   */
  public void forgetNewKeys() {
    admitted.forEach(field -> field.seen = field.wanted);
  }

  private int value(byte[] bytes, int position, Field field, int depth) {
    Members members = field.members;
    return members != null && bytes[position] == '{'
        ? object(bytes, position, members, depth + 1)
        : JsonSyntax.skipValue(bytes, position, depth);
  }

  private int object(byte[] bytes, int brace, Members members, int depth) {
    if (depth > JsonSyntax.MAX_DEPTH) {
      return JsonSyntax.TOO_DEEP;
    }
    Prediction prediction = members.opening;
    int position = brace + 1;
    while (true) {
      int member = position;
      Field field = prediction.field;
      if (field != null && prediction.matches(bytes, position)) {
        position += prediction.length;
      } else {
        int next = skipSpace(bytes, position);
        if (bytes[next] == '}') {
          return next + 1;
        }
        position = member(bytes, position, members, prediction);
        if (position < 0) {
          return position;
        }
        field = parsed;
      }
      int start = position;
      boolean isPlain = false;
      if (bytes[start] == '"' && field.members == null) {
        position = JsonSyntax.skipPlain(bytes, start + 1);
        isPlain = bytes[position] == '"';
        position = isPlain ? position + 1 : JsonSyntax.skipRestOfString(bytes, position);
      } else {
        start = skipSpace(bytes, start);
        if (field.members != null && field.start >= 0) {
          // A repeated key replaces all that its earlier value held.
          field.clearChildren();
        }
        position = value(bytes, start, field, depth);
      }
      if (position < 0) {
        return position;
      }
      field.start = start;
      field.end = position;
      field.isPlain = isPlain;
      if ((members.rescuedBy & ~field.declaredBy) != 0) {
        noteUndeclared(bytes, members, field, member);
      }
      prediction = field.following;
    }
  }

  /** The member starts at this position, and its field has been put on its value. */
  private void noteUndeclared(byte[] bytes, Members members, Field field, int member) {
    long readers =
        members.rescuedBy
            & ~field.declaredBy
            & ~(JsonText.isNull(bytes, field.start) ? ignoringNulls : 0);
    if (readers != 0) {
      undeclared.addMember(members.owner, readers, member, field.end);
    }
  }

  /** Steps over a comma, a key and a colon that were not predicted, and sets {@link #parsed}. */
  private int member(byte[] bytes, int start, Members members, Prediction prediction) {
    int key = skipSpace(bytes, start);
    if (prediction != members.opening) {
      if (bytes[key] != ',') {
        return ~key;
      }
      key = skipSpace(bytes, key + 1);
    }
    int keyEnd = bytes[key] == '"' ? JsonSyntax.skipString(bytes, key) : ~key;
    int value = keyEnd < 0 ? keyEnd : JsonSyntax.skipColon(bytes, keyEnd);
    if (value < 0) {
      return value;
    }
    parsed = members.find(bytes, key, keyEnd);
    if (!parsed.seen) {
      newcomers.add(parsed);
    } else if (value - start <= Prediction.MAX_LENGTH) {
      prediction.learn(bytes, start, value, parsed);
    }
    return value;
  }

  private void admitNewcomers() {
    if (!newcomers.isEmpty()) {
      newcomers.forEach(field -> field.seen = true);
      admitted.addAll(newcomers);
      newcomers.clear();
    }
  }

  /** Says what is wrong with a line, given where the scan of its first value ended. */
  private static Rejection explain(byte[] bytes, int start, int result) {
    if (result == JsonSyntax.TOO_DEEP) {
      return new Rejection(
          RejectReason.TOO_DEEP, "nested more than " + JsonSyntax.MAX_DEPTH + " levels deep");
    }
    if (result >= 0 && bytes[result] == '\n') {
      return new Rejection(RejectReason.NOT_AN_OBJECT, "valid JSON, but not an object");
    }
    int position = result < 0 ? ~result : result;
    int found = bytes[position] & 0xff;
    String problem;
    if (isBlank(bytes, position)) {
      problem = "the line ends inside a value";
    } else if (result >= 0) {
      problem = "more text follows the value";
    } else if (found == '\\') {
      problem = "invalid escape";
    } else if (found > ' ' && found < 0x7f) {
      problem = "unexpected '" + (char) found + "'";
    } else {
      problem = "unexpected byte 0x" + HexFormat.of().toHexDigits((byte) found);
    }
    return new Rejection(RejectReason.MALFORMED, problem + " at byte " + (position - start + 1));
  }

  /** Tells any {@link RescuedJson} that a DOUBLE does not hold every digit of this field. */
  public void noteRounded(Field field) {
    if (!rounded.contains(field)) {
      rounded.add(field);
    }
  }
}
