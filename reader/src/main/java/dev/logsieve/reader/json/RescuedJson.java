package dev.logsieve.reader.json;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds the JSON object of all that a schema cannot hold of a record: the members that it lacks,
 * and the values that do not fit. The scanner notes the former as it goes, so the record is not
 * read again. Both are copied as they are spelt, except that a value which Spark could not read is
 * respelt.
 */
public final class RescuedJson {
  /** Spark's JSON functions refuse a longer number. */
  private static final int LONGEST_NUMBER = 1000;

  private final LineScanner scanner;
  private final boolean isGuessed;
  private final long bit;
  private final Spans rescued = new Spans();
  private final Set<Field> doubles = new HashSet<>();
  private final Set<Field> droppedDoubles = new HashSet<>();
  private final TextBuffer json = new TextBuffer();
  private final JsonText text = new JsonText();
  private final Slice view = new Slice();
  private final IdentityHashMap<Field, Slice> keys = new IdentityHashMap<>();

  /** The object that {@link #json} has open. */
  private Field open;

  private boolean isFirstMember;

  /**
   * Readers with an equal schema share the scanner's work. For a schema that {@code isGuessed}, the
   * envelope's undeclared members are rescued too, and no null is.
   */
  public RescuedJson(LineScanner scanner, Object schema, boolean isGuessed) {
    this.isGuessed = isGuessed;
    this.scanner = scanner;
    this.bit = scanner.rescueBit(schema);
    this.open = scanner.root();
    scanner.ignoringNulls |= isGuessed ? bit : 0;
  }

  /**
   * The schema has this object as a struct, with these members. The dropped ones are no reason to
   * rescue anything.
   */
  public void declare(Field struct, List<String> names, DroppedFields dropped) {
    struct.members().drop(bit, dropped);
    struct.members().rescuedBy |= bit;
    struct.members().wantsAll |= isGuessed;
    names.forEach(key -> struct.child(key).declaredBy |= bit);
  }

  /**
   * The schema has this field as a DOUBLE. A value that is rounded there is rescued as well, or
   * rejected if the field is dropped.
   */
  public void declareDouble(Field field, boolean isDropped) {
    (isDropped ? droppedDoubles : doubles).add(field);
  }

  /**
   * Rescues a value that does not fit. Until {@link #restore}, readers see the field as missing.
   */
  public void hide(Field misfit) {
    rescued.addInOrder(requireNonNull(misfit.parent), misfit, misfit.start, misfit.end);
    misfit.start = -1;
    scanner.fieldsMoved();
  }

  /**
   * Shows the hidden values again, since other jobs share the scanner. It must be called for every
   * record.
   */
  public void restore() {
    for (int index = 0; index < rescued.count; index++) {
      Field hidden = rescued.values[index];
      if (hidden != null) {
        hidden.start = rescued.starts[index];
        scanner.fieldsMoved();
      }
    }
    rescued.count = 0;
  }

  /**
   * Null if nothing is rescued. All declared fields must have been read. The text holds until the
   * next call.
   */
  public @Nullable Slice build(byte[] bytes) throws Rejection {
    Spans undeclared = scanner.undeclared;
    for (int index = 0; index < undeclared.count; index++) {
      if ((undeclared.readers[index] & bit) != 0) {
        addUndeclared(undeclared.parents[index], undeclared.starts[index], undeclared.ends[index]);
      }
    }
    for (int index = 0; index < scanner.rounded.size(); index++) {
      Field field = scanner.rounded.get(index);
      if (droppedDoubles.contains(field)) {
        throw Rejection.wrongType("would be rounded")
            .in(field.label() + " (DOUBLE)", bytes, field.start, field.end);
      }
      if (doubles.contains(field)) {
        addWhole(requireNonNullElse(outermostContainer(field), field));
      }
    }
    if (rescued.count == 0) {
      return null;
    }
    json.clear();
    json.append('{');
    isFirstMember = true;
    for (int index = 0; index < rescued.count; index++) {
      append(bytes, index);
    }
    moveInto(scanner.root());
    json.append('}');
    return json.view(view);
  }

