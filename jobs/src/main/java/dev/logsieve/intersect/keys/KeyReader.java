package dev.logsieve.intersect.keys;

import dev.logsieve.reader.json.Children;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.JsonText;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import dev.logsieve.reader.rows.FieldPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads a record's keys: their fields decoded, joined and trimmed. */
public final class KeyReader {
  private final Key key;
  private final LineScanner scanner;
  private final Route[] arrays;
  private final Route[] parts;
  private final JsonText text = new JsonText();
  private final TextBuffer joined = new TextBuffer();
  private final Slice view = new Slice();

  /** The fields on the way to a value, from the record or from an element. */
  private record Route(Field[] parents, Field value, Key.Part part) {
    static Route of(Field start, Key.Part part) {
      List<String> names = part.path().keys();
      Field[] parents = new Field[names.size()];
      Arrays.setAll(parents, length -> start.descendant(names.subList(0, length)));
      return new Route(parents, start.descendant(names), part);
    }
  }

  public KeyReader(Key key, LineScanner scanner) {
    this.key = key;
    this.scanner = scanner;
    List<Field> starts = new ArrayList<>(List.of(scanner.root()));
    arrays = new Route[key.arrays().size()];
    for (int depth = 0; depth < arrays.length; depth++) {
      arrays[depth] = Route.of(starts.get(depth), new Key.Part(depth, key.arrays().get(depth)));
      starts.add(arrays[depth].value.element());
    }
    parts =
        key.parts().stream()
            .map(part -> Route.of(starts.get(part.depth()), part))
            .toArray(Route[]::new);
  }

  /** Puts the keys of the line that was just scanned in {@code keys}. */
  public void read(byte[] bytes, Keys keys) throws Rejection {
    keys.clear();
    read(bytes, 0, keys);
  }

  private void read(byte[] bytes, int depth, Keys keys) throws Rejection {
    if (depth == arrays.length) {
      keys.add(joined(bytes).trim());
      return;
    }
    Field array = arrays[depth].value;
    if (!hasValue(arrays[depth], bytes)) {
      return;
    }
    if (bytes[array.start()] == '[') {
      for (Children elements = new Children(bytes, array.start()); elements.next(); ) {
        scanner.place(array.element(), bytes, elements.start(), elements.end());
        read(bytes, depth + 1, keys);
      }
    } else if (!JsonText.isPlaceholder(text.scalar(bytes, array.start(), array.end()))) {
      throw named(Rejection.wrongType("is not an array"), array, bytes);
    }
  }

  private Slice joined(byte[] bytes) throws Rejection {
    if (parts.length == 1) {
      return part(parts[0], bytes);
    }
    joined.clear();
    for (Route part : parts) {
      joined.append(part(part, bytes));
    }
    return joined.view(view);
  }

  private Slice part(Route route, byte[] bytes) throws Rejection {
    Field field = route.value;
    if (!hasValue(route, bytes)) {
      return view.set(bytes, 0, 0);
    }
    if (bytes[field.start()] == '[') {
      throw intoArray(route, route.parents.length, field, bytes);
    }
    try {
      if (bytes[field.start()] == '{') {
        throw Rejection.wrongType("is an object, and a key must be text");
      }
      return text.string(bytes, field.start(), field.end());
    } catch (Rejection rejection) {
      throw named(rejection, field, bytes);
    }
  }

  /** A field that is missing because an array is in the way would be a hit missed in silence. */
  private boolean hasValue(Route route, byte[] bytes) throws Rejection {
    if (route.value.isPresent()) {
      return !JsonText.isNull(bytes, route.value.start());
    }
    for (int index = 0; index < route.parents.length; index++) {
      Field parent = route.parents[index];
      if (parent.isPresent()
          && bytes[parent.start()] == '['
          && new Children(bytes, parent.start()).next()) {
        throw intoArray(route, index, parent, bytes);
      }
    }
    return false;
  }

  /** Gives the key as it would have to be typed, with brackets after the first {@code names}. */
  private Rejection intoArray(Route route, int names, Field array, byte[] bytes) {
    FieldPath head = new FieldPath(route.part.path().keys().subList(0, names));
    String before = key.text(new Key.Part(route.part.depth(), head));
    String whole =
        key.parts().stream()
            .map(key::text)
            .filter(part -> part.startsWith(key.text(route.part)))
            .findFirst()
            .orElseThrow();
    return named(
        Rejection.wrongType(
            "is an array; --key '"
                + before
                + "[]"
                + whole.substring(before.length())
                + "' reads every element"),
        array,
        bytes);
  }

  private static Rejection named(Rejection rejection, Field field, byte[] bytes) {
    return rejection.in(field.path(), bytes, field.start(), field.end());
  }
}
