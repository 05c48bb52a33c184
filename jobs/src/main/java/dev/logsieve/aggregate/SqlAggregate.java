package dev.logsieve.aggregate;

import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.expression.NumberedColumns;
import dev.logsieve.pipeline.job.SqlText;
import dev.logsieve.reader.error.Messages;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.StringSubstitutor;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The aggregation in SQL text, put together from the pieces in aggregate.sql. */
final class SqlAggregate {
  /** Values from the user go in as parameters, never as text. */
  private final Map<String, Object> parameters = new HashMap<>();

  private SqlAggregate() {}

  static Dataset<Row> totals(Dataset<Row> rows, Aggregation query) {
    rows.createOrReplaceTempView("records");
    rows.sparkSession().udf().register("wide_sum", WideSum.function());
    SqlAggregate builder = new SqlAggregate();
    String text =
        select(
            query.groups().stream(),
            query.totals().stream().map(builder::total),
            query.filters().stream().map(builder::test).toList());
    return rows.sparkSession().sql(text, builder.parameters);
  }

  /** Merges the partial totals of a scan that has filtered and pre-aggregated. */
  static Dataset<Row> merged(Dataset<Row> rows, PartialTotals partials) {
    partials.rows(rows).createOrReplaceTempView("records");
    for (Total total : partials.totals()) {
      if (total.kind() == Total.Kind.PERCENTILE) {
        rows.sparkSession()
            .udf()
            .register(
                "percentile_of_" + NumberedColumns.name(total.column()),
                MergedPercentile.function(total.fraction()));
      }
    }

    return rows.sparkSession()
        .sql(
            select(
                IntStream.range(0, partials.groups()).boxed(),
                partials.totals().stream().map(SqlAggregate::merged),
                List.of()));
  }

  private static String merged(Total total) {
    String name =
        switch (total.kind()) {
          case ROWS, COUNT, COUNT_IF, COUNT_DISTINCT -> "merged-count";
          case PERCENTILE -> "merged-percentile";
          default -> Messages.label(total.kind());
        };
    return total(name, total, "");
  }

  private static String select(Stream<Integer> groups, Stream<String> totals, List<String> tests) {
    String keys = groups.map(NumberedColumns::name).collect(joining(", "));
    return piece(
        keys.isEmpty() ? "over-everything" : "by-group",
        Map.of(
            "groups",
            keys,
            "totals",
            totals.collect(joining(", ")),
            "filters",
            tests.isEmpty() ? "true" : String.join(" AND ", tests)));
  }

  private String total(Total total) {
    return total(
        Messages.label(total.kind()), total, total.check() == null ? "" : test(total.check()));
  }

  private static String total(String piece, Total total, String test) {
    return piece(
        piece,
        Map.of(
            "column",
            NumberedColumns.name(total.column()),
            "test",
            test,
            "fraction",
            total.fraction() + "D"));
  }

  private String test(ColumnCondition check) {
    String parameter = "value" + parameters.size();
    parameters.put(parameter, check.condition().value());
    return NumberedColumns.name(check.column())
        + " "
        + check.condition().operator().symbol()
        + " :"
        + parameter;
  }

  private static String piece(String name, Map<String, String> blanks) {
    return StringSubstitutor.replace(
        SqlText.load(SqlAggregate.class, "aggregate.sql", name), blanks, "{", "}");
  }
}
