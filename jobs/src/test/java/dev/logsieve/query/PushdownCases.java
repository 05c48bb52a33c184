package dev.logsieve.query;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Records with awkward values, and queries with the work that the scan should take over. It uses
 * only Spark's public API, so it runs on both Spark lines.
 */
final class PushdownCases {
  static final String SCHEMA =
      "k INT, s STRING, l BIGINT, x DOUBLE, t TIMESTAMP, d DATE, b BOOLEAN, p DECIMAL(9,2), e"
          + " STRUCT<n: INT, u: STRING>, c STRING";

  private static final String NOTHING = "";
  private static final String FILTER = "filtered";
  private static final String AGGREGATE = "pre-aggregated";
  private static final String BOTH = "filtered and pre-aggregated";

  /** The work is that of the data source in ANSI mode with its extension, and that of the job. */
  record Case(String sql, String workInSource, String workInQuery) {
    Case(String sql, String work) {
      this(sql, work, work);
    }

    /** Whether it fails in ANSI mode, and otherwise wraps around. */
    boolean overflows() {
      return sql.contains(" sum(l)");
    }
  }

  static final List<Case> ALL =
      List.of(
          new Case("SELECT * FROM logs WHERE s = 'a'", FILTER),
          new Case(
              "SELECT k, e.u FROM logs WHERE NOT (k IN (1, 2, NULL) OR s > 'é') OR x <= 0 OR e.n"
                  + " <=> 1",
              FILTER),
          new Case("SELECT k FROM logs WHERE e IS NOT NULL AND e.u = 'v'", FILTER),
          new Case(
              "SELECT s, x FROM logs WHERE (s LIKE 'a%' OR s LIKE '%g' OR s LIKE '%🌞%') AND x != 0"
                  + " AND x < double('NaN')",
              FILTER),
          new Case(
              "SELECT t, l FROM logs WHERE t >= TIMESTAMP '2026-10-25 01:00:00' AND d < DATE"
                  + " '2026-01-03' AND s NOT IN ('', 'B') AND b = true",
              FILTER),
          new Case(
              "SELECT k, count(*) AS n FROM logs WHERE k > 0 AND length(s) = 1 GROUP BY k", FILTER),
          new Case(
              "SELECT s, x, b, count(*) AS n, count(l) AS m, sum(k) AS total, min(l) AS least,"
                  + " max(t) AS last FROM logs GROUP BY ALL",
              AGGREGATE),
          new Case(
              "SELECT e.u, sum(x) AS total, avg(x) AS mean, abs(min(x)) AS least, max(e.n) AS most,"
                  + " max(b) AS ever FROM logs WHERE k != 2 GROUP BY 1",
              BOTH),
          new Case(
              "SELECT count(*) AS n, sum(k) AS total, min(d) AS first FROM logs WHERE k = 404",
              BOTH),
          new Case(
              "SELECT date_trunc('hour', t) AS h, date_trunc('MONTH', t) AS m, to_date(t) AS day,"
                  + " hour(t) AS o, count_if(k > 1) AS n FROM logs GROUP BY ALL",
              AGGREGATE),
          new Case(
              "SELECT DISTINCT d, CASE WHEN k < 0 THEN s WHEN x IS NULL THEN 'none' END AS c FROM"
                  + " logs",
              AGGREGATE),
          new Case(
              "SELECT k, try_sum(l) IS NULL AS overflows FROM logs WHERE l >= 0 GROUP BY k",
              FILTER),
          new Case(
              "SELECT s, k, count(*) AS n FROM logs GROUP BY 1, 2 ORDER BY n DESC, s, k LIMIT 20",
              AGGREGATE),
          new Case(
              "SELECT k, sum(x) AS zero FROM logs WHERE x = 0 GROUP BY k HAVING count(*) > 1",
              BOTH),
          new Case(
              "SELECT id, n FROM range(3) LEFT JOIN (SELECT k, count(s) AS n FROM logs GROUP BY k)"
                  + " ON id = k",
              BOTH),
          new Case(
              "SELECT (SELECT max(n) FROM (SELECT count(*) AS n FROM logs GROUP BY s, d)) AS most",
              AGGREGATE),
          new Case("SELECT k, sum(l) AS total FROM logs GROUP BY k", AGGREGATE),
          new Case("SELECT b, round(avg(l) / 1e12) AS mean FROM logs WHERE l > 0 GROUP BY b", BOTH),
          new Case(
              "SELECT date_trunc('day', t) AS day, avg(k) AS mean, max(s) AS last FROM logs GROUP"
                  + " BY 1",
              NOTHING),
          new Case(
              "SELECT k, sum(p) AS total, max(s) AS last, count(DISTINCT d) AS days FROM logs GROUP"
                  + " BY k",
              NOTHING),
          new Case(
              "SELECT count(*) AS n FROM logs WHERE k = 1 AND l > (SELECT min(l) FROM logs WHERE k"
                  + " = 2)",
              BOTH,
              NOTHING),
          new Case("SELECT k FROM logs WHERE e <=> named_struct('n', 2, 'u', 'v')", NOTHING),
          new Case("SELECT k FROM logs WHERE startswith(s, CAST(X'c3' AS STRING))", FILTER),
          new Case("SELECT count(DISTINCT 1) AS n, count(*) AS m FROM logs", NOTHING),
          new Case(
              "SELECT count_if(NOT v) AS n FROM (SELECT CAST(c AS BOOLEAN) AS v FROM logs)",
              NOTHING),
          new Case("SELECT k > 1 AND NULL AS v, count(*) AS n FROM logs GROUP BY 1", NOTHING),
          new Case("SELECT k FROM logs WHERE startswith(s, c) OR endswith(s, c)", NOTHING));

