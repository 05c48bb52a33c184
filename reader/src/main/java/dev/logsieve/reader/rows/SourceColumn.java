package dev.logsieve.reader.rows;

import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.scan.DecodedRow;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The column that says where a record came from, with the values that its reject would have. A
 * column of that name with any other fields is a field of the record, as in Elasticsearch's dumps.
 */
public final class SourceColumn {
  public static final String NAME = "_source";

  /** The path of the field that stays the same when a file is renamed, compressed or continued. */
  public static final String ID = NAME + ".id";

  /** All its fields. Only an incremental load has an id. */
  public static final StructType TYPE =
      new StructType()
          .add("file", DataTypes.StringType)
          .add("offset", DataTypes.LongType)
          .add("id", DataTypes.StringType);

  private final boolean isOffset;
  private final boolean isId;
  private final Cell target;

  /** Null if only one field is read. */
  private final @Nullable DecodedRow struct;

  private final SourceColumn[] members;
  private final Slice bytes = new Slice();
  private String text = "";

  /** Reads into a cell the whole column, some of its fields, or the one field of this name. */
  SourceColumn(String field, DataType type, Cell target) {
    this.isOffset = field.equals("offset");
    this.isId = field.equals("id");
    this.target = target;
    this.struct = type instanceof StructType fields ? new DecodedRow(fields) : null;
    StructField[] own = type instanceof StructType fields ? fields.fields() : new StructField[0];
    this.members = new SourceColumn[own.length];
    if (struct != null) {
      for (int index = 0; index < own.length; index++) {
        members[index] =
            new SourceColumn(own[index].name(), own[index].dataType(), struct.cell(index));
      }
      target.set(struct);
    }
  }

  /** Whether a schema's column of this name says where a record came from. */
  public static boolean is(String name, StructType schema) {
    return name.equals(NAME)
        && Stream.of(schema.fields())
            .anyMatch(
                column ->
                    column.name().equals(NAME)
                        && column.dataType() instanceof StructType fields
                        && Stream.of(fields.fields()).allMatch(SourceColumn::isOwnField)
                        && (fields.size() == TYPE.size()
                            || !List.of(fields.fieldNames()).contains("id")));
  }

  private static boolean isOwnField(StructField field) {
    return Stream.of(TYPE.fields())
        .anyMatch(
            own -> own.name().equals(field.name()) && own.dataType().equals(field.dataType()));
  }

  /** Whether a schema has the column with its id. */
  public static boolean hasId(StructType schema) {
    return is(NAME, schema) && ((StructType) schema.apply(NAME).dataType()).size() == TYPE.size();
  }

  /**
   * Adds the column with all its fields, unless the schema has the name for a field of the records.
   */
  public static StructType addTo(StructType schema) {
    if (is(NAME, schema)) {
      return DataTypes.createStructType(
          Stream.of(schema.fields())
              .map(
                  column ->
                      column.name().equals(NAME)
                          ? DataTypes.createStructField(NAME, TYPE, true)
                          : column)
              .toList());
    }
    return Stream.of(schema.fieldNames()).anyMatch(NAME::equalsIgnoreCase)
        ? schema
        : schema.add(NAME, TYPE);
  }

  void read(JsonRecord record) {
    if (struct != null) {
      for (SourceColumn member : members) {
        member.read(record);
      }
    } else if (isOffset) {
      target.setBits(record.offset());
    } else if (!text.equals(isId ? record.source() : record.file())) {
      text = isId ? record.source() : record.file();
      target.setText(bytes.set(text));
    }
  }
}
