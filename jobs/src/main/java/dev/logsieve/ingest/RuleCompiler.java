package dev.logsieve.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.SparkMessages;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.job.Parameters;
import dev.logsieve.pipeline.spark.RowExpression;
import dev.logsieve.pipeline.spark.Statements;
import dev.logsieve.pipeline.url.UrlFunctions;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.scan.DecodedRow;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Has Spark analyze the rules of a {@link Shape}. It reads no data, and refuses a rule that is
 * wrong.
 */
public final class RuleCompiler {
  public static final String VIEW = "record";

  /** The errors that a constant of the SQL causes on every value. */
  private static final Pattern WRONG_CONSTANT =
      Pattern.compile("PATTERN|AES_KEY_LENGTH|PatternSyntax|ZoneRules");

  private final SparkSession spark;
  private final Parameters parameters;
  private final StructType fields;

  /** A rule as the scan's tasks run it. */
  record Compiled(Rule rule, RowExpression expression, List<Term> inputs) implements Serializable {
    DataType type() {
      return SparkInternals.nullable(new StructType().add("value", expression.type()))
          .fields()[0]
          .dataType();
    }
  }

  private RuleCompiler(SparkSession spark, Parameters parameters, StructType fields) {
    this.spark = spark;
    this.parameters = parameters;
    this.fields = fields;
  }

  /** Changes a session for good, so that the rules mean in it what they mean in the scan. */
  public static void prepare(SparkSession spark, IngestJob job) {
    spark.conf().set("spark.sql.session.timeZone", job.types().times().zone().getId());
    spark.conf().set("spark.sql.variable.substitute", false);
    UrlFunctions.register(spark);
  }

  /** {@code fields} are all that the rules may name. */
  static List<Compiled> compile(Engine engine, IngestJob job, StructType fields) {
    List<Rule> rules = job.shape().rules();
    if (rules.isEmpty()) {
      return List.of();
    }
    try {
      Engine session = engine.session(Map.of());
      prepare(session.spark(), job);
      session
          .spark()
          .createDataFrame(session.context().<Row>emptyRDD(), fields)
          .createOrReplaceTempView(VIEW);
      return new RuleCompiler(session.spark(), job.shape().parameters(), fields).compile(rules);
    } finally {
      SparkSession.setActiveSession(engine.spark());
    }
  }

  /**
   * All are optimized in one query, so that they agree on the current time. Only a failure needs
   * them one by one.
   */
  private List<Compiled> compile(List<Rule> rules) {
    rules.forEach(this::checkSyntax);
    List<Compiled> compiled;
    try {
      compiled = optimize(rules, parameters);
    } catch (Exception failure) {
      for (Rule rule : rules) {
        checkAlone(rule);
      }
      throw failure;
    }
    compiled.forEach(this::check);
    return compiled;
  }

  private void checkSyntax(Rule rule) {
    try {
      Statements.checkExpression(spark, rule.sql());
    } catch (AnalysisException invalid) {
      throw wrong(
          rule, "is not one SQL expression: " + SparkMessages.tidy(invalid.getSimpleMessage()));
    }
  }

  private List<Compiled> optimize(List<Rule> rules, Parameters values) {
    String prefix = UUID.randomUUID() + ":";
    Dataset<Row> select =
        spark.sql(
            rules.stream()
                .map(rule -> rule.inBrackets() + " AS " + Schemas.quote(prefix + rule.key()))
                .collect(joining(", ", "SELECT ", " FROM " + VIEW)),
            values.values());
    RowExpression.obstacle(select)
        .ifPresent(
            obstacle -> {
              throw wrong(rules.get(0), obstacle + ".");
            });
    Map<String, RowExpression> expressions = RowExpression.of(select);
    return rules.stream()
        .map(
            rule -> {
              RowExpression expression = requireNonNull(expressions.get(prefix + rule.key()));
              return new Compiled(
                  rule,
                  expression,
                  expression.inputs().stream()
                      .map(path -> new Term(Term.Kind.VALUE, path, path.typeIn(fields)))
                      .toList());
            })
        .toList();
  }

