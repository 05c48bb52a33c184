package dev.logsieve.reader.pushdown;

import dev.logsieve.reader.pushdown.Formula.Operator;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.spark.TimeFunction;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.Cast;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.GeneralScalarExpression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.UserDefinedScalarFunc;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.Count;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.expressions.aggregate.Max;
import org.apache.spark.sql.connector.expressions.aggregate.Min;
import org.apache.spark.sql.connector.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;

/**
 * Turns what Spark offers a data source into formulas. Each method gives nothing for what the scan
 * cannot work out exactly as Spark would.
 *
 * @param takesDecimals whether it may compare DECIMALs, which is too slow to do for each record
 */
record Translator(StructType columns, boolean takesDecimals) {

  private static final Set<String> SAME_NAME =
      Set.of(
          "IN",
          "STARTS_WITH",
          "ENDS_WITH",
          "CONTAINS",
          "IS_NULL",
          "IS_NOT_NULL",
          "AND",
          "OR",
          "NOT",
          "CASE_WHEN");

  Translator(StructType columns) {
    this(columns, false);
  }

  Optional<Grouping> grouping(Aggregation aggregation) {
    Optional<List<Formula>> keys = all(aggregation.groupByExpressions(), this::formula);
    Optional<List<Grouping.Total>> totals = all(aggregation.aggregateExpressions(), this::total);
    return keys.isPresent()
            && totals.isPresent()
            && keys.get().size() + totals.get().size() <= Grouping.MOST_COLUMNS
        ? Optional.of(new Grouping(keys.get(), totals.get()))
        : Optional.empty();
  }

  private static <T, R> Optional<List<R>> all(T[] items, Function<T, Optional<R>> translate) {
    List<R> translated = Stream.of(items).map(translate).flatMap(Optional::stream).toList();
    return translated.size() == items.length ? Optional.of(translated) : Optional.empty();
  }

  private Optional<Grouping.Total> total(AggregateFunc function) {
    if (function instanceof CountStar) {
      return Optional.of(new Grouping.Total(Grouping.Function.COUNT, Formula.Constant.TRUE));
    }
    if (function instanceof Count count && !count.isDistinct()) {
      return total(Grouping.Function.COUNT, count.column());
    }
    if (function instanceof Sum sum && !sum.isDistinct()) {
      return total(Grouping.Function.SUM, sum.column());
    }
    if (function instanceof Min min) {
      return total(Grouping.Function.MIN, min.column());
    }
    return function instanceof Max max
        ? total(Grouping.Function.MAX, max.column())
        : Optional.empty();
  }

  private Optional<Grouping.Total> total(Grouping.Function function, Expression value) {
    return formula(value)
        .filter(
            formula ->
                function == Grouping.Function.COUNT || !formula.type().equals(DataTypes.StringType))
        .map(formula -> new Grouping.Total(function, formula));
  }

  Optional<Formula> formula(Expression expression) {
    return ofAnyType(expression)
        .filter(
            formula ->
                Formula.takes(formula.type())
                    || (takesDecimals && formula.type() instanceof DecimalType));
  }

  private Optional<Formula> ofAnyType(Expression expression) {
    if (expression instanceof NamedReference name) {
      return column(new FieldPath(List.of(name.fieldNames())));
    }
    if (expression instanceof Literal<?> literal) {
      return Optional.of(new Formula.Constant(literal.value(), literal.dataType()));
    }
    if (expression instanceof Cast cast) {
      return cast(cast);
    }
    if (expression instanceof UserDefinedScalarFunc call) {
      return TimeFunction.named(call.canonicalName())
          .flatMap(
              function ->
                  formula(call.children()[0]).map(time -> new Formula.TimePart(time, function)));
    }
    return expression instanceof GeneralScalarExpression call
        ? call(call.name(), call.children())
        : Optional.empty();
  }

  private Optional<Formula> column(FieldPath path) {
    try {
      return Optional.of(new Formula.Column(path, path.typeIn(columns)));
    } catch (IllegalArgumentException unknownOrInAnotherLetterCase) {
      return Optional.empty();
    }
  }

  private Optional<Formula> cast(Cast cast) {
    return formula(cast.expression())
        .flatMap(
            value ->
                (Schemas.isWhole(value.type())
                        ? Stream.of(Operator.TO_DOUBLE, Operator.TO_LONG)
                        : Stream.of(Operator.TO_TEXT)
                            .filter(text -> value.type().equals(DataTypes.DateType)))
                    .<Formula>map(operator -> Formula.Call.of(operator, value))
                    .filter(call -> call.type().equals(cast.dataType()))
                    .findFirst());
  }

  private Optional<Formula> call(String name, Expression[] operands) {
    Optional<Comparison> comparison = Comparison.of(name);
    if (comparison.isPresent()) {
      return all(operands, this::formula)
          .filter(sides -> sides.get(0).type().equals(sides.get(1).type()))
          .map(sides -> new Formula.Compare(sides.get(0), comparison.get(), sides.get(1)));
    }
    Operator operator =
        SAME_NAME.contains(name)
            ? Operator.valueOf(name)
            : name.equals("<=>") ? Operator.NULL_SAFE_EQUAL : null;
    return operator == null
        ? Optional.empty()
        : all(operands, this::formula)
            .filter(formulas -> fits(operator, formulas))
            .map(formulas -> new Formula.Call(operator, formulas));
  }

  private static boolean fits(Operator operator, List<Formula> operands) {
    DataType first = operands.get(0).type();
    boolean hasOneType = operands.stream().map(Formula::type).allMatch(first::equals);
    return switch (operator) {
      case CASE_WHEN -> true;
      // Whether -0.0 is in a list with 0.0 depends on the list's length, and on Spark's version.
      case IN ->
          hasOneType
              && !Schemas.isFloating(first)
              && operands.stream().skip(1).allMatch(Formula.Constant.class::isInstance);
      // Spark describes what the scan takes for its log, and throws if the pattern is a short name.
      case STARTS_WITH, ENDS_WITH, CONTAINS ->
          hasOneType && operands.get(1) instanceof Formula.Constant;
      default -> hasOneType;
    };
  }
}