  /** Inside an array or a map, the outermost of those is rescued whole. */
  private static @Nullable Field outermostContainer(Field inside) {
    Field container = null;
    for (Field field = inside; field.parent != null; field = field.parent) {
      container = field.key == null ? field.parent : container;
    }
    return container;
  }

  private void addWhole(Field field) {
    if (field.isPresent()) {
      rescued.addInOrder(requireNonNull(field.parent), field, field.start, field.end);
    }
  }

  private void addUndeclared(Field parent, int start, int end) {
    Field container = outermostContainer(parent);
    if (container != null) {
      addWhole(container);
    } else if (parent.parent == null
        || (parent.isPresent() && parent.start < start && start < parent.end)) {
      // Otherwise a later duplicate of the parent's key has replaced it.
      rescued.addInOrder(parent, null, start, end);
    }
  }

  private void append(byte[] bytes, int index) {
    moveInto(rescued.parents[index]);
    Field value = rescued.values[index];
    int start = JsonSyntax.skipSpace(bytes, rescued.starts[index]);
    if (value != null) {
      appendKey(value);
    } else {
      appendComma();
      start = bytes[start] == ',' ? JsonSyntax.skipSpace(bytes, start + 1) : start;
    }
    appendStandard(bytes, start, rescued.ends[index]);
  }

  /**
   * Puts quotes around NaN, Infinity and overlong numbers, any of which makes the whole unreadable
   * to Spark. A lone surrogate becomes U+FFFD, as in a column.
   */
  private void appendStandard(byte[] bytes, int start, int end) {
    int copied = start;
    for (int position = start; position < end; ) {
      byte first = bytes[position];
      if ("{}[]:, \t\r".indexOf(first) >= 0) {
        position++;
        continue;
      }
      int after = JsonSyntax.skipValue(bytes, position, 0);
      boolean needsQuotes =
          first != '"'
              && (first == 'N' || bytes[after - 1] == 'y' || after - position > LONGEST_NUMBER);
      if (needsQuotes || (first == '"' && hasLoneSurrogate(bytes, position, after))) {
        Slice value =
            needsQuotes ? view.set(bytes, position, after) : text.unescape(bytes, position, after);
        json.append(bytes, copied, position);
        json.appendQuoted(value.bytes(), value.start(), value.end());
        copied = after;
      }
      position = after;
    }
    json.append(bytes, copied, end);
  }

  private boolean hasLoneSurrogate(byte[] bytes, int start, int end) {
    return Bytes.find(bytes, start, end, '\\') < end
        && Bytes.isUtf8(bytes, start, end)
        && text.unescape(bytes, start, end).toString().indexOf('\ufffd') >= 0;
  }

  /** Closes and opens objects until this one is the open one. */
  private void moveInto(Field object) {
    while (!isInside(object, open)) {
      json.append('}');
      open = requireNonNull(open.parent);
    }
    if (object != open) {
      moveInto(requireNonNull(object.parent));
      appendKey(object);
      json.append('{');
      isFirstMember = true;
      open = object;
    }
  }

  private static boolean isInside(@Nullable Field field, Field outer) {
    return field != null && (field == outer || isInside(field.parent, outer));
  }

  private void appendKey(Field field) {
    appendComma();
    Slice key = keys.computeIfAbsent(field, absent -> Slice.of(requireNonNull(absent.key)));
    // The envelope comes last. Its key must not repeat that of the record's own field.
    if (field == scanner.root().members().outside && hasMember(requireNonNull(field.key))) {
      key = Slice.of("_" + field.key);
    }
    json.appendQuoted(key.bytes(), key.start(), key.end());
    json.append(':');
  }

  /**
   * Whether the text so far, which ends where a top-level key is due, has a member of this name.
   */
  private boolean hasMember(String name) {
    TextBuffer whole = new TextBuffer();
    whole.append(json.view(view));
    whole.appendAscii("\"\":0}");
    for (Children members = new Children(whole.terminated(), 0); members.next(); ) {
      if (members.name(text).equals(name)) {
        return true;
      }
    }
    return false;
  }

  private void appendComma() {
    if (!isFirstMember) {
      json.append(',');
    }
    isFirstMember = false;
  }
}
