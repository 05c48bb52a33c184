package dev.logsieve.pipeline.output.write.parquet;

import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * Takes one field's values apart into the columns below it. Each entry of a column has Parquet's
 * two levels: how many of the optional or repeated fields above it are defined, and at which list a
 * value repeats, or 0 at the start of a row.
 *
 * <p>Logs of many kinds leave most of a wide schema absent on each line. So a struct or a list only
 * counts how often in a row it was absent, and tells its columns when that changes.
 */
abstract class Shredder {
  /** The definition level at which this field is null. */
  final int nullLevel;

  Shredder(int nullLevel) {
    this.nullLevel = nullLevel;
  }

  /** Takes a value that is not null. */
  abstract void addValue(SpecializedGetters parent, int index, int repetition) throws IOException;

  /** This field, or one above it, is null or empty {@code count} times. */
  abstract void addAbsent(int repetition, int definition, int count) throws IOException;

  /** Passes any nulls that it has held back to its columns. */
  abstract void finish() throws IOException;

  final void add(SpecializedGetters parent, int index, int repetition) throws IOException {
    if (parent.isNullAt(index)) {
      addAbsent(repetition, nullLevel, 1);
    } else {
      addValue(parent, index, repetition);
    }
  }

  /**
   * Walks Spark's type and the Parquet type that Spark gives it, side by side.
   *
   * @param path of the field, from the schema's root
   */
  static Shredder of(
      MessageType schema,
      String[] path,
      DataType type,
      BiFunction<ColumnDescriptor, DataType, ColumnChunk> columns) {
    Type stored = schema.getType(path);
    if (stored.isPrimitive()) {
      return columns.apply(schema.getColumnDescription(path), type);
    }
    int present = schema.getMaxDefinitionLevel(path);
    GroupType group = stored.asGroupType();
    String[] parent =
        type instanceof StructType ? path : ArrayUtils.add(path, group.getFieldName(0));
    List<DataType> types = Schemas.parts(type);
    Shredder[] parts = new Shredder[types.size()];
    Arrays.setAll(
        parts,
        index ->
            of(
                schema,
                ArrayUtils.add(parent, schema.getType(parent).asGroupType().getFieldName(index)),
                types.get(index),
                columns));
    return type instanceof StructType
        ? new Struct(present, parts)
        : new Repeated(present, schema.getMaxRepetitionLevel(parent), parts);
  }

  private abstract static class Group extends Shredder {
    final Shredder[] parts;
    private int absentRepetition;
    private int absentDefinition;
    private int absent;

    Group(int presentLevel, Shredder[] parts) {
      super(presentLevel - 1);
      this.parts = parts;
    }

    @Override
    final void addAbsent(int repetition, int definition, int count) throws IOException {
      if (repetition != absentRepetition || definition != absentDefinition) {
        tellParts();
        absentRepetition = repetition;
        absentDefinition = definition;
      }
      absent += count;
    }

    final void tellParts() throws IOException {
      if (absent > 0) {
        for (Shredder part : parts) {
          part.addAbsent(absentRepetition, absentDefinition, absent);
        }
        absent = 0;
      }
    }

    @Override
    final void finish() throws IOException {
      tellParts();
      for (Shredder part : parts) {
        part.finish();
      }
    }
  }

  private static final class Struct extends Group {
    Struct(int presentLevel, Shredder[] fields) {
      super(presentLevel, fields);
    }

    @Override
    void addValue(SpecializedGetters parent, int index, int repetition) throws IOException {
      tellParts();
      InternalRow struct = parent.getStruct(index, parts.length);
      for (int field = 0; field < parts.length; field++) {
        parts[field].add(struct, field, repetition);
      }
    }
  }

  /** An array, with one part, or a map, with two. */
  private static final class Repeated extends Group {
    private final int ownRepetition;

    Repeated(int presentLevel, int ownRepetition, Shredder[] parts) {
      super(presentLevel, parts);
      this.ownRepetition = ownRepetition;
    }

    @Override
    void addValue(SpecializedGetters parent, int index, int repetition) throws IOException {
      MapData map = parts.length == 2 ? parent.getMap(index) : null;
      ArrayData elements = map == null ? parent.getArray(index) : map.keyArray();
      if (elements.numElements() == 0) {
        addAbsent(repetition, nullLevel + 1, 1);
        return;
      }
      tellParts();
      for (int element = 0; element < elements.numElements(); element++) {
        int level = element == 0 ? repetition : ownRepetition;
        parts[0].add(elements, element, level);
        if (map != null) {
          parts[1].add(map.valueArray(), element, level);
        }
      }
    }
  }
}
