package dev.logsieve.pipeline.output.table;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.json.JsonMembers;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Rescue;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.rows.ValueDecoder;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.jspecify.annotations.Nullable;

/**
 * Gives the rows of one data file a new schema. Each value of a changed field ends up in its
 * column, in _rescued, or in both.
 */
final class RowRetyper {
  private static final ObjectReader EXACT_JSON =
      new ObjectMapper().reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private final Types.StructType schema;
  private final List<Target> targets;
  private final Counts counts = new Counts();

  /** How many values are in the new columns, and how many are rescued. */
  static final class Counts implements Serializable {
    private static final long serialVersionUID = 1;

    long filled;
    long rescued;
  }

  private record Target(List<String> keys, Column column, Optional<Column> before) {
    boolean isSameType() {
      return before.filter(old -> old.sparkType.equals(column.sparkType)).isPresent();
    }
  }

  /** Decodes values for a field of one schema. */
  private record Column(
      Type type, DataType sparkType, ValueDecoder ofLogs, ValueDecoder ofStoredTimes) {
    static Optional<Column> of(Schema schema, FieldPath path, TimeFormat times) {
      Optional<Type> found = Optional.of(schema.asStruct());
      for (String key : path.keys()) {
        found = found.map(outer -> outer.asStructType().fieldType(key));
      }
      return found.map(
          type -> {
            DataType own = IcebergTypes.toSpark(type);
            return new Column(
                type,
                own,
                new ValueDecoder(own, times.takingIsoToo()),
                new ValueDecoder(own, times.withoutPattern()));
          });
    }

    @Nullable Object generic(ValueDecoder.Decoded decoded) {
      return GenericValues.fromSpark(decoded.value(), type, sparkType);
    }
  }

  RowRetyper(Schema before, Schema after, List<FieldPath> fields, TimeFormat times) {
    schema = after.asStruct();
    targets =
        fields.stream()
            .map(
                path ->
                    new Target(
                        path.keys(),
                        Column.of(after, path, times).orElseThrow(),
                        Column.of(before, path, times)))
            .toList();
  }

  Counts counts() {
    return counts;
  }

  Record apply(Record old) {
    Record row = copy(old, schema);
    String rescued = (String) row.getField(Rescue.COLUMN);
    if (rescued != null && !(JsonMembers.isValid(rescued) && rescued.strip().startsWith("{"))) {
      throw UserException.data(
          "A row's " + Rescue.COLUMN + " is not a JSON object, so nothing was retyped.",
          "Correct it with logsieve sql, or set it to null.");
    }
    for (Target target : targets) {
      rescued = fill(target, get(old, target.keys), row, rescued);
    }
    if (schema.field(Rescue.COLUMN) != null) {
      row.setField(Rescue.COLUMN, rescued);
    }
    return row;
  }

  /** Returns the row's new _rescued. */
  private @Nullable String fill(
      Target target, @Nullable Object old, Record row, @Nullable String rescued) {
    String waiting =
        Optional.ofNullable(JsonMembers.get(rescued, target.keys))
            .filter(json -> !json.equals("null"))
            .orElse(null);
    boolean isWaiting =
        waiting != null
            && (old == null || isCopyOf(whole(old, waiting), old, target.before.orElseThrow()));
    if (!isWaiting && (old == null || target.isSameType())) {
      counts.filled += old == null ? 0 : 1;
      return rescued;
    }
    String json = isWaiting ? whole(old, requireNonNull(waiting)) : asJson(old, target.column.type);
    // A stored time is not in the pattern of the logs.
    boolean isAsLogged = isWaiting || !isOnlyTimes(target.before.orElseThrow().sparkType);
    ValueDecoder.Decoded decoded =
        (isAsLogged ? target.column.ofLogs : target.column.ofStoredTimes).decode(json);
    Object value = target.column.generic(decoded);
    if (value != null || !target.isSameType()) {
      set(row, target.keys, value);
    }
    String unfit = loses(json, value, decoded.rescued()) ? json : decoded.rescued();
    counts.filled += decoded.value() == null ? 0 : 1;
    counts.rescued += unfit == null ? 0 : 1;
    if (waiting != null && !isWaiting && unfit != null) {
      throw UserException.data(
          "A row's "
              + new FieldPath(target.keys)
              + " does not fit the new type, and its "
              + Rescue.COLUMN
              + " already has another value of that name. Nothing was retyped.",
          "Choose a type that takes the value, or correct the row with logsieve sql.");
    }
    boolean isUnchanged = waiting != null && (!isWaiting || waiting.equals(unfit));
    return isUnchanged ? rescued : JsonMembers.with(rescued, target.keys, unfit);
  }

  /**
   * Whether any part of a value that is not rescued has become null, as "-" does, or was rounded to
   * a FLOAT. A load rescues neither.
   */
  private static boolean loses(String json, @Nullable Object value, @Nullable String rescued) {
    try {
      return loses(
          parse(json), value, rescued == null ? MissingNode.getInstance() : parse(rescued));
    } catch (NumberFormatException exponentTooLarge) {
      return !(value instanceof String);
    }
  }

