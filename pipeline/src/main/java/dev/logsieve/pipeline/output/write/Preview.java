package dev.logsieve.pipeline.output.write;

import dev.logsieve.reader.rows.Schemas;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Catches the first rows of a result while it is written, for the summary. */
public final class Preview {
  /** The low bits of monotonically_increasing_id count the rows of a partition. */
  private static final long ROW_NUMBER_MASK = (1L << 33) - 1;

  /** The rows of all tasks must fit the driver, so only the first 200 tasks give any. */
  private static final long FIRST_ID_NOT_PREVIEWED = 200L << 33;

  /** In characters. The summary shows fewer, and marks the cut. */
  private static final int LONGEST_VALUE = 64;

  private final int size;
  private final CollectionAccumulator<Tuple2<Long, Row>> caught = new CollectionAccumulator<>();

  public Preview(int size) {
    this.size = size;
  }

  /** Returns an equal result that fills this preview as it is written. */
  public Result watch(Result result) {
    if (size == 0) {
      return result;
    }
    CollectionAccumulator<Tuple2<Long, Row>> rows = caught;
    result.rows().sparkSession().sparkContext().register(rows);
    UDF2<Long, Row, Boolean> keep =
        (id, row) -> {
          rows.add(new Tuple2<>(id, row));
          return true;
        };
    Column id = functions.monotonically_increasing_id();
    Column values =
        functions.struct(
            Stream.of(result.rows().schema().fields())
                .map(field -> shown(field, LONGEST_VALUE))
                .toArray(Column[]::new));
    Column watching =
        id.bitwiseAND(ROW_NUMBER_MASK)
            .geq(size)
            .or(id.geq(FIRST_ID_NOT_PREVIEWED))
            .or(functions.udf(keep, DataTypes.BooleanType).asNondeterministic().apply(id, values));
    return new Result(result.rows().filter(watching), result.format(), result.partitionColumns());
  }

  /** A long value is cut in the task, or a few rows could fill the driver's heap. */
  public static Column shown(StructField field, int longest) {
    DataType type = field.dataType();
    Column value = functions.col(Schemas.quote(field.name()));
    boolean mayBeLong =
        Schemas.isNested(type) || type.equals(DataTypes.BinaryType) || type instanceof StringType;
    return mayBeLong
        ? withTimesInUtc(value, type).cast(DataTypes.StringType).substr(1, longest)
        : value;
  }

  /** Spells nested times as a column's own are shown. A cast would use the query's time zone. */
  private static Column withTimesInUtc(Column value, DataType type) {
    if (!hasTime(type)) {
      return value;
    }
    if (type instanceof StructType struct) {
      // Two fields may have the same name.
      StructType numbered = new StructType();
      for (DataType part : Schemas.parts(struct)) {
        numbered = numbered.add("c" + numbered.size(), part);
      }
      Column renamed = value.cast(numbered);
      Column[] fields =
          Stream.of(numbered.fields())
              .map(field -> withTimesInUtc(renamed.getField(field.name()), field.dataType()))
              .toArray(Column[]::new);
      return functions.when(value.isNotNull(), functions.struct(fields));
    }
    if (type instanceof ArrayType array) {
      return functions.transform(value, element -> withTimesInUtc(element, array.elementType()));
    }
    if (type instanceof MapType map) {
      return functions.map_from_arrays(
          withTimesInUtc(functions.map_keys(value), DataTypes.createArrayType(map.keyType())),
          withTimesInUtc(functions.map_values(value), DataTypes.createArrayType(map.valueType())));
    }
    UDF1<Instant, @Nullable String> spell = time -> Objects.toString(time, null);
    return functions.udf(spell, DataTypes.StringType).apply(value);
  }

  private static boolean hasTime(DataType type) {
    return type.equals(DataTypes.TimestampType)
        || Schemas.parts(type).stream().anyMatch(Preview::hasTime);
  }

  public List<Row> rows() {
    return caught.value().stream()
        .sorted(Comparator.comparing(Tuple2::_1))
        .limit(size)
        .map(Tuple2::_2)
        .toList();
  }
}
