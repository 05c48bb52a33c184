package dev.logsieve.query;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Groups that are merged from blocks equal those of Spark's own aggregate. */
class ManyGroupsTest extends Sandbox {
  private static final String SCHEMA = "s STRING, k INT, x DOUBLE, l BIGINT";
  private static final String OFF = "--set=input.push-down=false";

  private List<String> rows(String command, String[] settings, String... more) {
    typed(command, SCHEMA, ArrayUtils.addAll(ArrayUtils.add(settings, "--format=parquet"), more))
        .succeeded();
    return PushdownCases.sorted(ENGINE.session(Map.of()).spark().read().parquet(folder + "/out"));
  }

  private List<String> printed(String[] settings, String... more) {
    List<String> defaults = List.of("--input=~/in", "--schema=" + SCHEMA, "--format=csv");
    return job("sql", defaults, ArrayUtils.addAll(settings, more))
        .succeeded()
        .out()
        .lines()
        .sorted()
        .toList();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void theyAgreeUnderGeneratedSettings(long seed) throws IOException {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    int values = (int) Math.pow(30, (double) seed);
    for (int file = 0; file < 7; file++) {
      write(
          "in/" + file,
          Stream.generate(
                  () ->
                      json("{'s':%s,'k':%d,'x':%s,'l':%s}\n")
                          .formatted(
                              random.nextInt(20) == 0
                                  ? null
                                  : "\"é"
                                      + "x".repeat(random.nextInt(2) * 20)
                                      + random.nextInt(values)
                                      + "\"",
                              random.nextInt(-1, 2),
                              List.of("0", "-0.0", "0.25", "null").get(random.nextInt(4)),
                              random.nextInt(5) == 0 ? null : random.nextInt()))
              .limit(random.nextInt(12_000))
              .collect(joining()));
    }
    String[] settings = {
      "--set=input.split-size=" + (64 << random.nextInt(8)) + "KiB",
      "--set=spark.sql.shuffle.partitions=" + random.nextInt(1, 9),
      "--set=spark.sql.adaptive.enabled=" + random.nextBoolean()
    };
    String grouped =
        "--sql=SELECT s, k, x, count(*) AS n, sum(l) AS total, sum(x) AS part, avg(k) AS mean,"
            + " min(l) AS least FROM logs GROUP BY ALL";
    for (String sql : List.of(grouped, grouped + " ORDER BY n DESC, s, k, x LIMIT 20")) {
      assertThat(rows("query", settings, sql))
          .isNotEmpty()
          .isEqualTo(rows("query", settings, sql, OFF));
      assertThat(printed(settings, sql)).isEqualTo(printed(settings, sql, OFF));
    }
    String[] aggregate =
        ArrayUtils.addAll(
            settings,
            "--group-by=s, k, x",
            "--metrics=count(*), sum(l), sum(x), avg(l), max(l)",
            "--set=aggregate.local-memory=1MiB");
    assertThat(rows("aggregate", aggregate)).isEqualTo(rows("aggregate", aggregate, OFF));
    assertThat(typed("query", SCHEMA, grouped, "--dry-run").succeeded().out())
        .contains("pre-aggregated")
        .doesNotContain("HashAggregate");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH g AS (SELECT k, count(*) n FROM logs GROUP BY k) SELECT a.* FROM g a JOIN g b USING"
            + " (n)",
        "SELECT k, max(l) FROM logs GROUP BY k UNION ALL SELECT k, min(l) FROM logs GROUP BY k",
        "SELECT l FROM logs WHERE k IN (SELECT k FROM logs GROUP BY k HAVING sum(l) > 5)",
        "SELECT count(*) FROM (SELECT DISTINCT k, s FROM logs)",
        "CACHE TABLE g AS SELECT k, avg(l) FROM logs GROUP BY k; SELECT * FROM g; DROP VIEW g"
      })
  void sqlMergesEachScanOfAStatement(String sql) throws IOException {
    writeJson("in", "{'k':1,'l':2}", "{'k':1,'l':4,'s':'a'}", "{'k':2,'l':3}", "{'l':9}");
    String[] statement = {"--sql=" + sql};
    assertThat(printed(statement)).hasSizeGreaterThan(1).isEqualTo(printed(statement, OFF));
  }

  @Test
  void aSumFailsOnlyIfItsFinalValueOverflows() throws IOException {
    String most = "{'k':1,'l':" + Long.MAX_VALUE + "}";
    String least = "{'k':1,'l':" + -Long.MAX_VALUE + "}";
    String sql = "--sql=SELECT k, sum(l) AS total FROM logs GROUP BY k";
    String[] none = {};
    writeJson("in", most, most, most, "{'k':1,'l':5}", least, least, least);
    assertThat(rows("query", none, sql)).containsExactly(json("{'k':1,'total':5}"));
    writeJson("in", least, least, least, least);
    typed("query", SCHEMA, sql).failed(3, "overflows BIGINT");
    run("sql", "--input=~/in", "--schema=" + SCHEMA, sql).failed(3, "overflows BIGINT");
    typed("aggregate", SCHEMA, "--group-by=k", "--metrics=sum(l)")
        .failed(3, "-36893488147419103228");
  }
}
