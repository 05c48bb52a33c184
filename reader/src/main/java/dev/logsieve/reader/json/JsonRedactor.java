package dev.logsieve.reader.json;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Removes dropped fields from JSON that is stored as text. All else keeps its spelling. */
public final class JsonRedactor {
  private final boolean removesEmptied;
  private final Consumer<String> onDrop;
  private final JsonText decoder = new JsonText();
  private final TextBuffer source = new TextBuffer();
  private final TextBuffer kept = new TextBuffer();
  private final Slice result = new Slice();
  private long removed;

  /**
   * Makes one for a single thread.
   *
   * @param removesEmptied whether an object goes too when all its members are dropped
   * @param onDrop gets the name of each field that is found
   */
  public JsonRedactor(boolean removesEmptied, Consumer<String> onDrop) {
    this.removesEmptied = removesEmptied;
    this.onDrop = onDrop;
  }

  /**
   * Returns the text itself if it has nothing to drop, and null if nothing of it can be kept.
   * Broken JSON that names a dropped field is not kept. The result holds until the next call.
   */
  public @Nullable Slice redact(Slice whole, DroppedFields dropped) {
    if (dropped.isEmpty()) {
      return whole;
    }
    Slice text = dropped.cut(whole, onDrop);
    result.set(text.bytes(), text.start(), text.end()).trim();
    if (result.isEmpty() || "{[\"".indexOf(result.bytes()[result.start()]) < 0) {
      return text;
    }
    source.clear();
    JsonText.appendOnOneLine(result.bytes(), result.start(), result.end(), source);
    byte[] bytes = source.terminated();
    if (JsonSyntax.skipValue(bytes, 0, 0) != source.length()) {
      List<String> names = dropped.keysIn(text);
      names.forEach(onDrop);
      return names.isEmpty() ? text : null;
    }
    kept.clear();
    removed = 0;
    if (!appendValue(bytes, 0, source.length(), dropped)) {
      return null;
    }
    return removed == 0 ? text : kept.view(result);
  }

  /** Returns whether what it has appended is worth keeping. */
  private boolean appendValue(byte[] bytes, int start, int end, DroppedFields dropped) {
    if (dropped.isEmpty()) {
      kept.append(bytes, start, end);
      return true;
    }
    switch (bytes[start]) {
      case '{' -> {
        return appendObject(bytes, start, dropped);
      }
      case '[' -> appendArray(bytes, start, dropped);
      case '"' -> appendString(bytes, start, end, dropped);
      default -> kept.append(bytes, start, end);
    }
    return true;
  }

  private boolean appendObject(byte[] bytes, int brace, DroppedFields dropped) {
    long removedBefore = removed;
    kept.append('{');
    int opened = kept.length();
    for (Children members = new Children(bytes, brace); members.next(); ) {
      String key = members.name(decoder);
      List<String> names = dropped.droppedBy(key);
      if (!names.isEmpty()) {
        names.forEach(onDrop);
        removed++;
        continue;
      }
      int before = kept.length();
      kept.appendAscii(before > opened ? "," : "");
      kept.append(bytes, members.keyStart(), members.start());
      if (!appendValue(bytes, members.start(), members.end(), dropped.inside(key))) {
        kept.setLength(before);
      }
    }
    boolean isEmptied = kept.length() == opened && removed > removedBefore;
    kept.append('}');
    return !(isEmptied && removesEmptied);
  }

  private void appendArray(byte[] bytes, int bracket, DroppedFields dropped) {
    kept.append('[');
    int opened = kept.length();
    for (Children elements = new Children(bytes, bracket); elements.next(); ) {
      kept.appendAscii(kept.length() > opened ? "," : "");
      appendValue(bytes, elements.start(), elements.end(), dropped);
    }
    kept.append(']');
  }

  /** A program may have logged the object as a string of JSON. */
  private void appendString(byte[] bytes, int start, int end, DroppedFields dropped) {
    Slice content = decoder.unescape(bytes, start, end);
    Slice redacted = new JsonRedactor(false, onDrop).redact(content, dropped);
    if (redacted == content) {
      kept.append(bytes, start, end);
      return;
    }
    removed++;
    if (redacted == null) {
      kept.appendAscii("null");
    } else {
      kept.appendQuoted(redacted.bytes(), redacted.start(), redacted.end());
    }
  }
}
