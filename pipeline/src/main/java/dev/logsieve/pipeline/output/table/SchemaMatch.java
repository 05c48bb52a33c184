package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.output.write.parquet.FileColumns;
import dev.logsieve.reader.json.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A run's columns, held against a table's by name at every depth. */
final class SchemaMatch {
  private final Schema table;
  private final Map<String, Consumer<UpdateSchema>> changes = new LinkedHashMap<>();
  private final List<String> conflicts = new ArrayList<>();
  private final List<Integer> ids = new ArrayList<>();
  private final StructType row;
  private final StructType stored;

  SchemaMatch(Schema table, StructType row) {
    this.table = table;
    this.row = row;
    this.stored = struct("", row, table.asStruct(), null);
  }

  /** The differences that no change to the table can settle, in words. */
  List<String> conflicts() {
    return conflicts;
  }

  /** The fields to add and to widen, each by its words. */
  Map<String, Consumer<UpdateSchema>> changes() {
    return changes;
  }

  /** What a file of the table holds, once no difference is left. */
  FileColumns columns() {
    return new FileColumns(row, stored, ids);
  }

  private StructType struct(
      String path, StructType own, Types.StructType theirs, @Nullable String parent) {
    List<StructField> fields = new ArrayList<>();
    for (StructField field : own.fields()) {
      String name = Field.join(path, field.name());
      Types.NestedField column = theirs.field(field.name());
      Optional<String> similar =
          column != null
              ? Optional.empty()
              : theirs.fields().stream()
                  .map(Types.NestedField::name)
                  .filter(field.name()::equalsIgnoreCase)
                  .findFirst();
      if (column != null) {
        fields.add(
            DataTypes.createStructField(
                field.name(),
                field(name, field.dataType(), field.nullable(), column, true),
                column.isOptional()));
      } else if (similar.isPresent()) {
        conflicts.add(name + " is spelt " + similar.get() + " in the table");
      } else {
        Type type = IcebergTypes.of(name, field.dataType());
        changes.put(
            name + " is added as " + IcebergTypes.name(type),
            update -> update.addColumn(parent, field.name(), type));
      }
    }
    for (Types.NestedField column : theirs.fields()) {
      if (ArrayUtils.contains(own.fieldNames(), column.name())) {
        continue;
      }
      if (column.isRequired()) {
        conflicts.add(
            Field.join(path, column.name()) + " is NOT NULL in the table, and the run lacks it");
      } else if (!Objects.equals(column.initialDefault(), column.writeDefault())) {
        // For a column that a file lacks, readers give the initial default.
        conflicts.add(
            Field.join(path, column.name())
                + " has a default in the table, which logsieve does not fill in, and the run lacks"
                + " it");
      }
    }
    return DataTypes.createStructType(fields);
  }

  /** The type in which it is stored. */
  private DataType field(
      String path, DataType own, boolean nullable, Types.NestedField column, boolean mayChange) {
    ids.add(column.fieldId());
    if (nullable && column.isRequired()) {
      conflicts.add(path + " is NOT NULL in the table, and may be null in the run");
    }
    int earlierChanges = changes.size();
    DataType type = type(path, own, column);
    if (!mayChange && changes.size() > earlierChanges) {
      conflicts.add("the keys of " + path + " would change");
    }
    return type;
  }

  private DataType type(String path, DataType own, Types.NestedField column) {
    String name = table.findColumnName(column.fieldId());
    if (own instanceof StructType struct && column.type() instanceof Types.StructType theirs) {
      return struct(path, struct, theirs, name);
    }
    if (own instanceof ArrayType array && column.type() instanceof Types.ListType list) {
      return DataTypes.createArrayType(
          field(path + "[]", array.elementType(), array.containsNull(), list.fields().get(0), true),
          list.isElementOptional());
    }
    if (own instanceof MapType map && column.type() instanceof Types.MapType theirs) {
      return DataTypes.createMapType(
          field(path, map.keyType(), false, theirs.fields().get(0), false),
          field(
              path + "[]", map.valueType(), map.valueContainsNull(), theirs.fields().get(1), true),
          theirs.isValueOptional());
    }
    Type type = IcebergTypes.of(path, own);
    if (fits(type, column.type())) {
      return DataType.fromDDL(IcebergTypes.name(column.type()));
    }
    if (fits(column.type(), type)) {
      changes.put(
          path + " widens to " + IcebergTypes.name(type),
          update -> update.updateColumn(name, type.asPrimitiveType()));
    } else {
      conflicts.add(
          path
              + " is "
              + IcebergTypes.name(column.type())
              + " in the table and "
              + IcebergTypes.name(type)
              + " in the run");
    }
    return own;
  }

  /** Whether the second is the same scalar type, or a wider INT, FLOAT or DECIMAL. */
  static boolean fits(Type narrow, Type wide) {
    return narrow.isPrimitiveType()
        && wide.isPrimitiveType()
        && (narrow.typeId() == Type.TypeID.DATE
            ? narrow.equals(wide)
            : TypeUtil.isPromotionAllowed(narrow, wide.asPrimitiveType()));
  }
}
