package dev.logsieve.pipeline.output.write;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.LocalSpark;
import dev.logsieve.reader.files.Storage;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random nested schemas and rows, scanned, written, and read back by Spark's reader and by DuckDB.
 */
class NestedParquetPropertyTest extends LocalSpark {
  private static final List<DataType> LEAVES =
      List.of(
          DataTypes.BooleanType,
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.DoubleType,
          DataTypes.StringType,
          DataTypes.DateType,
          DataTypes.createDecimalType(7, 2),
          DataTypes.createDecimalType(30, 2));

  private static DataType type(Random random, int depth) {
    return switch (depth == 0 ? 9 : random.nextInt(6)) {
      case 0, 1 -> struct(random, depth - 1);
      case 2 -> DataTypes.createArrayType(type(random, depth - 1));
      case 3 -> DataTypes.createMapType(DataTypes.StringType, type(random, depth - 1));
      default -> LEAVES.get(random.nextInt(LEAVES.size()));
    };
  }

  private static StructType struct(Random random, int depth) {
    return DataTypes.createStructType(
        IntStream.range(0, 2 + random.nextInt(2))
            .mapToObj(index -> DataTypes.createStructField("f" + index, type(random, depth), true))
            .toList());
  }

  /** JSON, in which about {@code absent} of the values are null. */
  private static String value(DataType type, Random random, double absent) {
    if (random.nextDouble() < absent) {
      return "null";
    }
    if (type instanceof StructType struct) {
      return Stream.of(struct.fields())
          .map(field -> "\"" + field.name() + "\":" + value(field.dataType(), random, absent))
          .collect(joining(",", "{", "}"));
    }
    IntStream few = IntStream.range(0, random.nextInt(3));
    if (type instanceof ArrayType array) {
      return few.mapToObj(index -> value(array.elementType(), random, absent))
          .collect(joining(",", "[", "]"));
    }
    if (type instanceof MapType map) {
      return few.mapToObj(index -> "\"k" + index + "\":" + value(map.valueType(), random, absent))
          .collect(joining(",", "{", "}"));
    }
    return switch (type.simpleString()) {
      case "boolean" -> String.valueOf(random.nextBoolean());
      case "int" -> String.valueOf(random.nextInt(9) - 4);
      case "string" -> "\"" + "é".repeat(random.nextInt(3)) + random.nextInt(300) + "\"";
      case "date" -> "\"" + LocalDate.ofEpochDay(random.nextInt(20_000)) + "\"";
      case "bigint" -> String.valueOf(random.nextLong());
      case "decimal(30,2)" -> random.nextLong() + "12345.5";
      default -> random.nextInt(2000) - 1000 + ".25";
    };
  }

  private static List<String> sorted(Dataset<Row> rows) {
    return rows.toJSON().collectAsList().stream().sorted().toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void readersGetTheRowsThatWereWritten(int seed) throws Exception {
    Random random = new Random(seed);
    StructType body = struct(random, 4);
    StringBuilder lines = new StringBuilder();
    double absent = 0;
    // One seed has enough rows for several pages. Nulls come in stretches, from none to all.
    for (int id = 0; id < (seed == 1 ? 50_000 : 2000); id++) {
      absent = id % 300 == 0 ? List.of(0.0, 0.3, 0.9, 1.0).get(random.nextInt(4)) : absent;
      lines.append(
          "{\"id\":"
              + id
              + ",\"s\":"
              + (id % 500 < 100 ? "null" : "{\"n\":" + id + "}")
              + ",\"body\":"
              + value(body, random, absent)
              + "}\n");
    }
    Files.writeString(folder.resolve("in"), lines);
    StructType schema = StructType.fromDDL("id INT, s STRUCT<n: INT>").add("body", body);
    Result scanned =
        new Result(
            ENGINE.spark().read().format("logsieve").schema(schema).load(folder + "/in"),
            OutputFormat.PARQUET,
            List.of());
    assertThat(ResultWriter.write(ENGINE, scanned, Storage.of(folder.resolve("out"))).writer())
        .isEqualTo("logsieve");

    Dataset<Row> expected = ENGINE.spark().read().schema(schema).json(folder + "/in");
    expected.write().parquet(folder + "/spark");
    // Filters skip pages and row groups by their statistics, in every column at once.
    for (String filter :
        List.of(
            "true",
            "id BETWEEN 1500 AND 1600 OR id > 45000",
            "s.n > 41000 OR s.n < 120",
            "s.n IS NULL")) {
      List<String> rows = sorted(expected.where(filter));
      assertThat(sorted(ENGINE.spark().read().parquet(folder + "/out").where(filter)).equals(rows))
          .as(filter)
          .isTrue();
      String query =
          "SELECT t::VARCHAR FROM '" + folder + "/%s/*.parquet' t WHERE " + filter + " ORDER BY id";
      assertThat(DuckDb.column(query.formatted("out")))
          .hasSameSizeAs(rows)
          .isEqualTo(DuckDb.column(query.formatted("spark")));
    }
  }
}
