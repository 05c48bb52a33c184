package dev.logsieve.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.abs;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.greatest;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.when;

import dev.logsieve.pipeline.output.write.ResultWriter;
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.rows.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Checks, on the executors, that results have the same rows in any order, repeats included.
 *
 * <p>First each side's rows are counted and their 64-bit hashes summed, which needs no shuffle.
 * Only if those differ are the sides joined, to allow for rounding and to find examples.
 */
final class RowCheck {
  private static final double TOLERANCE = 1e-9;
  private static final int EXAMPLES = 5;

  private final Dataset<Row> reference;
  private final Predicate<StructField> approximate;
  private final Row fingerprint;

  /** {@code approximate} columns may differ by rounding. */
  RowCheck(Dataset<Row> reference, Predicate<StructField> approximate) {
    this.reference = reference;
    this.approximate = approximate;
    this.fingerprint = fingerprint(reference);
  }

  Optional<Difference> differenceOf(Dataset<Row> rows) {
    String expected = reference.schema().catalogString();
    String actual = rows.schema().catalogString();
    if (!expected.equals(actual)) {
      return Optional.of(
          new Difference(
              0, 0, List.of(), List.of(), "its columns are " + actual + ", not " + expected + "."));
    }
    return fingerprint.equals(fingerprint(rows)) ? Optional.empty() : join(rows);
  }

  private static Row fingerprint(Dataset<Row> rows) {
    Column hash = functions.xxhash64(text(rows, List.of(rows.columns())));
    return rows.agg(functions.count(lit(1)), sum(hash.cast("decimal(20,0)"))).first();
  }

  /** Some columns as bytes. Unlike the columns themselves, these can always be compared. */
  private static Column text(Dataset<Row> rows, List<String> names) {
    Column[] columns =
        names.stream()
            .map(
                name ->
                    withSortedMaps(col(Schemas.quote(name)), rows.schema().apply(name).dataType())
                        .as(name))
            .toArray(Column[]::new);
    DataType first = rows.schema().fields()[0].dataType();
    if (names.isEmpty()) {
      return lit(new byte[0]);
    }
    if (rows.columns().length == 1
        && (first.equals(DataTypes.StringType) || first.equals(DataTypes.BinaryType))) {
      return columns[0].cast("binary");
    }
    Map<String, String> options =
        Map.of("timestampFormat", ResultWriter.TIME_FORMAT, "ignoreNullFields", "false");
    return functions.to_json(functions.struct(columns), options).cast("binary");
  }

  /** The order of a map's entries means nothing, and Scala's maps change it. */
  private static Column withSortedMaps(Column value, DataType type) {
    if (!hasMap(type)) {
      return value;
    }
    if (type instanceof ArrayType array) {
      return functions.transform(value, element -> withSortedMaps(element, array.elementType()));
    }
    if (type instanceof MapType map) {
      Column entries =
          functions.map_entries(
              functions.transform_values(
                  value, (key, inner) -> withSortedMaps(inner, map.valueType())));
      return functions.map_from_entries(
          functions.array_sort(
              entries,
              (one, other) ->
                  when(one.getField("key").lt(other.getField("key")), -1)
                      .when(one.getField("key").gt(other.getField("key")), 1)
                      .otherwise(0)));
    }
    Column struct = value;
    for (StructField field : ((StructType) type).fields()) {
      struct =
          struct.withField(
              Schemas.quote(field.name()),
              withSortedMaps(value.getField(field.name()), field.dataType()));
    }
    return struct;
  }

  private static boolean hasMap(DataType type) {
    return type instanceof MapType || Schemas.parts(type).stream().anyMatch(RowCheck::hasMap);
  }

  private Optional<Difference> join(Dataset<Row> rows) {
    List<String> rounded =
        Stream.of(rows.schema().fields()).filter(approximate).map(StructField::name).toList();
    Column here = col("here");
    List<Column> totals = new ArrayList<>();
    totals.add(functions.count_if(functions.not(here)).as("there"));
    totals.add(max(when(here, col("shown"))).as("shown_here"));
    totals.add(max(when(functions.not(here), col("shown"))).as("shown_there"));
    Column close = lit(true);
    for (int index = 0; index < rounded.size(); index++) {
      Column one = max(when(here, col("number" + index)));
      Column other = max(when(functions.not(here), col("number" + index)));
      // An infinite gap, or NaN, which Spark puts above all numbers, is never close.
      Column gap = abs(one.minus(other));
      Column near =
          gap.lt(Double.POSITIVE_INFINITY)
              .and(gap.leq(greatest(abs(one), abs(other)).multiply(TOLERANCE)));
      close = close.and(one.eqNullSafe(other).or(functions.coalesce(near, lit(false))));
    }
    totals.add(close.as("close"));
    Column shared = when(col("close"), functions.least(here, col("there"))).otherwise(0);
    Dataset<Row> ours = side(rows, rounded);
    Dataset<Row> theirs = side(reference, rounded);
    Dataset<Row> differing =
        paired(ours, theirs, rounded)
            .withColumn("here", lit(true))
            .union(paired(theirs, ours, rounded).withColumn("here", lit(false)))
            .groupBy("key", "place")
            .agg(functions.count_if(here).as("here"), totals.toArray(Column[]::new))
            .select(
                here.minus(shared).as("extra"),
                col("there").minus(shared).as("missing"),
                col("shown_here"),
                col("shown_there"))
            .where("extra > 0 OR missing > 0")
            .persist();
    try {
      Row counts = differing.agg(sum("extra"), sum("missing")).first();
      return counts.isNullAt(0)
          ? Optional.empty()
          : Optional.of(
              new Difference(
                  counts.getLong(0),
                  counts.getLong(1),
                  examples(differing, "extra", "shown_here"),
                  examples(differing, "missing", "shown_there"),
                  ""));
    } finally {
      differing.unpersist();
    }
  }

  private static Dataset<Row> side(Dataset<Row> rows, List<String> rounded) {
    List<String> all = List.of(rows.columns());
    List<Column> columns = new ArrayList<>();

    columns.add(
        text(rows, all.stream().filter(name -> !rounded.contains(name)).toList()).as("key"));
    columns.add(functions.substring(text(rows, all), 1, 1000).as("shown"));
    for (int index = 0; index < rounded.size(); index++) {
      columns.add(col(Schemas.quote(rounded.get(index))).cast("double").as("number" + index));
    }
    return rows.select(columns.toArray(Column[]::new));
  }

  /**
   * Gives each row the place at which it meets one of the other side. Rows that only rounded
   * columns tell apart meet in the order of those, once exact twins are gone, so that a gap shifts
   * no others.
   */
  private static Dataset<Row> paired(Dataset<Row> side, Dataset<Row> other, List<String> rounded) {
    if (rounded.isEmpty()) {
      return side.withColumn("place", lit(0));
    }
    Column[] numbers =
        IntStream.range(0, rounded.size())
            .mapToObj(index -> col("number" + index))
            .toArray(Column[]::new);
    return side.exceptAll(other)
        .withColumn(
            "place", functions.row_number().over(Window.partitionBy("key").orderBy(numbers)));
  }

  private static List<String> examples(Dataset<Row> differing, String count, String shown) {
    return differing
        .where(col(count).gt(0))
        .select(shown)
        .orderBy(shown)
        .limit(EXAMPLES)
        .collectAsList()
        .stream()
        .map(
            row -> row.isNullAt(0) ? "null" : Secrets.mask(new String(row.<byte[]>getAs(0), UTF_8)))
        .toList();
  }
}
