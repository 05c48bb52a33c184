package dev.logsieve.reader.json;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The fields that must be stored nowhere, as seen from one object of a record. Letter case does not
 * matter. An array is passed through, and a key with dots counts as the nested keys that it spells.
 */
public record DroppedFields(List<Remainder> paths) implements Serializable {
  public static final DroppedFields NONE = new DroppedFields(List.of());

  /** In a path, this stands for any key of a map. */
  public static final String ANY_KEY = "\0";

  /** This marks a key that is looked for in plain text. */
  private static final String IN_TEXT = "\1";

  /**
   * What is left of a dropped field's path.
   *
   * @param name the whole path, as messages show it
   * @param keys joined by dots, in lower case
   * @param isWholeKey whether a key with dots that only begins with these keys is kept
   */
  public record Remainder(String name, String keys, boolean isWholeKey) implements Serializable {}

  /** Adds a field and all that is inside it. {@code name} is its path as messages show it. */
  public DroppedFields with(String name, List<String> keys) {
    return with(new Remainder(name, fold(String.join(".", keys)), false));
  }

  private DroppedFields with(Remainder path) {
    return new DroppedFields(Stream.concat(paths.stream(), Stream.of(path)).toList());
  }

  /** Adds one key of this object. */
  public DroppedFields withKey(String key) {
    return with(new Remainder(key, fold(key), true));
  }

  /**
   * Has the text at this path cut off where it has the dropped field's key, as a line does that is
   * only partly JSON.
   */
  public DroppedFields withKeyInText(String name, List<String> text, String key) {
    return with(name, Stream.concat(text.stream(), Stream.of(IN_TEXT + key)).toList());
  }

  /**
   * Returns the text up to the first key that {@link #withKeyInText} has named, and tells {@code
   * onDrop} of it.
   */
  Slice cut(Slice text, Consumer<String> onDrop) {
    Slice kept = text;
    for (Remainder path : paths) {
      if (path.keys.startsWith(IN_TEXT)
          && Bytes.find(kept.bytes(), kept.start(), kept.end(), ':') < kept.end()) {
        String whole = kept.toString();
        Matcher key =
            Pattern.compile(
                    "(?iu)(?:(?:^|[\"'.])%1$s\\\\*[\"']|\\{(?:[^{}]{0,1000},)?\\s*%1$s)\\s*:"
                        .formatted(Pattern.quote(path.keys.substring(1))))
                .matcher(whole);
        if (key.find()) {
          onDrop.accept(path.name);
          kept = Slice.of(whole.substring(0, key.end()) + "[dropped]");
        }
      }
    }
    return kept;
  }

  public boolean isEmpty() {
    return paths.isEmpty();
  }

  public boolean drops(String key) {
    return !droppedBy(key).isEmpty();
  }

  /** Whether the member with this key is dropped, or may hold a field that is. */
  public boolean touches(String key) {
    return drops(key) || !inside(key).isEmpty();
  }

  /** The names of the paths that drop the member with this key. */
  public List<String> droppedBy(String key) {
    String folded = fold(key);
    List<String> names = new ArrayList<>(0);
    for (Remainder path : paths) {
      if (folded.equals(path.keys) || (!path.isWholeKey && isInside(folded, path.keys))) {
        names.add(path.name);
      }
    }
    return names;
  }

  /** The fields to drop inside the member with this key. */
  public DroppedFields inside(String key) {
    String folded = fold(key);
    DroppedFields inside = NONE;
    for (Remainder path : paths) {
      String parent = isInside(path.keys, ANY_KEY) ? ANY_KEY : folded;
      if (isInside(path.keys, parent)) {
        inside =
            inside.with(new Remainder(path.name, path.keys.substring(parent.length() + 1), false));
      }
    }
    return inside;
  }

  /**
   * The names of the fields whose last key is a key in a text that cannot be parsed. The key's
   * first quote may be cut off.
   */
  public List<String> keysIn(Slice text) {
    String folded = isEmpty() ? "" : fold(text.toString()).replace("\\", "");
    // JavaScript prints an object with no quotes around its keys.
    boolean isObject = folded.startsWith("{");
    return paths.stream()
        .filter(
            path ->
                Pattern.compile(
                        "(^|["
                            + (isObject ? "{,\\s" : "")
                            + "\"'.])"
                            + Pattern.quote(path.keys.substring(path.keys.lastIndexOf('.') + 1))
                            + (isObject ? "[\"']?" : "[\"']")
                            + "\\s*:")
                    .matcher(folded)
                    .find())
        .map(Remainder::name)
        .toList();
  }

  private static boolean isInside(String path, String parent) {
    return path.startsWith(parent) && path.startsWith(".", parent.length());
  }

  /** Upper case comes first, since some letters have two lower-case forms. */
  private static String fold(String key) {
    return key.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }
}
