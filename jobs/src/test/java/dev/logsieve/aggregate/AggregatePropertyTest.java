package dev.logsieve.aggregate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.reader.error.Messages;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Over random records, groups, metrics and splits, each strategy gives plain Spark SQL's rows. */
class AggregatePropertyTest extends Sandbox {
  private static final String SCHEMA =
      "t TIMESTAMP, s STRING, i INT, l BIGINT, f FLOAT, x DOUBLE, d DECIMAL(9,2), w DECIMAL(32,3),"
          + " b BOOLEAN";

  /** Each group in logsieve's words and in SQL's. */
  private static final List<List<String>> GROUPS =
      List.of(
          List.of("s", "s"),
          List.of("i", "i"),
          List.of("x", "x"),
          List.of("d", "d"),
          List.of("b", "b"),
          List.of("minute(t)", "date_trunc('minute', t)"),
          List.of("hour(t)", "date_trunc('hour', t)"),
          List.of("day(t)", "to_date(t)"),
          List.of("month(t)", "trunc(t, 'month')"));

  private static final List<String> CONDITIONS =
      List.of(
          "i >= 0",
          "l < 5",
          "x != 0",
          "s > 'a'",
          "d <= 1.255",
          "b = true",
          "t < '2026-10-25T01:00:00Z'");

  private Random random;
  private List<String> numbers;

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String record() {
    return Stream.of(
            "'t':'"
                + Instant.parse("2026-10-25T00:00:00Z")
                    .plusSeconds(random.nextInt(-9000, 9000) * pick(List.of(1L, 100L)))
                + "'",
            "'s':'" + pick(List.of("", "a", "B", "é", "\ufffd", "🌞")) + "'",
            "'i':" + pick(List.of(0, 1, -7, Integer.MAX_VALUE)),
            "'l':" + (random.nextLong() >> random.nextInt(12, 64)),
            "'f':" + random.nextFloat(),
            "'x':" + pick(List.of(0.0, -0.0, 0.1, 2.5e10)),
            "'d':" + BigDecimal.valueOf(random.nextInt(120, 130), 2),
            "'w':" + new BigDecimal(new BigInteger(80, random), 3),
            "'b':" + random.nextBoolean())
        .filter(field -> random.nextInt(8) > 0)
        .collect(joining(",", "{", "}"));
  }

  private List<String> conditions() {
    return CONDITIONS.stream()
        .filter(condition -> numbers.contains("d") || !condition.startsWith("d "))
        .toList();
  }

  private String metric() {
    String number = pick(numbers);
    String any = pick(List.of(number, "s", "t", "b"));
    return pick(
        List.of(
            "count(*)",
            "count(" + any + ")",
            "count(DISTINCT " + any + ")",
            "count_if(" + pick(conditions()) + ")",
            "sum(" + number + ")",
            "avg(" + number + ")",
            "min(" + any + ")",
            "max(" + any + ")",
            "percentile(" + number + ", " + pick(List.of(0.0, 0.5, 0.95, 1.0)) + ")"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void agreesWithSparkSql(int seed) throws IOException {
    random = new Random(seed * 7919L);
    // The scan pre-aggregates only if there is no FLOAT or DECIMAL.
    boolean suitsTheScan = seed % 3 > 0;
    numbers = suitsTheScan ? List.of("i", "l", "x") : List.of("i", "l", "f", "x", "d", "w");
    writeJson(
        "in", Stream.generate(this::record).limit(50 + random.nextInt(300)).toArray(String[]::new));
    List<List<String>> groups =
        Stream.generate(() -> pick(GROUPS))
            .filter(group -> !suitsTheScan || !group.contains("d"))
            .limit(random.nextInt(3))
            .toList();
    IntFunction<String> groupBy =
        dialect ->
            IntStream.range(0, groups.size())
                .mapToObj(index -> groups.get(index).get(dialect) + " AS g" + index)
                .collect(joining(", "));
    String metrics =
        IntStream.range(0, 8).mapToObj(index -> metric() + " AS m" + index).collect(joining(", "));
    String where = pick(conditions());
    String zone = pick(List.of("UTC", "Europe/London", "Asia/Kathmandu", "-03:30"));

    SparkSession spark = ENGINE.session(Map.of()).spark();
    spark.conf().set("spark.sql.session.timeZone", zone);
    spark.conf().set("spark.sql.shuffle.partitions", 2);
    spark
        .read()
        .schema(SCHEMA)
        .json(folder.resolve("in").toString())
        .createOrReplaceTempView("logs");
    Dataset<Row> reference =
        spark.sql(
            "SELECT "
                + groupBy.apply(1)
                + (groups.isEmpty() ? "" : ", ")
                + metrics
                + " FROM logs WHERE "
                + where
                + " GROUP BY ALL");
    List<List<Object>> expected = sorted(reference, groups.size());

    for (Strategy strategy : Strategy.values()) {
      typed(
              "aggregate",
              SCHEMA,
              "--format=parquet",
              "--strategy=" + Messages.label(strategy),
              "--group-by=" + groupBy.apply(0),
              "--metrics=" + metrics,
              "--where=" + where,
              "--set=input.time-zone=" + zone,
              "--set=input.split-size=" + random.nextInt(4000, 30_000),
              "--set=aggregate.local-memory=" + pick(List.of("1", "5k", "32m")))
          .succeeded();
      Dataset<Row> stored = spark.read().parquet(folder.resolve("out").toString());
      assertThat(stored.schema().catalogString()).isEqualTo(reference.schema().catalogString());
      assertThat(sorted(stored, groups.size()))
          .as("%s: %s by %s", strategy, metrics, groups)
          .usingRecursiveComparison()
          .withEqualsForType(
              (one, other) -> Math.abs(one - other) <= 1e-9 * Math.abs(other), Double.class)
          .withEqualsForType((one, other) -> one.floatValue() == other.floatValue(), Float.class)
          .isEqualTo(expected);
    }
  }

  private static List<List<Object>> sorted(Dataset<Row> rows, int groups) {
    return rows.collectAsList().stream()
        .map(row -> IntStream.range(0, row.size()).mapToObj(row::get).toList())
        .sorted(Comparator.comparing(values -> values.subList(0, groups).toString()))
        .toList();
  }
}