  private void checkAlone(Rule rule) {
    try {
      optimize(List.of(rule), parameters);
    } catch (UserException explained) {
      throw explained;
    } catch (Exception failure) {
      throw wrong(
          rule,
          "is wrong: "
              + (parameters.hasSecrets() ? withStandIns(rule, failure) : message(failure)));
    }
  }

  /**
   * A mistake that remains with stand-ins is reported from those, so that its message can be shown
   * whole.
   */
  private String withStandIns(Rule rule, Exception failure) {
    try {
      optimize(List.of(rule), parameters.withNamesAsValues());
    } catch (Exception again) {
      if (SparkMessages.kind(again).equals(SparkMessages.kind(failure))) {
        return message(again) + " Each parameter's name is shown in place of its value.";
      }
    }
    return kindOnly(failure);
  }

  private static String kindOnly(Exception failure) {
    return SparkMessages.kind(failure) + ". The message is left out, as it may quote a parameter.";
  }

  /** Spark's own message, without the query that was built around the rule. */
  static String message(Throwable failure) {
    String whole =
        failure instanceof AnalysisException wrong
            ? wrong.getSimpleMessage()
            : Objects.toString(
                failure instanceof SparkThrowable && failure.getCause() == null
                    ? failure.getMessage()
                    : ExceptionUtils.getRootCause(failure).getMessage(),
                "");
    return SparkMessages.tidy(
        StringUtils.substringBefore(whole, "\n== SQL").replaceFirst("; line \\d+ pos \\d+;?$", ""));
  }

  private void check(Compiled compiled) {
    Rule rule = compiled.rule;
    if (rule.kind() == Rule.Kind.COLUMN) {
      try {
        Schemas.check(new StructType().add(rule.name(), compiled.type()));
      } catch (IllegalArgumentException unfit) {
        throw wrong(
            rule,
            "needs a CAST: "
                + (parameters.hasSecrets() ? "its type cannot be stored" : unfit.getMessage())
                + ".");
      }
      if (parameters.named().values().stream()
          .anyMatch(value -> namesAField(compiled.type(), value))) {
        throw wrong(rule, "would name a field after a parameter's value.");
      }
    } else if (!compiled.type().equals(DataTypes.BooleanType) || isTruncated(rule)) {
      throw wrong(
          rule,
          "is no condition. The flag takes a name first, as in health=\"path = '/healthz'\".");
    }
    tryOnEmptyValues(compiled);
  }

  private static boolean namesAField(DataType type, String name) {
    return (type instanceof StructType struct && List.of(struct.fieldNames()).contains(name))
        || Schemas.parts(type).stream().anyMatch(part -> namesAField(part, name));
  }

  /** {@code --exclude debug=true} was meant as a comparison, and would leave out every record. */
  private boolean isTruncated(Rule rule) {
    return rule.sql().strip().matches("(?i)true|false")
        && Stream.of(fields.fieldNames()).anyMatch(rule.name()::equalsIgnoreCase);
  }

  /** Spark compiles a pattern only when it meets a value that is not null. */
  private void tryOnEmptyValues(Compiled compiled) {
    List<Cell> cells = compiled.inputs.stream().map(input -> new Cell(input.type())).toList();
    cells.stream().filter(cell -> cell.kind != Cell.Kind.OBJECT).forEach(cell -> cell.setBits(0));
    try {
      compiled.expression.evaluate(new DecodedRow(cells));
    } catch (Exception failure) {
      Throwable cause = ExceptionUtils.getRootCause(failure);
      boolean isWrongTimePattern =
          cause.getClass() == IllegalArgumentException.class
              && StringUtils.containsIgnoreCase(cause.getMessage(), "pattern");
      if (isWrongTimePattern || WRONG_CONSTANT.matcher(SparkMessages.kind(failure)).find()) {
        throw wrong(
            compiled.rule,
            "is wrong: " + (parameters.hasSecrets() ? kindOnly(failure) : message(failure)));
      }
    }
  }

  private static UserException wrong(Rule rule, String problem) {
    return UserException.usage(
        rule.key() + " " + problem + "\n  " + rule.sql().strip(),
        "Give one Spark SQL expression over the fields of one record, in their own letter case. A"
            + " field needs its type in --schema or --schema-hints, and :NAME its value in"
            + " ingest.params.NAME.");
  }
}
