package dev.logsieve.reader.rows;

import static java.util.stream.Collectors.joining;

import dev.logsieve.reader.json.DroppedFields;
import dev.logsieve.reader.json.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Reads Spark DDL, and refuses the types that the scan cannot decode. */
public final class Schemas {
  private static final Set<DataType> SIMPLE =
      Set.of(
          DataTypes.StringType,
          DataTypes.BooleanType,
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.FloatType,
          DataTypes.DoubleType,
          DataTypes.DateType,
          DataTypes.TimestampType);

  private Schemas() {}

  public static StructType parse(String ddl) {
    StructType schema;
    try {
      schema = StructType.fromDDL(ddl);
    } catch (Exception invalid) {
      // Scala throws checked exceptions that Java cannot name in a catch clause.
      String said = String.valueOf(invalid.getMessage()).strip().lines().findFirst().orElse("");
      throw new IllegalArgumentException(
          said
              + " Write it as \"time TIMESTAMP, status INT\", with backticks around a name such as"
              + " `user-agent`.",
          invalid);
    }
    return check(schema);
  }

  /** Says with an IllegalArgumentException what the scan could not decode. */
  public static StructType check(StructType schema) {
    if (schema.fields().length == 0) {
      throw new IllegalArgumentException("it has no column");
    }
    List<String> problems = new ArrayList<>();
    check("", schema, problems);
    if (Stream.of(schema.fields())
        .anyMatch(
            field ->
                field.name().equals(Rescue.COLUMN)
                    && !field.dataType().equals(DataTypes.StringType))) {
      problems.add(
          Rescue.COLUMN + " must be STRING, since it holds what does not fit the other columns");
    }
    if (!problems.isEmpty()) {
      throw new IllegalArgumentException(String.join("; ", problems));
    }
    return schema;
  }

  private static void check(String path, DataType type, List<String> problems) {
    if (type instanceof StructType struct && struct.fields().length > 0) {
      Set<String> names = new HashSet<>();
      for (StructField field : struct.fields()) {
        String child = Field.join(path, field.name());
        if (!names.add(field.name())) {
          problems.add(child + " is there twice");
        }
        if (!field.nullable()) {
          problems.add(child + " cannot be NOT NULL, since a missing field is null");
        }
        check(child, field.dataType(), problems);
      }
    } else if (type instanceof ArrayType array) {
      check(path, array.elementType(), problems);
    } else if (type instanceof MapType map && map.keyType().equals(DataTypes.StringType)) {
      check(path, map.valueType(), problems);
    } else if (!isScalar(type)) {
      problems.add(
          path
              + " is "
              + type.sql()
              + ", but the types are STRING, BOOLEAN, INT, BIGINT, FLOAT, DOUBLE, DECIMAL, DATE,"
              + " TIMESTAMP, STRUCT with fields, ARRAY, and MAP with STRING keys");
    }
  }

  public static StructType without(StructType struct, Predicate<String> names) {
    return DataTypes.createStructType(
        Stream.of(struct.fields()).filter(field -> !names.test(field.name())).toList());
  }

  public static boolean isScalar(DataType type) {
    return SIMPLE.contains(type) || type instanceof DecimalType;
  }

  public static boolean isNested(DataType type) {
    return type instanceof StructType || type instanceof ArrayType || type instanceof MapType;
  }

  /** A struct's fields, an array's element, or a map's key and value; nothing of any other type. */
  public static List<DataType> parts(DataType type) {
    if (type instanceof StructType struct) {
      return Stream.of(struct.fields()).map(StructField::dataType).toList();
    }
    if (type instanceof MapType map) {
      return List.of(map.keyType(), map.valueType());
    }
    return type instanceof ArrayType array ? List.of(array.elementType()) : List.of();
  }

  public static long leafCount(DataType type) {
    return isNested(type) ? parts(type).stream().mapToLong(Schemas::leafCount).sum() : 1;
  }

  public static boolean isWhole(DataType type) {
    return type.equals(DataTypes.IntegerType) || type.equals(DataTypes.LongType);
  }

