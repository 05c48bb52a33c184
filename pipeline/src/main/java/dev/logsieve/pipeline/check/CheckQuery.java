package dev.logsieve.pipeline.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.logsieve.pipeline.error.SparkMessages;
import dev.logsieve.pipeline.error.ValueErrors;
import dev.logsieve.pipeline.expression.NumberedColumns;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.spark.Statements;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.rows.Schemas;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.FailableFunction;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The one query that works out all the checks of a job, and the value of each aggregate in them.
 */
public final class CheckQuery {
  public static final String PREVIOUS_ROWS = "previous_rows";
  private static final String VIEW = "result";
  private static final int LONGEST_VALUE = 200;
  private static final String EXAMPLE =
      "Write one condition of Spark SQL's aggregates, with no SELECT, such as count_if(status >"
          + " 599) = 0 or count(DISTINCT id) = count(*). Its only parameters are :previous_rows,"
          + " and :date if --date is given.";

  private final SparkSession spark;
  private final List<Check> checks;

  /** The text of each aggregate in each check. */
  private final Map<Check, List<String>> aggregates = new HashMap<>();

  private final Map<String, @Nullable Object> parameters = new HashMap<>();

  /** The session must be its own. It refuses a check that is not one expression. */
  public CheckQuery(
      SparkSession spark,
      List<Check> checks,
      Optional<LocalDate> date,
      Optional<Long> previousRows) {
    this.spark = spark;
    this.checks = checks;
    date.ifPresent(day -> parameters.put("date", day));
    parameters.put(PREVIOUS_ROWS, previousRows.orElse(null));
    spark.conf().set("spark.sql.variable.substitute", false);
    refuseWrong(
        check -> {
          if (check.condition().contains("${date}")) {
            return Optional.of(
                "nothing is pasted into SQL, so write :date, with no quotes, in place of ${date}");
          }
          aggregates.put(check, Statements.aggregateCalls(spark, check.condition()));
          return Optional.empty();
        });
  }

  /** Refuses a check that does not fit a result with these columns. */
  public void resolve(StructType columns) {
    resolve(spark.createDataFrame(List.<Row>of(), columns));
  }

  private void resolve(Dataset<Row> rows) {
    rows.createOrReplaceTempView(VIEW);
    refuseWrong(
        check ->
            Optional.of(select(List.of(check.condition())).schema().fields()[0].dataType())
                .filter(type -> !type.equals(DataTypes.BooleanType))
                .map(type -> "it is " + type.sql() + ", and not true or false"));
  }

  /** Reads the rows once. They must be those of this query's session. */
  public List<CheckResult> run(Dataset<Row> rows) {
    resolve(rows);
    List<String> expressions =
        Stream.concat(
                checks.stream().map(Check::condition),
                aggregates.values().stream().flatMap(List::stream))
            .distinct()
            .toList();
    Row row = onlyRow(withContainersAsText(select(expressions)));

    List<CheckResult> results = new ArrayList<>();
    for (Check check : checks) {
      ObjectNode values = Json.object();
      requireNonNull(aggregates.get(check))
          .forEach(
              text ->
                  values.set(
                      StringUtils.normalizeSpace(text),
                      toJson(row.get(expressions.indexOf(text)))));
      if (check.condition().contains(":" + PREVIOUS_ROWS)) {
        values.set(":" + PREVIOUS_ROWS, toJson(parameters.get(PREVIOUS_ROWS)));
      }
      int column = expressions.indexOf(check.condition());
      results.add(new CheckResult(check, row.<Boolean>getAs(column), values));
    }
    return results;
  }

  /**
   * The line breaks end any comment. HAVING makes it a query of one row, even with no aggregate.
   */
  private Dataset<Row> select(List<String> expressions) {
    return spark.sql(
        expressions.stream()
            .map(text -> "(" + text + "\n)")
            .collect(joining(", ", "SELECT ", " FROM " + VIEW + " HAVING true")),
        parameters);
  }

  /** Spark's text for an array, a map or a struct is easier to read than Scala's. */
  private static Dataset<Row> withContainersAsText(Dataset<Row> query) {
    StructType numbered =
        NumberedColumns.schema(
            Stream.of(query.schema().fields()).map(StructField::dataType).toList());
    return query
        .toDF(numbered.fieldNames())
        .select(
            Stream.of(numbered.fields())
                .map(
                    field ->
                        col(field.name())
                            .cast(
                                Schemas.isNested(field.dataType())
                                    ? DataTypes.StringType
                                    : field.dataType()))
                .toArray(Column[]::new));
  }

  private Row onlyRow(Dataset<Row> query) {
    try {
      return query.collectAsList().get(0);
    } catch (Exception failure) {
      Throwable cause = ExceptionUtils.getRootCause(failure);
      if (!ValueErrors.isOne(cause)) {
        throw failure;
      }
      throw UserException.data(
          (checks.size() > 1 ? "One of " : "")
              + Messages.some(checks.stream().map(Check::key).toList(), 10)
              + " failed on a value: "
              + firstLine(cause.getMessage()),
          "Nothing was published. try_divide and try_cast give null for such a value, and a check"
              + " that is null passes.");
    }
  }

  private static JsonNode toJson(@Nullable Object value) {
    if (value == null) {
      return NullNode.getInstance();
    }
    return value instanceof Number || value instanceof Boolean
        ? Json.tree(value)
        : TextNode.valueOf(
            StringUtils.abbreviate(
                value instanceof byte[] bytes ? new String(bytes, UTF_8) : value.toString(),
                LONGEST_VALUE));
  }

  /** Reports together all the checks for which a step gives a reason, or Spark finds a mistake. */
  private void refuseWrong(FailableFunction<Check, Optional<String>, AnalysisException> step) {
    List<String> mistakes = new ArrayList<>();
    for (Check check : checks) {
      Optional<String> reason;
      try {
        reason = step.apply(check);
      } catch (AnalysisException mistake) {
        reason = Optional.of(reason(mistake));
      }
      reason.ifPresent(
          text -> mistakes.add(Messages.printable(check.key()) + " is wrong: " + text));
    }
    if (!mistakes.isEmpty()) {
      throw UserException.usage(String.join("\n", mistakes), EXAMPLE);
    }
  }

  private static String reason(AnalysisException mistake) {
    return "MISSING_GROUP_BY".equals(mistake.getErrorClass())
        ? "it uses a column outside an aggregate"
        : firstLine(mistake.getSimpleMessage());
  }

  /** The rest of Spark's message shows a place in a query that the user did not write. */
  private static String firstLine(@Nullable String message) {
    return Messages.printable(SparkMessages.tidy(message).split("\n|; line \\d", 2)[0]);
  }
}
