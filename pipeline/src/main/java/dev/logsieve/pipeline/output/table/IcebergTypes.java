package dev.logsieve.pipeline.output.table;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.json.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Spark's types as Iceberg's. Iceberg's own conversion is built for one version of Spark. */
final class IcebergTypes {
  private final AtomicInteger ids = new AtomicInteger();

  private IcebergTypes() {}

  /**
   * Every field of the result is optional, and has a temporary id that Iceberg replaces. {@code
   * path} is for messages.
   */
  static Type of(String path, DataType type) {
    return new IcebergTypes().convert(path, type);
  }

  private Type convert(String path, DataType type) {
    if (type instanceof StructType struct && !struct.isEmpty()) {
      List<Types.NestedField> fields = new ArrayList<>();
      Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      for (StructField field : struct.fields()) {
        String own = Field.join(path, field.name());
        if (!names.add(field.name())) {
          throw UserException.usage(
              "A table cannot have " + own + " beside a name that differs only in letter case.",
              "Leave one out, or rename it in a query.");
        }
        fields.add(
            Types.NestedField.optional(
                ids.incrementAndGet(), field.name(), convert(own, field.dataType())));
      }
      return Types.StructType.of(fields);
    }
    if (type instanceof ArrayType array) {
      return Types.ListType.ofOptional(
          ids.incrementAndGet(), convert(path + "[]", array.elementType()));
    }
    if (type instanceof MapType map) {
      return Types.MapType.ofOptional(
          ids.incrementAndGet(),
          ids.incrementAndGet(),
          convert(path + "[]", map.keyType()),
          convert(path + "[]", map.valueType()));
    }
    return switch (type instanceof DecimalType ? "decimal" : type.typeName()) {
      case "byte", "short", "integer" -> Types.IntegerType.get();
      case "timestamp" -> Types.TimestampType.withZone();
      case "timestamp_ntz" -> Types.TimestampType.withoutZone();
      case "boolean", "long", "float", "double", "decimal", "date", "string", "binary" ->
          Types.fromPrimitiveString(type.typeName());
      default ->
          throw UserException.usage(
              "A table cannot hold " + path + ", which is " + type.sql() + ".",
              "Cast it to another type.");
    };
  }

  /** A type that logsieve never writes is given as BINARY. */
  static DataType toSpark(Type type) {
    return switch (type.typeId()) {
      case STRUCT ->
          DataTypes.createStructType(
              type.asStructType().fields().stream()
                  .map(
                      field ->
                          DataTypes.createStructField(field.name(), toSpark(field.type()), true))
                  .toList());
      case LIST -> DataTypes.createArrayType(toSpark(type.asListType().elementType()));
      case MAP ->
          DataTypes.createMapType(
              toSpark(type.asMapType().keyType()), toSpark(type.asMapType().valueType()));
      case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DECIMAL, DATE, TIMESTAMP, STRING ->
          DataType.fromDDL(name(type));
      default -> DataTypes.BinaryType;
    };
  }

  /** A type's name in Spark SQL. For a nested type that is only STRUCT, ARRAY or MAP. */
  static String name(Type type) {
    return switch (type.typeId()) {
      case LONG -> "BIGINT";
      case LIST -> "ARRAY";
      case STRUCT, MAP -> type.typeId().name();
      case TIMESTAMP -> type.equals(Types.TimestampType.withZone()) ? "TIMESTAMP" : "TIMESTAMP_NTZ";
      default -> type.toString().toUpperCase(Locale.ROOT).replace(" ", "");
    };
  }

  /** A value from Spark's internal form, as Iceberg has it in a column that may be wider. */
  static @Nullable Object value(@Nullable Object value, Type type) {
    if (value == null) {
      return null;
    }
    return switch (type.typeId()) {
      case INTEGER -> ((Number) value).intValue();
      case LONG -> ((Number) value).longValue();
      case DOUBLE -> ((Number) value).doubleValue();
      case DECIMAL -> ((Decimal) value).toJavaBigDecimal();
      case STRING -> value.toString();
      case BINARY -> ByteBuffer.wrap((byte[]) value);
      default -> value;
    };
  }
}
