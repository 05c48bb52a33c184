package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.rows.Schemas;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * The columns and partitions that a result needs of a table, both with load_date.
 *
 * @param partitions load_date, which an incremental load may do without, and then the result's own
 */
record TableLayout(TableName name, StructType columns, List<String> partitions) {
  static final String LOAD_DATE = "load_date";

  /** The property of a table that logsieve made. */
  static final String CREATED = "logsieve.created";

  /** Throws if no table can hold the result. */
  static TableLayout of(TableName name, ResultLayout result) {
    return of(name, result.schema(), result.partitionColumns());
  }

  static TableLayout of(TableName name, StructType result, List<String> partitions) {
    if (Stream.of(result.fieldNames()).anyMatch(LOAD_DATE::equalsIgnoreCase)) {
      throw UserException.usage(
          "The result has a column "
              + LOAD_DATE
              + ", which in a table is logsieve's own: it holds --date.",
          "Leave it out, or rename it with AS.");
    }
    for (String column : result.fieldNames()) {
      if (MetadataColumns.isMetadataColumn(column)) {
        throw UserException.usage(
            "The result has a column " + column + ", a name that Iceberg keeps for itself.",
            "Leave it out, or rename it with AS in a query.");
      }
    }
    for (String partition : partitions) {
      if (Schemas.isNested(result.apply(partition).dataType())) {
        throw UserException.usage(
            "A table cannot be partitioned by " + partition + ", which is nested.",
            "Select a field of it, with AS.");
      }
    }
    TableLayout layout =
        new TableLayout(
            name,
            result.add(LOAD_DATE, DataTypes.DateType, false),
            ListUtils.union(List.of(LOAD_DATE), partitions));
    layout.spec();
    return layout;
  }

  /**
   * An incremental load needs no partition for its date. It uses one only if the table has it, or
   * if a new table would have none.
   */
  TableLayout forIncrementalLoad(Optional<Table> table) {
    List<String> own = partitions.subList(1, partitions.size());
    boolean isDated =
        table.map(found -> partitions(found.spec()).contains(LOAD_DATE)).orElse(own.isEmpty());
    return isDated ? this : new TableLayout(name, columns, own);
  }

  /** The partitions of a new table. */
  PartitionSpec spec() {
    try {
      PartitionSpec.Builder spec =
          PartitionSpec.builderFor(
              new Schema(IcebergTypes.of("", columns).asStructType().fields()));
      partitions.forEach(spec::identity);
      return spec.build();
    } catch (ValidationException ambiguous) {
      throw UserException.usage(
          "Iceberg refuses the result's columns: " + ambiguous.getMessage(),
          "Rename one in a query.");
    }
  }

  /** The columns that it partitions by, with any transform. */
  static List<String> partitions(PartitionSpec spec) {
    return spec.fields().stream()
        .filter(field -> !field.transform().isVoid())
        .map(
            field ->
                field.transform().isIdentity()
                    ? spec.schema().findColumnName(field.sourceId())
                    : field.transform()
                        + "("
                        + spec.schema().findColumnName(field.sourceId())
                        + ")")
        .toList();
  }

  /** The differences that no change to the table can resolve, in words. */
  List<String> conflicts(Table table) {
    List<String> conflicts = new ArrayList<>(new SchemaChange(table, columns).conflicts());
    List<String> theirs = partitions(table.spec());
    if (!new HashSet<>(theirs).equals(new HashSet<>(partitions))) {
      conflicts.add("the table is partitioned by " + theirs + ", and the run by " + partitions);
    }
    return conflicts;
  }

  /**
   * Throws unless the table fits or can be changed so that it does. A first load that fails leaves
   * a table with no snapshot, whose columns --overwrite may replace.
   */
  void check(Table table, RerunRule.Replace replace) {
    List<String> conflicts = conflicts(table);
    boolean neverLoaded =
        table.properties().containsKey(CREATED) && !table.snapshots().iterator().hasNext();
    if (!conflicts.isEmpty() && !(neverLoaded && replace == RerunRule.Replace.ANY)) {
      throw UserException.usage(
          "The result does not fit " + name + ": " + Messages.some(conflicts, 10) + ".",
          neverLoaded
              ? "The table has never had a row. Add --overwrite to give it this run's columns and"
                  + " partitions."
              : "Fields may be added, and INT, FLOAT and DECIMAL may widen. To give a column"
                  + " another type, run logsieve maintain "
                  + name
                  + " --retype 'COLUMN TYPE'. To change one in a run with auto, use --schema-hints."
                  + " For any other change, name another table, or use logsieve sql: ALTER TABLE "
                  + name
                  + " RENAME COLUMN or DROP COLUMN.");
    }
  }

  /**
   * Changes a table that passed {@link #check}, and returns the changes in words. It throws
   * CommitFailedException if another came first.
   */
  List<String> applyTo(Table table) {
    if (!conflicts(table).isEmpty()) {
      TableOperations operations = ((HasTableOperations) table).operations();
      TableMetadata empty = operations.current();
      PartitionSpec spec = spec();
      operations.commit(
          empty,
          empty.buildReplacement(
              spec.schema(), spec, SortOrder.unsorted(), empty.location(), Map.of()));
      return List.of(describe());
    }
    SchemaChange change = new SchemaChange(table, columns);
    change.commit();
    return change.changes();
  }

  /** What a table that is made with this layout has, in words. */
  String describe() {
    return "the columns are " + String.join(", ", columns.fieldNames());
  }
}
