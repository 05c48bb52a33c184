package dev.logsieve.query;

import java.util.List;
import java.util.Random;

/**
 * Random queries over {@link PushdownCases#SCHEMA}, with subqueries, joins, casts, nulls and time
 * functions. No result depends on the order of the rows.
 */
final class RandomPushdownQueries {
  private static final String NAMES =
      "(VALUES ('a', 1), ('B', 2), ('nobody', 3), (NULL, NULL)) AS v(name, number)";

  private final Random random;

  RandomPushdownQueries(Random random) {
    this.random = random;
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String simpleCondition() {
    return pick(
        "k = 2",
        "k > 0",
        "k IN (1, NULL)",
        "k <=> NULL",
        "l IS NOT NULL",
        "s = '7'",
        "s LIKE 'a%'",
        "b",
        "NOT b",
        "x <= 0",
        "e.n = 1",
        "p > 1.5",
        "t < TIMESTAMP '2026-10-25 01:00:00'",
        "d IN ('2026-01-01', '2026-01-03')",
        "(k = 1 OR s = '7')");
  }

  /** Only int(s) can fail. */
  private String condition() {
    return random.nextInt(3) > 0
        ? simpleCondition()
        : pick(
            "int(s) > 1",
            "NOT CAST(c AS BOOLEAN)",
            "try_cast(s AS INT) = 7",
            "startswith(s, c)",
            "hour(t) < 3",
            "to_date(t) = DATE '2026-10-25'",
            "NOT coalesce(b, false)",
            "(k > 1 OR NULL)",
            "k < e.n",
            "bigint(k) > l");
  }

  private String where() {
    return pick("true", condition(), condition() + " AND " + simpleCondition());
  }

  private String timeKey() {
    return pick(
        "hour(t)", "minute(t)", "to_date(t)", "date_trunc('day', t)", "date_trunc('hour', t)");
  }

  private String key() {
    return pick(
        timeKey(),
        "s",
        "k",
        "x",
        "e.u",
        "d",
        "double(k)",
        "int(c)",
        "hour(CAST(t AS TIMESTAMP_NTZ))",
        "CASE WHEN " + simpleCondition() + " THEN k END",
        "CAST(NULL AS INT)",
        condition());
  }

  private String total() {
    return pick(
        "count(*)",
        "count(s)",
        "sum(k)",
        "avg(k)",
        "sum(x)",
        "min(t)",
        "max(l)",
        "max(" + timeKey() + ")",
        "count_if(" + condition() + ")",
        "count(DISTINCT 'one')",
        "count(*) FILTER (WHERE b)",
        "sum(NULL)",
        "sum(int(c))");
  }

  /** One of each shape. */
  List<String> queries() {
    return List.of(
        "SELECT k, s FROM logs WHERE int(s) > 1 AND %s AND %s"
            .formatted(pick("s = '7'", "k = 404", "k IS NULL"), where()),
        "SELECT %s AS g, count(*) AS n FROM logs WHERE %s GROUP BY 1"
            .formatted(timeKey(), simpleCondition()),
        "SELECT %s AS g, %s AS h, %s AS n FROM logs WHERE %s GROUP BY 1, 2"
            .formatted(key(), key(), total(), where()),
        "SELECT %s AS n, %s AS m FROM logs WHERE %s".formatted(total(), total(), where()),
        "SELECT name FROM %s WHERE (SELECT count(%s) FROM logs WHERE s = name AND %s) = 0"
            .formatted(NAMES, pick("*", "k"), simpleCondition()),
        "SELECT name, (SELECT %s FROM logs WHERE k = number) AS n FROM %s"
            .formatted(total(), NAMES),
        "SELECT name FROM %s WHERE number %s (SELECT max(k) FROM logs WHERE %s GROUP BY s)"
            .formatted(NAMES, pick("IN", "NOT IN"), where()),
        "SELECT name, n FROM %s %s JOIN (SELECT s, %s AS n FROM logs WHERE %s GROUP BY s) ON s = name"
            .formatted(NAMES, pick("", "LEFT", "FULL"), total(), where()),
        "SELECT name, n FROM %s, LATERAL (SELECT %s AS n FROM logs WHERE s = name)"
            .formatted(NAMES, total()),
        "SELECT count(*) AS n FROM (SELECT DISTINCT %s FROM logs WHERE %s)"
            .formatted(key(), where()));
  }
}
