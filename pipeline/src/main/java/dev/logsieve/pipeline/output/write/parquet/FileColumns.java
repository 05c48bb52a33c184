package dev.logsieve.pipeline.output.write.parquet;

import dev.logsieve.reader.rows.Schemas;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.StructType;

/**
 * What a Parquet file keeps of some rows.
 *
 * @param row the rows' columns
 * @param stored those that are kept, found by name. An INT, a FLOAT or a DECIMAL may be wider here.
 * @param fieldIds none, or one for each field, element, key and value of {@code stored}, depth
 *     first
 */
public record FileColumns(StructType row, StructType stored, List<Integer> fieldIds)
    implements Serializable {
  /** All but the columns that become folders. */
  public static FileColumns of(StructType row, List<String> partitions) {
    return new FileColumns(row, Schemas.without(row, partitions::contains), List.of());
  }

  /** The schema that Spark gives {@code stored}, with the ids. Spark has none for elements. */
  MessageType numbered(MessageType plain) {
    return fieldIds.isEmpty()
        ? plain
        : new MessageType(plain.getName(), numbered(plain, fieldIds.iterator()));
  }

  private static List<Type> numbered(GroupType group, Iterator<Integer> ids) {
    List<Type> fields = new ArrayList<>();
    for (Type field : group.getFields()) {
      // The middle level of a list or a map is no field of its own.
      Type own = field.isRepetition(Type.Repetition.REPEATED) ? field : field.withId(ids.next());
      fields.add(
          own.isPrimitive()
              ? own
              : own.asGroupType().withNewFields(numbered(own.asGroupType(), ids)));
    }
    return fields;
  }
}
