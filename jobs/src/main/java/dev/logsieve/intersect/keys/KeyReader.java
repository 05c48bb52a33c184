package dev.logsieve.intersect.keys;

import dev.logsieve.pipeline.expression.FieldPath;
import dev.logsieve.pipeline.json.Field;
import dev.logsieve.pipeline.json.JsonText;
import dev.logsieve.pipeline.json.LineScanner;
import dev.logsieve.pipeline.json.Rejection;
import dev.logsieve.pipeline.json.Slice;
import dev.logsieve.pipeline.json.TextBuffer;
import java.util.List;

/** Reads a record's key: its fields decoded, joined and trimmed. */
public final class KeyReader {
  private final Field[] parts;
  private final JsonText text = new JsonText();
  private final TextBuffer joined = new TextBuffer();
  private final Slice key = new Slice();

  public KeyReader(List<FieldPath> fields, LineScanner scanner) {
    parts =
        fields.stream().map(path -> scanner.root().descendant(path.keys())).toArray(Field[]::new);
  }

  /** Empty for a record with no key. It holds until the next call. */
  public Slice read(byte[] bytes) throws Rejection {
    if (parts.length == 1) {
      return part(parts[0], bytes).trim();
    }
    joined.clear();
    for (Field part : parts) {
      joined.append(part(part, bytes));
    }
    return joined.view(key).trim();
  }

  private Slice part(Field field, byte[] bytes) throws Rejection {
    int start = field.start();
    if (!field.isPresent() || JsonText.isNull(bytes, start)) {
      return key.set(bytes, 0, 0);
    }
    try {
      if (bytes[start] == '{' || bytes[start] == '[') {
        throw Rejection.wrongType("is an object or an array, and a key must be text");
      }
      return text.string(bytes, start, field.end());
    } catch (Rejection rejection) {
      throw rejection.in(field.path(), bytes, start, field.end());
    }
  }
}
