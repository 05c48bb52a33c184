package dev.logsieve.reader.rows;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.json.Field;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** The keys that lead from a record to one of its fields. */
public record FieldPath(List<String> keys) implements Serializable {
  public FieldPath {
    keys = List.copyOf(keys);
  }

  public String lastKey() {
    return keys.get(keys.size() - 1);
  }

  /** The field's type in a schema. Throws IllegalArgumentException if it is not there. */
  public DataType typeIn(StructType schema) {
    DataType type = schema;
    for (String key : keys) {
      List<String> names =
          type instanceof StructType struct ? List.of(struct.fieldNames()) : List.of();
      if (!names.contains(key)) {
        List<String> spelt = names.stream().map(name -> Field.join("", name)).toList();
        throw new IllegalArgumentException(
            this
                + " is not in the schema"
                + (names.isEmpty()
                    ? "; only a STRUCT has fields"
                    : Messages.suggestion(keys.get(0).equals(key) ? toString() : key, spelt)));
      }
      type = ((StructType) type).apply(key).dataType();
    }
    return type;
  }

  /** As {@link #typeIn}, but empty if it is not there. */
  public Optional<DataType> findIn(StructType schema) {
    Optional<DataType> type = Optional.of(schema);
    for (String key : keys) {
      type =
          type.map(
              outer ->
                  outer instanceof StructType struct
                          && ArrayUtils.contains(struct.fieldNames(), key)
                      ? struct.apply(key).dataType()
                      : null);
    }
    return type;
  }

  /** A schema that has only this field, with this type. */
  public StructType asSchema(DataType type) {
    DataType outer = type;
    for (int index = keys.size() - 1; index >= 0; index--) {
      outer = new StructType().add(keys.get(index), outer);
    }
    return (StructType) outer;
  }

  @Override
  public String toString() {
    return keys.stream().reduce("", Field::join);
  }
}
