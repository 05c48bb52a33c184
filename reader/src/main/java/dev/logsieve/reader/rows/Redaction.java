package dev.logsieve.reader.rows;

import dev.logsieve.reader.json.DroppedFields;
import dev.logsieve.reader.json.JsonRedactor;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.scan.SplitAccount;
import dev.logsieve.reader.scan.TextViews;
import dev.logsieve.reader.spark.SparkInternals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Keeps dropped fields out of the rows of one split. A struct simply has no such field. This is for
 * the values whose content a schema does not list: maps, and JSON that is stored as text.
 */
public final class Redaction {
  /** Followed by a dropped field's name, the tally of the splits in which such a value had it. */
  public static final String FOUND = "dropped:";

  private DroppedFields dropped;
  private final Set<String> readByRules;
  private final Set<String> found = new HashSet<>();
  private final JsonRedactor texts = new JsonRedactor(false, found::add);
  private final JsonRedactor rescued = new JsonRedactor(true, found::add);

  /** {@code readByRules} has the paths of the fields whose whole value a rule gets. */
  public Redaction(DroppedFields dropped, Set<String> readByRules) {
    this.readByRules = readByRules;
    this.dropped = dropped;
  }

  /** For a reader that drops nothing. */
  public static Redaction none() {
    return new Redaction(DroppedFields.NONE, Set.of());
  }

  /**
   * These are dropped from the next records. Beside those that it began with, they may only have
   * keys in text.
   */
  public void use(DroppedFields fields) {
    dropped = fields;
  }

  boolean isReadByARule(String path) {
    return readByRules.stream().anyMatch(read -> (path + ".").startsWith(read + "."));
  }

  DroppedFields dropped() {
    return dropped;
  }

  /** Whether a value of this type may hold any of these fields. */
  public static boolean isNeeded(DataType type, DroppedFields inside) {
    if (inside.isEmpty()) {
      return false;
    }
    if (type instanceof StructType struct) {
      return Stream.of(struct.fields())
          .anyMatch(
              field ->
                  isNeeded(field.dataType(), inside.inside(field.name()))
                      || inside.drops(field.name()));
    }
    return type instanceof ArrayType array
        ? isNeeded(array.elementType(), inside)
        : type instanceof MapType || type.equals(DataTypes.StringType);
  }

  /**
   * Returns a value in Spark's internal form without these fields. It may share bytes with the
   * original.
   */
  public @Nullable Object apply(@Nullable Object value, DataType type, DroppedFields inside) {
    if (value == null || inside.isEmpty()) {
      return value;
    }
    if (type instanceof StructType struct) {
      return struct((InternalRow) value, struct.fields(), inside);
    }
    if (type instanceof ArrayType array) {
      Object[] elements = new Object[((ArrayData) value).numElements()];
      Arrays.setAll(
          elements,
          index ->
              apply(
                  ((ArrayData) value).get(index, array.elementType()),
                  array.elementType(),
                  inside));
      return SparkInternals.array(elements);
    }
    if (type instanceof MapType map) {
      return map((MapData) value, map.valueType(), inside);
    }
    if (value instanceof UTF8String text) {
      Slice kept = texts.redact(TextViews.slice(text), inside);
      return kept == null ? null : UTF8String.fromBytes(kept.copy());
    }
    return value;
  }

  /**
   * A struct can still have a field that is dropped under only one key of a map. That field becomes
   * null.
   */
  private InternalRow struct(InternalRow row, StructField[] fields, DroppedFields inside) {
    Object[] values = new Object[fields.length];
    for (int index = 0; index < fields.length; index++) {
      StructField field = fields[index];
      if (!drops(inside, field.name())) {
        values[index] =
            apply(row.get(index, field.dataType()), field.dataType(), inside.inside(field.name()));
      }
    }
    return SparkInternals.row(values);
  }

  private MapData map(MapData map, DataType valueType, DroppedFields inside) {
    List<UTF8String> keys = new ArrayList<>();
    List<@Nullable Object> values = new ArrayList<>();
    for (int index = 0; index < map.numElements(); index++) {
      UTF8String key = map.keyArray().getUTF8String(index);
      String name = key.toString();
      if (!drops(inside, name)) {
        keys.add(key);
        values.add(apply(map.valueArray().get(index, valueType), valueType, inside.inside(name)));
      }
    }
    return SparkInternals.map(keys.toArray(), values.toArray());
  }

  private boolean drops(DroppedFields inside, String key) {
    List<String> names = inside.droppedBy(key);
    found.addAll(names);
    return !names.isEmpty();
  }

  /** What may be kept of a value of {@link Rescue#COLUMN}. */
  @Nullable Slice ofRescued(Slice json) {
    return rescued.redact(json, dropped);
  }

  void finish(SplitAccount account) {
    found.forEach(name -> account.tally(FOUND + name, 1));
  }
}