  private PushdownCases() {}

  /**
   * Equal values are spelt in several ways. The times lie around a change of Europe's clocks, and
   * before 1972.
   */
  static String records(long seed) {
    Random random = new Random(seed);
    Function<String, String> pick =
        choices -> {
          String[] all = choices.split("\\|", -1);
          return all[random.nextInt(all.length)];
        };
    StringBuilder records = new StringBuilder();
    for (int line = 0; line < 600; line++) {
      Instant time =
          Instant.parse(
                  pick.apply("2026-10-25T01:00:00Z|2026-11-01T00:00:00Z|1971-06-01T00:44:00Z"))
              .plusMillis(random.nextInt(-4000, 4000) * Long.parseLong(pick.apply("10|1000")));
      records.append(
          Stream.of(
                  "'k':" + pick.apply("1|'1'|1e0|2|-7|2147483647|null"),
                  "'s':"
                      + pick.apply(
                          "'a'|'\\u0061'|''|'B'|'é'|'\ufffd'|'a🌞'|'eight by'|'eight bytes and"
                              + " long'|7"),
                  "'l':"
                      + pick.apply(
                          "9223372036854775807|-9223372036854775808|4611686018427387904|1|0"),
                  "'x':"
                      + pick.apply(
                          "0|-0.0|0.5|2.25|'0.5'|NaN|1|1|1|1|1|1|1|1|1|Infinity|-Infinity"),
                  "'t':'" + time + "'",
                  "'d':'2026-01-0" + pick.apply("1|2|3") + "'",
                  "'b':" + pick.apply("true|false|'true'"),
                  "'c':" + pick.apply("'0'|'1'"),
                  "'p':" + pick.apply("1.25|2"),
                  "'e':" + pick.apply("null|{}|{'n':1}|{'n':2,'u':'v'}|{'u':'w'}"))
              .filter(field -> random.nextInt(8) > 0)
              .collect(joining(",", "{", "}\n")));
    }
    return records.toString().replace('\'', '"');
  }

  /** The same kind of records, with only the spellings that Spark's JSON reader takes too. */
  static String standardRecords(long seed) {
    return StringUtils.replaceEach(
        records(seed),
        new String[] {"\"k\":\"1\"", "1e0", "\"0.5\"", "NaN", "\"true\""},
        new String[] {"\"k\":1", "1", "0.5", "null", "true"});
  }

  /** The most work that any scan in a plan does. */
  static String work(String plan) {
    return Stream.of(BOTH, AGGREGATE, FILTER)
        .filter(work -> plan.contains(", " + work + " inside the scan"))
        .findFirst()
        .orElse(NOTHING);
  }

  static List<String> sorted(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(Row::json).sorted().toList();
  }

  /**
   * Runs a query through the data source with its work on and off, and throws if the two differ.
   */
  static void checkSource(SparkSession spark, String path, Case query) {
    boolean isAnsi = Boolean.parseBoolean(spark.conf().get("spark.sql.ansi.enabled"));
    List<Object> answers = new ArrayList<>();
    for (boolean isOn : List.of(true, false)) {
      spark
          .read()
          .format("logsieve")
          .schema(SCHEMA)
          .option("pushDown", isOn)
          .option("timeZone", "UTC")
          .option("splitSize", "20KiB")
          .load(path)
          .createOrReplaceTempView("logs");
      Dataset<Row> rows = spark.sql(query.sql);
      String work = work(rows.queryExecution().executedPlan().toString());
      if (isOn ? isAnsi && !work.equals(query.workInSource) : !work.equals(NOTHING)) {
        throw new AssertionError("the scan's work is '" + work + "' in " + query.sql);
      }
      try {
        answers.add(sorted(rows));
      } catch (Exception failure) {
        if (!isAnsi || !query.overflows()) {
          throw failure;
        }
        answers.add(ExceptionUtils.getRootCause(failure).getClass());
      }
    }
    if (!answers.get(0).equals(answers.get(1))) {
      throw new AssertionError(
          query.sql + " gives " + answers.get(0) + " in place of " + answers.get(1));
    }
  }
}
