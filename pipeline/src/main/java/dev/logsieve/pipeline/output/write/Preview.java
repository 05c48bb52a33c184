package dev.logsieve.pipeline.output.write;

import dev.logsieve.reader.rows.Schemas;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.util.CollectionAccumulator;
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

  /** The same result, which fills this preview as it is written. */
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
    return mayBeLong ? value.cast(DataTypes.StringType).substr(1, longest) : value;
  }

  public List<Row> rows() {
    return caught.value().stream()
        .sorted(Comparator.comparing(Tuple2::_1))
        .limit(size)
        .map(Tuple2::_2)
        .toList();
  }
}
