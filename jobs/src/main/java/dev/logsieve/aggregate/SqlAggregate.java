package dev.logsieve.aggregate;

import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.expression.NumberedColumns;
import dev.logsieve.pipeline.job.SqlText;
import dev.logsieve.reader.error.Messages;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.text.StringSubstitutor;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The aggregation in SQL text, put together from the pieces in aggregate.sql. */
final class SqlAggregate {
  /** Values from the user go in as parameters, never as text. */
  private final Map<String, Object> parameters = new HashMap<>();

  private SqlAggregate() {}

  static Dataset<Row> totals(Dataset<Row> rows, Query query) {
    rows.createOrReplaceTempView("records");
    rows.sparkSession().udf().register("wide_sum", WideSum.function());
    SqlAggregate builder = new SqlAggregate();
    return rows.sparkSession().sql(builder.select(query), builder.parameters);
  }

  private String select(Query query) {
    List<String> groups = query.groups().stream().map(NumberedColumns::name).toList();
    List<String> tests = query.filters().stream().map(this::test).toList();
    return piece(
        groups.isEmpty() ? "over-everything" : "by-group",
        Map.of(
            "groups", String.join(", ", groups),
            "totals", query.totals().stream().map(this::total).collect(joining(", ")),
            "filters", tests.isEmpty() ? "true" : String.join(" AND ", tests)));
  }

  private String total(Total total) {
    return piece(
        Messages.label(total.kind()),
        Map.of(
            "column",
            NumberedColumns.name(total.column()),
            "test",
            total.check() == null ? "" : test(total.check()),
            "fraction",
            total.fraction() + "D"));
  }

  private String test(Check check) {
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
