package dev.logsieve.pipeline.output.write;

import dev.logsieve.reader.json.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Pairs a result's fields with those that an output already stores, by name and at every depth.
 * Letter case is ignored, as readers ignore it. Each kind of output then decides which differences
 * it allows.
 *
 * @param <S> a stored field: Spark's for a folder, and Iceberg's for a table
 * @param children as {@link #parts} gives them for Spark's fields
 * @param container STRUCT, ARRAY or MAP for a nested field, and any other text for a scalar
 */
public record SchemaMatch<S>(
    Function<S, String> name, Function<S, String> container, Function<S, List<S>> children) {
  /**
   * A field that the result has, the output has, or both have.
   *
   * @param path as messages show it
   * @param parent the stored field that holds it
   */
  public record Pair<S>(String path, S parent, @Nullable StructField own, @Nullable S stored) {}

  /**
   * Depth first, in the order of the result's fields. The fields that it lacks come after their
   * siblings.
   */
  public List<Pair<S>> pairs(StructType own, S storedRoot) {
    List<Pair<S>> pairs = new ArrayList<>();
    add("", DataTypes.createStructField("root", own, false), storedRoot, pairs);
    return pairs;
  }

  private void add(String path, StructField own, S stored, List<Pair<S>> pairs) {
    List<S> unmatched = new ArrayList<>(children.apply(stored));
    for (StructField child : parts(own)) {
      Optional<S> match =
          unmatched.stream()
              .filter(field -> name.apply(field).equalsIgnoreCase(child.name()))
              .min(Comparator.comparing(field -> !name.apply(field).equals(child.name())));
      String childPath =
          own.dataType() instanceof StructType
              ? Field.join(path, child.name())
              : path + (child.name().equals("key") ? " (key)" : "[]");
      pairs.add(new Pair<>(childPath, stored, child, match.orElse(null)));
      match.ifPresent(unmatched::remove);
      if (match.isPresent() && container.apply(match.get()).equals(typeName(child))) {
        add(childPath, child, match.get(), pairs);
      }
    }
    unmatched.forEach(
        field -> pairs.add(new Pair<>(Field.join(path, name.apply(field)), stored, null, field)));
  }

  /** The SQL name of a field's type, with nothing of what it holds. */
  public static String typeName(StructField field) {
    return field.dataType() instanceof StructType
        ? "STRUCT"
        : StringUtils.substringBefore(field.dataType().sql(), "<");
  }

  /** A struct's fields, an array's element, or a map's key and value. */
  public static List<StructField> parts(StructField field) {
    if (field.dataType() instanceof ArrayType array) {
      return List.of(
          DataTypes.createStructField("element", array.elementType(), array.containsNull()));
    }
    if (field.dataType() instanceof MapType map) {
      return List.of(
          DataTypes.createStructField("key", map.keyType(), false),
          DataTypes.createStructField("value", map.valueType(), map.valueContainsNull()));
    }
    return field.dataType() instanceof StructType struct ? List.of(struct.fields()) : List.of();
  }
}
