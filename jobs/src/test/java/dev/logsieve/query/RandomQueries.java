package dev.logsieve.query;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A random nested schema with clean records, and queries that read parts of it by name and by
 * position.
 */
final class RandomQueries {
  private static final List<String> NAMES = List.of("a", "b", "c", "d", "e");

  private final Random random;

  /** The columns src and dst both have this type. */
  private final StructType pair;

  /** The paths below src and dst. */
  private final List<String> texts = new ArrayList<>();

  private final List<String> leaves = new ArrayList<>();
  private final List<String> structs = new ArrayList<>();

  RandomQueries(long seed) {
    random = new Random(seed);
    pair = struct("", 2);
  }

  /** Each has a text, and above the last level a struct. */
  private StructType struct(String path, int depth) {
    structs.add(path);
    List<String> names = new ArrayList<>(NAMES);
    Collections.shuffle(names, random);
    List<StructField> fields = new ArrayList<>();
    for (String name : names.subList(0, 3 + random.nextInt(3))) {
      String own = path + "." + name;
      DataType type =
          fields.isEmpty()
              ? DataTypes.StringType
              : fields.size() == 1 && depth > 0
                  ? struct(own, depth - 1)
                  : DataType.fromDDL(
                      pick(
                          List.of(
                              "STRING",
                              "INT",
                              "ARRAY<STRUCT<x: INT, y: STRING>>",
                              "MAP<STRING, INT>")));
      if (type.equals(DataTypes.StringType)) {
        texts.add(own);
        leaves.add(own);
      } else if (type instanceof ArrayType) {
        leaves.add(own + ".y");
      } else if (type instanceof MapType) {
        leaves.add(own + "['k']");
      } else if (type.equals(DataTypes.IntegerType)) {
        leaves.add(own);
      }
      fields.add(DataTypes.createStructField(name, type, true));
    }
    Collections.shuffle(fields, random);
    return DataTypes.createStructType(fields);
  }

  StructType schema() {
    return new StructType().add("id", DataTypes.IntegerType).add("src", pair).add("dst", pair);
  }

  String records(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            id -> "{\"id\":%d,\"dst\":%s,\"src\":%s}\n".formatted(id, value(pair), value(pair)))
        .collect(joining());
  }

  private String value(DataType type) {
    if (random.nextInt(8) == 0) {
      return "null";
    }
    if (type instanceof StructType struct) {
      return Stream.of(struct.fields())
          .filter(field -> random.nextInt(8) > 0)
          .map(field -> "\"" + field.name() + "\":" + value(field.dataType()))
          .collect(joining(",", "{", "}"));
    }
    if (type instanceof ArrayType array) {
      return "[" + value(array.elementType()) + "," + value(array.elementType()) + "]";
    }
    if (type instanceof MapType map) {
      return "{\"k\":" + value(map.valueType()) + "}";
    }
    String number = String.valueOf(random.nextInt(9));
    return type.equals(DataTypes.StringType)
        ? "\"" + pick(List.of("", "w")) + number + "\""
        : number;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String side() {
    return pick(List.of("src", "dst"));
  }

  private String filter() {
    String text = side() + pick(texts);
    return pick(
        List.of(
            text + " < '5'",
            text + " IS NULL",
            side() + pick(structs) + " IS NOT NULL AND " + side() + pick(leaves) + " IS NOT NULL",
            guardedCast(text)));
  }

  private static String guardedCast(String text) {
    return text + " RLIKE '^[0-9]+$' AND CAST(" + text + " AS INT) > 3";
  }

  /** One of each shape. */
  List<String> queries() {
    String renamed =
        IntStream.range(0, pair.size()).mapToObj(index -> "n" + index).collect(joining(", "));
    String text = pick(texts);
    return List.of(
        "SELECT e%s AS v FROM (SELECT src AS e FROM logs UNION ALL SELECT dst FROM logs WHERE %s)"
            .formatted(pick(leaves), filter()),
        "SELECT %s AS v, %s AS w FROM (SELECT * FROM logs WHERE %s UNION ALL SELECT id, dst, src FROM logs)"
            .formatted(side() + pick(leaves), side() + pick(structs), filter()),
        "WITH s(%s) AS (SELECT %s.* FROM logs WHERE %s) SELECT n%d FROM s"
            .formatted(renamed, side(), filter(), random.nextInt(pair.size())),
        "SELECT id, %s.* FROM logs WHERE %s".formatted(side() + pick(structs), filter()),
        "SELECT %s AS v FROM logs WHERE %s"
            .formatted(side() + pick(leaves), guardedCast(side() + text)),
        "SELECT coalesce(src, dst)%s AS v FROM logs WHERE id IN (SELECT id FROM logs WHERE %s)"
            .formatted(pick(leaves), filter()),
        "SELECT count_if(src%s > (SELECT min(dst%s) FROM logs)) AS n FROM logs WHERE %s"
            .formatted(text, pick(texts), filter()),
        "SELECT id FROM logs a WHERE NOT EXISTS (SELECT 1 FROM logs b WHERE b.id > a.id AND b.src%s = a.dst%s)"
            .formatted(text, pick(texts)),
        "SELECT id, %s AS v FROM (SELECT *, row_number() OVER (ORDER BY id) AS r FROM logs) WHERE r %% 2 = 1"
            .formatted(side() + pick(leaves)),
        "SELECT src%s AS k, count(dst%s) AS n FROM logs WHERE %s GROUP BY 1 ORDER BY 1"
            .formatted(text, pick(leaves), filter()));
  }
}