  public static boolean isFloating(DataType type) {
    return type.equals(DataTypes.FloatType) || type.equals(DataTypes.DoubleType);
  }

  /** A name as Spark SQL must be given it, whatever characters it has. */
  public static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /**
   * Adds the fields that {@code first} lacks, at any depth. Where the two disagree on a type,
   * {@code first} wins.
   */
  public static StructType union(StructType first, StructType second) {
    Map<String, DataType> types = new LinkedHashMap<>();
    Stream.of(first, second)
        .flatMap(struct -> Stream.of(struct.fields()))
        .forEach(field -> types.merge(field.name(), field.dataType(), Schemas::unionOfTypes));
    return struct(types);
  }

  /** As {@link #union}, for any two types. */
  public static DataType unionOfTypes(DataType first, DataType second) {
    if (first instanceof StructType one && second instanceof StructType other) {
      return union(one, other);
    }
    if (first instanceof ArrayType one && second instanceof ArrayType other) {
      return DataTypes.createArrayType(unionOfTypes(one.elementType(), other.elementType()));
    }
    return first instanceof MapType one && second instanceof MapType other
        ? DataTypes.createMapType(one.keyType(), unionOfTypes(one.valueType(), other.valueType()))
        : first;
  }

  /** A struct with these fields, in the map's order. */
  public static StructType struct(Map<String, DataType> types) {
    return DataTypes.createStructType(
        types.entrySet().stream()
            .map(field -> DataTypes.createStructField(field.getKey(), field.getValue(), true))
            .toList());
  }

  /** Removes the dropped fields at any depth, and each field that then has nothing left in it. */
  public static StructType pruned(StructType struct, DroppedFields dropped) {
    Map<String, DataType> types = new LinkedHashMap<>();
    for (StructField field : without(struct, dropped::drops).fields()) {
      prunedType(field.dataType(), dropped.inside(field.name()))
          .ifPresent(type -> types.put(field.name(), type));
    }
    return struct(types);
  }

  private static Optional<DataType> prunedType(DataType type, DroppedFields dropped) {
    if (type instanceof StructType struct) {
      return Optional.<DataType>of(pruned(struct, dropped)).filter(kept -> !parts(kept).isEmpty());
    }
    if (type instanceof ArrayType array) {
      return prunedType(array.elementType(), dropped).map(DataTypes::createArrayType);
    }
    return type instanceof MapType map
        ? prunedType(map.valueType(), dropped.inside(DroppedFields.ANY_KEY))
            .map(values -> DataTypes.createMapType(map.keyType(), values))
        : Optional.of(type);
  }

  /** The DDL that {@link #parse} reads. Spark's own differs between its versions. */
  public static String ddl(StructType schema) {
    return fieldsDdl(schema, " ");
  }

  private static String fieldsDdl(StructType struct, String afterName) {
    return Stream.of(struct.fields())
        .map(
            field ->
                (field.name().matches("[A-Za-z_]\\w*") ? field.name() : quote(field.name()))
                    + afterName
                    + typeDdl(field.dataType()))
        .collect(joining(", "));
  }

  private static String typeDdl(DataType type) {
    if (type instanceof StructType struct) {
      return "STRUCT<" + fieldsDdl(struct, ": ") + ">";
    }
    if (type instanceof MapType map) {
      return "MAP<STRING, " + typeDdl(map.valueType()) + ">";
    }
    return type instanceof ArrayType array
        ? "ARRAY<" + typeDdl(array.elementType()) + ">"
        : type.sql();
  }

  /** The type of every field at any depth, by its path as the scanner spells it. */
  public static Map<String, DataType> typesByPath(StructType schema) {
    Map<String, DataType> types = new LinkedHashMap<>();
    addTypes("", schema, types);
    return types;
  }

  private static void addTypes(String path, DataType type, Map<String, DataType> types) {
    if (type instanceof StructType struct) {
      for (StructField field : struct.fields()) {
        types.put(Field.join(path, field.name()), field.dataType());
        addTypes(Field.join(path, field.name()), field.dataType(), types);
      }
    } else {
      parts(type).forEach(part -> addTypes(path, part, types));
    }
  }
}
