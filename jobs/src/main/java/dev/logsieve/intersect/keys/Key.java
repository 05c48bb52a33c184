package dev.logsieve.intersect.keys;

import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.expression.Cursor;
import dev.logsieve.reader.rows.FieldPath;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What --key names: fields joined by plus signs, each perhaps inside arrays, as in {@code
 * links[].host+links[].path}. The arrays lie one inside another, so each element gives one key.
 *
 * @param arrays the way to each array, from the record or from an element of the one before
 */
public record Key(List<FieldPath> arrays, List<Part> parts) implements Serializable {
  /**
   * A field of the record, at depth 0, or of an element of that many arrays. It may have no keys.
   */
  public record Part(int depth, FieldPath path) implements Serializable {}

  /** Says what is wrong with an IllegalArgumentException. */
  public static Key parse(String text) {
    Cursor cursor = new Cursor(text);
    List<FieldPath> arrays = new ArrayList<>();
    List<Part> parts = new ArrayList<>();
    do {
      int depth = 0;
      FieldPath path = cursor.field();
      for (; cursor.take("["); depth++) {
        cursor.expect("]");
        if (depth == arrays.size()) {
          arrays.add(path);
        } else if (!arrays.get(depth).equals(path)) {
          throw new IllegalArgumentException(
              "the arrays of one key must be the same, or one inside another");
        }
        path = cursor.take(".") ? cursor.field() : new FieldPath(List.of());
      }
      parts.add(new Part(depth, path));
    } while (cursor.take("+"));
    if (!cursor.atEnd()) {
      throw cursor.expected("'+'");
    }
    return new Key(List.copyOf(arrays), List.copyOf(parts));
  }

  /** Each part's way from the record, as the scanner names it: with no brackets. */
  public List<FieldPath> fields() {
    return parts.stream()
        .map(part -> new FieldPath(steps(part).flatMap(step -> step.keys().stream()).toList()))
        .toList();
  }

  private Stream<FieldPath> steps(Part part) {
    return Stream.concat(arrays.stream().limit(part.depth), Stream.of(part.path));
  }

  /** A part as it is typed. */
  String text(Part part) {
    return steps(part)
        .map(FieldPath::toString)
        .reduce((array, rest) -> array + (rest.isEmpty() ? "[]" : "[]." + rest))
        .orElseThrow();
  }

  @Override
  public String toString() {
    return parts.stream().map(this::text).collect(joining("+"));
  }
}