  private static boolean loses(JsonNode json, @Nullable Object value, JsonNode rescued) {
    if (value instanceof Record struct) {
      return struct.struct().fields().stream()
          .map(Types.NestedField::name)
          .anyMatch(name -> loses(json.path(name), struct.getField(name), rescued.path(name)));
    }
    if (!rescued.isMissingNode()) {
      return false;
    }
    if (value instanceof List<?> list) {
      return IntStream.range(0, list.size())
          .anyMatch(index -> loses(json.path(index), list.get(index), rescued));
    }
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .anyMatch(
              entry -> loses(json.path(entry.getKey().toString()), entry.getValue(), rescued));
    }
    return value instanceof Float rounded
        ? Float.isFinite(rounded)
            && new BigDecimal(rounded.toString()).compareTo(new BigDecimal(json.asText().strip()))
                != 0
        : value == null && !json.isNull() && !json.isMissingNode();
  }

  private static JsonNode parse(String json) {
    return Uncheck.get(() -> EXACT_JSON.readTree(json));
  }

  /**
   * A load leaves a value in both places if its column has a rounded or a partial copy. Any other
   * stored value comes from an UPDATE, and wins.
   */
  private static boolean isCopyOf(String json, Object stored, Column column) {
    return agree(stored, column.generic(column.ofLogs.decode(json)));
  }

  /** A stored struct lacks the fields that it gained after the row was loaded. */
  private static boolean agree(@Nullable Object stored, @Nullable Object decoded) {
    if (stored instanceof Record own && decoded instanceof Record other) {
      return IntStream.range(0, own.size())
          .allMatch(index -> own.get(index) == null || agree(own.get(index), other.get(index)));
    }
    if (stored instanceof List<?> own && decoded instanceof List<?> other) {
      return own.size() == other.size()
          && IntStream.range(0, own.size())
              .allMatch(index -> agree(own.get(index), other.get(index)));
    }
    if (stored instanceof Map<?, ?> own && decoded instanceof Map<?, ?> other) {
      return own.keySet().equals(other.keySet())
          && own.keySet().stream().allMatch(key -> agree(own.get(key), other.get(key)));
    }
    return GenericValues.toJson(stored).equals(GenericValues.toJson(decoded));
  }

  private static boolean isOnlyTimes(DataType type) {
    if (type instanceof MapType map) {
      return isOnlyTimes(map.valueType());
    }
    return Schemas.isNested(type)
        ? Schemas.parts(type).stream().allMatch(RowRetyper::isOnlyTimes)
        : type.equals(DataTypes.TimestampType) || type.equals(DataTypes.DateType);
  }

  /**
   * Of a struct, only the fields that it could not take were rescued. Of any other value, all was.
   */
  private static String whole(@Nullable Object stored, String rescued) {
    String json = rescued;
    if (stored instanceof Record struct && rescued.startsWith("{")) {
      json = GenericValues.toJson(struct);
      for (String key : JsonMembers.keys(rescued)) {
        json =
            JsonMembers.with(
                json,
                List.of(key),
                whole(
                    struct.getField(key), requireNonNull(JsonMembers.get(rescued, List.of(key)))));
      }
    }
    return requireNonNull(json);
  }

  /** A STRING column holds an object or an array as its JSON. */
  private static String asJson(@Nullable Object old, Type type) {
    return old instanceof String text
            && type.isNestedType()
            && StringUtils.startsWithAny(text, "{", "[")
            && JsonMembers.isValid(text)
        ? text.replace('\n', ' ')
        : GenericValues.toJson(old);
  }

  /** Copies the fields by name. Those that have changed their type are overwritten afterwards. */
  private static Record copy(Record old, Types.StructType type) {
    Record copy = GenericRecord.create(type);
    for (int index = 0; index < copy.size(); index++) {
      Types.NestedField field = type.fields().get(index);
      Object value = old.getField(field.name());
      copy.set(
          index,
          value instanceof Record struct && field.type().isStructType()
              ? copy(struct, field.type().asStructType())
              : value);
    }
    return copy;
  }

  private static @Nullable Object get(Record row, List<String> keys) {
    Object value = row;
    for (String key : keys) {
      value = value instanceof Record struct ? struct.getField(key) : null;
    }
    return value;
  }

  private static void set(Record struct, List<String> keys, @Nullable Object value) {
    String key = keys.get(0);
    if (keys.size() == 1) {
      struct.setField(key, value);
      return;
    }
    if (struct.getField(key) == null && value != null) {
      struct.setField(key, GenericRecord.create(struct.struct().fieldType(key).asStructType()));
    }
    if (struct.getField(key) instanceof Record inner) {
      set(inner, keys.subList(1, keys.size()), value);
    }
  }
}
