package dev.logsieve.reader.rows;

import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.scan.DecodedRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
  private static final String NAME = "_source";

  private static final Map<String, DataType> FIELDS =
      Map.of("file", DataTypes.StringType, "offset", DataTypes.LongType);

  private final String field;
  private final Cell target;

  /** Null if only one field is read. */
  private final @Nullable DecodedRow struct;

  private final List<SourceColumn> members = new ArrayList<>();
  private final Slice fileBytes = new Slice();
  private String file = "";

  /** Reads into a cell the whole column, some of its fields, or the one field of this name. */
  SourceColumn(String field, DataType type, Cell target) {
    this.field = field;
    this.target = target;
    this.struct = type instanceof StructType fields ? new DecodedRow(fields) : null;
    if (struct != null) {
      for (StructField member : ((StructType) type).fields()) {
        members.add(
            new SourceColumn(member.name(), member.dataType(), struct.cell(members.size())));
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
                        && Stream.of(fields.fields())
                            .allMatch(each -> each.dataType().equals(FIELDS.get(each.name()))));
  }

  void read(JsonRecord record) {
    if (struct != null) {
      members.forEach(member -> member.read(record));
    } else if (field.equals("offset")) {
      target.setBits(record.offset());
    } else if (!file.equals(record.file())) {
      file = record.file();
      target.setText(fileBytes.set(file));
    }
  }
}
