package dev.logsieve.ingest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.EveryStrategy;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Generated rules and columns give what plain Spark SQL gives on the same records. */
class ShapeDifferentialTest extends EveryStrategy {
  private static final String SCHEMA =
      "n INT, time TIMESTAMP, path STRING, cost DECIMAL(9,2), ms DOUBLE, tags ARRAY<STRING>,"
          + " http STRUCT<status: INT, agent: STRING>, labels MAP<STRING, STRING>";
  private static final List<String> ZONES =
      List.of("UTC", "Asia/Kathmandu", "America/New_York", "Australia/Lord_Howe");
  private static final List<String> CONDITIONS =
      List.of(
          "path LIKE '%/a%'",
          "http.status BETWEEN 200 AND 399",
          "hour(time) < 9",
          "cost * 3 > ms",
          "array_contains(tags, 'é')",
          "labels['app'] = :app",
          "to_date(time) = :date",
          "n % 7 IN (1, 2, NULL)",
          "exists(tags, tag -> tag < path)",
          "time > TIMESTAMP '2026-11-01 01:30:00'",
          "nullif(http.agent, 'a') IS NULL",
          "path RLIKE '^/[ab]+$'");
  private static final List<String> VALUES =
      List.of(
          "sha2(concat(:app, path), 256)",
          "date_trunc('day', time)",
          "date_format(time, 'yyyy-MM-dd HH:mm xxx')",
          "to_date(time)",
          "cost / 7",
          "round(cost, 1)",
          "coalesce(cost, n)",
          "-ms",
          "float(ms)",
          "http",
          "named_struct('s', http.status, 't', time)",
          "transform(tags, tag -> upper(tag))",
          "map_filter(labels, (key, value) -> key <> 'app')",
          "split(path, '/')",
          "CASE WHEN n > 20 THEN bigint(n) * n END",
          "string(time)",
          "to_json(http)",
          "from_json(to_json(http), 'status BIGINT')",
          "substring(path, 2, 2)",
          "time + INTERVAL 1 DAY",
          "get_json_object(to_json(labels), '$.app')",
          "'constant'",
          "array(cost, 1)");

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static String record(Random random, int number) {
    Supplier<String> word = () -> pick(random, List.of("a", "b", "é", "ab", ""));
    return Stream.of(
            "'time':'"
                + Instant.parse("2026-10-31T12:00:00Z").plusSeconds(random.nextInt(130_000))
                + "'",
            "'path':'/" + word.get() + "/" + word.get() + "'",
            "'cost':" + BigDecimal.valueOf(random.nextInt(20_000) - 5_000, 2),
            "'ms':" + random.nextInt(2_000) / 8.0,
            "'tags':['" + word.get() + "','" + word.get() + "']",
            "'http':{'status':" + (100 + random.nextInt(500)) + ",'agent':'" + word.get() + "'}",
            "'labels':{'app':'" + word.get() + "','tier':'" + word.get() + "'}")
        .filter(member -> random.nextInt(6) > 0)
        .map(member -> "," + member)
        .collect(joining("", "{'n':" + number, "}"));
  }

  private static String condition(Random random) {
    return pick(random, CONDITIONS)
        + pick(random, List.of(" AND ", " OR ", " AND NOT "))
        + pick(random, CONDITIONS);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void givesTheRowsAndCountsOfSpark(int round) throws IOException {
    Random random =
        new Random(
            round + 4L * strategy.name().hashCode() + 16 * Long.getLong("logsieve.first-seed", 0));
    writeJson(
        "in",
        IntStream.range(0, 200).mapToObj(number -> record(random, number)).toArray(String[]::new));
    String exclude = condition(random);
    String require = condition(random) + " OR n % 2 = 0";
    List<String> values = Stream.generate(() -> pick(random, VALUES)).limit(9).toList();
    List<String> flags =
        new ArrayList<>(
            List.of(
                ANY,
                "--format=parquet",
                "--date=2026-11-01",
                "--set=ingest.params.app=a",
                "--set=input.time-zone=" + ZONES.get(round),
                "--set=input.split-size=4KiB",
                "--exclude=e=" + exclude,
                "--require=r=" + require,
                "--drop=time,cost,ms,tags,http,labels",
                "--column=path=upper(path)"));
    StringBuilder columns = new StringBuilder("n, upper(path) AS path");
    for (int index = 0; index < values.size(); index++) {
      flags.add("--column=v" + index + "=" + values.get(index));
      columns.append(", " + values.get(index) + " AS v" + index);
    }
    typed("ingest", SCHEMA, flags.toArray(String[]::new)).succeeded();

    SparkSession spark = ENGINE.session(Map.of()).spark();
    spark.conf().set("spark.sql.session.timeZone", ZONES.get(round));
    spark.read().schema(SCHEMA).json(folder + "/in").createOrReplaceTempView("plain");
    Map<String, Object> parameters = Map.of("app", "a", "date", LocalDate.parse("2026-11-01"));
    Dataset<Row> expected =
        spark.sql(
            "SELECT "
                + columns
                + " FROM plain WHERE ("
                + exclude
                + ") IS NOT TRUE AND ("
                + require
                + ") IS NOT FALSE",
            parameters);
    Dataset<Row> stored = spark.read().parquet(folder + "/out");
    assertThat(stored.schema().catalogString()).isEqualTo(expected.schema().catalogString());
    assertThat(stored.toJSON().collectAsList())
        .as("%s", flags)
        .containsExactlyInAnyOrderElementsOf(expected.toJSON().collectAsList());
    long excluded = spark.sql("SELECT n FROM plain WHERE " + exclude, parameters).count();
    JsonNode run = read("out/_run.json");
    assertThat(run.at("/excluded/e").asLong()).isEqualTo(excluded);
    assertThat(run.at("/input/accepted").asLong()).isEqualTo(excluded + stored.count());
  }
}
