package dev.logsieve.pipeline.output.table;

import static java.util.stream.Collectors.joining;

import dev.logsieve.reader.json.JsonMembers;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Converts the values of Iceberg's generic records. */
final class GenericValues {
  private GenericValues() {}

  /** As a log would have it. */
  static String toJson(@Nullable Object value) {
    if (value instanceof Record struct) {
      return struct.struct().fields().stream()
          .filter(field -> struct.getField(field.name()) != null)
          .map(
              field ->
                  JsonMembers.quoted(field.name()) + ":" + toJson(struct.getField(field.name())))
          .collect(joining(",", "{", "}"));
    }
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(
              entry ->
                  JsonMembers.quoted(entry.getKey().toString()) + ":" + toJson(entry.getValue()))
          .collect(joining(",", "{", "}"));
    }
    if (value instanceof List<?> list) {
      return list.stream().map(GenericValues::toJson).collect(joining(",", "[", "]"));
    }
    if (value instanceof OffsetDateTime time) {
      return JsonMembers.quoted(time.toInstant().toString());
    }
    if (value instanceof BigDecimal exact) {
      return exact.toPlainString();
    }
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      BigDecimal digits = new BigDecimal(number.toString()).stripTrailingZeros();
      return Math.abs(digits.scale()) > 30 ? digits.toString() : digits.toPlainString();
    }
    boolean isBare = value == null || value instanceof Boolean;
    return isBare ? String.valueOf(value) : JsonMembers.quoted(String.valueOf(value));
  }

  /** Copies a value from Spark's internal form. */
  static @Nullable Object fromSpark(@Nullable Object value, Type type, DataType own) {
    if (value instanceof InternalRow row) {
      Record struct = GenericRecord.create(type.asStructType());
      for (int index = 0; index < struct.size(); index++) {
        DataType part = ((StructType) own).fields()[index].dataType();
        struct.set(
            index,
            fromSpark(row.get(index, part), type.asStructType().fields().get(index).type(), part));
      }
      return struct;
    }
    if (value instanceof ArrayData array) {
      return elements(array, type.asListType().elementType(), ((ArrayType) own).elementType());
    }
    if (value instanceof MapData map) {
      List<@Nullable Object> values =
          elements(map.valueArray(), type.asMapType().valueType(), ((MapType) own).valueType());
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      for (int index = 0; index < values.size(); index++) {
        entries.put(map.keyArray().getUTF8String(index).toString(), values.get(index));
      }
      return entries;
    }
    return value == null
        ? null
        : switch (type.typeId()) {
          case DATE -> DateTimeUtil.dateFromDays((Integer) value);
          case TIMESTAMP -> DateTimeUtil.timestamptzFromMicros((Long) value);
          default -> IcebergTypes.value(value, type);
        };
  }

  private static List<@Nullable Object> elements(ArrayData array, Type type, DataType own) {
    List<@Nullable Object> elements = new ArrayList<>();
    for (int index = 0; index < array.numElements(); index++) {
      elements.add(fromSpark(array.get(index, own), type, own));
    }
    return elements;
  }
}
