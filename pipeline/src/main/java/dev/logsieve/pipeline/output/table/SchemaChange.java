package dev.logsieve.pipeline.output.table;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.output.write.SchemaMatch;
import dev.logsieve.pipeline.output.write.parquet.FileColumns;
import dev.logsieve.reader.rows.Schemas;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** What a result needs changed in a table's schema, and what of it cannot be changed. */
final class SchemaChange {
  private static final SchemaMatch<NestedField> MATCH =
      new SchemaMatch<>(
          NestedField::name,
          field -> IcebergTypes.name(field.type()),
          field -> field.type().isNestedType() ? field.type().asNestedType().fields() : List.of());

  private final Table table;
  private final StructType row;
  private final List<SchemaMatch.Pair<NestedField>> pairs;
  private final List<String> changes = new ArrayList<>();
  private final List<String> conflicts = new ArrayList<>();
  private final List<String> added = new ArrayList<>();
  private final UpdateSchema update;

  SchemaChange(Table table, StructType row) {
    this.table = table;
    this.row = row;
    this.pairs = MATCH.pairs(row, NestedField.required(-1, "root", table.schema().asStruct()));
    this.update = table.updateSchema();
    try {
      pairs.forEach(this::compare);
      update.apply();
    } catch (ValidationException | IllegalArgumentException refused) {
      // Such as a change to a map's keys, or a struct a with a field b beside a column named a.b.
      conflicts.add(String.valueOf(refused.getMessage()));
    }
  }

  private void compare(SchemaMatch.Pair<NestedField> pair) {
    String path = pair.path();
    StructField own = pair.own();
    NestedField stored = pair.stored();
    if (own == null) {
      checkMayBeAbsent(path, requireNonNull(stored));
    } else if (stored == null) {
      Type type = IcebergTypes.of(path, own.dataType());
      changes.add(path + " is added as " + IcebergTypes.name(type));
      added.add(path);
      update.addColumn(table.schema().findColumnName(pair.parent().fieldId()), own.name(), type);
    } else if (!stored.name().equals(own.name())) {
      conflicts.add(path + " is spelt " + stored.name() + " in the table");
    } else if (own.nullable() && stored.isRequired()) {
      conflicts.add(path + " is NOT NULL in the table, and may be null in the run");
    } else {
      compareTypes(path, IcebergTypes.of(path, own.dataType()), stored);
    }
  }

  private void checkMayBeAbsent(String path, NestedField stored) {
    if (stored.isRequired()) {
      conflicts.add(path + " is NOT NULL in the table, and the run lacks it");
    } else if (!Objects.equals(stored.initialDefault(), stored.writeDefault())) {
      // For a column that a file lacks, readers give the initial default.
      conflicts.add(
          path
              + " has a default in the table, which logsieve does not fill in, and the run lacks"
              + " it");
    }
  }

  private void compareTypes(String path, Type own, NestedField stored) {
    if (fits(own, stored.type())) {
      return;
    }
    if (fits(stored.type(), own)) {
      changes.add(path + " widens to " + IcebergTypes.name(own));
      update.updateColumn(table.schema().findColumnName(stored.fieldId()), own.asPrimitiveType());
    } else {
      conflicts.add(
          path
              + " is "
              + IcebergTypes.name(stored.type())
              + " in the table and "
              + IcebergTypes.name(own)
              + " in the run");
    }
  }

  /**
   * Whether the second is the same kind of container, the same scalar type, or a wider INT, FLOAT
   * or DECIMAL.
   */
  static boolean fits(Type narrow, Type wide) {
    if (narrow.isNestedType() || wide.isNestedType() || narrow.typeId() == Type.TypeID.DATE) {
      return narrow.typeId() == wide.typeId();
    }
    return TypeUtil.isPromotionAllowed(narrow, wide.asPrimitiveType());
  }

  /** The differences that no change to the table can resolve, in words. */
  List<String> conflicts() {
    return conflicts;
  }

  /** The fields to add and to widen, in words. */
  List<String> changes() {
    return changes;
  }

  /** The paths of the fields to add. */
  List<String> added() {
    return added;
  }

  /** Throws CommitFailedException if another writer came first. */
  void commit() {
    if (!changes.isEmpty()) {
      update.commit();
    }
  }

  /** What a file of the table holds. No difference may be left. */
  FileColumns columns() {
    List<NestedField> fields =
        pairs.stream()
            .filter(pair -> pair.own() != null)
            .map(pair -> requireNonNull(pair.stored()))
            .toList();
    return new FileColumns(
        row,
        (StructType) storedType(row, table.schema().asStruct(), fields.iterator()),
        fields.stream().map(NestedField::fieldId).toList());
  }

  /**
   * The result's own structure, with the table's scalar types. {@code fields} gives the table's,
   * depth first.
   */
  private static DataType storedType(DataType own, Type stored, Iterator<NestedField> fields) {
    List<StructField> parts = new ArrayList<>();
    for (DataType part : Schemas.parts(own)) {
      NestedField field = fields.next();
      parts.add(
          DataTypes.createStructField(
              field.name(), storedType(part, field.type(), fields), field.isOptional()));
    }
    return switch (stored.typeId()) {
      case STRUCT -> DataTypes.createStructType(parts);
      case LIST -> DataTypes.createArrayType(parts.get(0).dataType(), parts.get(0).nullable());
      case MAP ->
          DataTypes.createMapType(
              parts.get(0).dataType(), parts.get(1).dataType(), parts.get(1).nullable());
      default -> DataType.fromDDL(IcebergTypes.name(stored));
    };
  }
}
