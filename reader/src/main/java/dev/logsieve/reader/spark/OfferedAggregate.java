package dev.logsieve.reader.spark;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ApplyFunctionExpression;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Hour;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Minute;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.V2ExpressionBuilder;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import scala.Option;

/** An aggregate, with the projections and filters below it, as Spark will offer it to a scan. */
final class OfferedAggregate {
  /** The expression behind each column that a projection has made. */
  private final Map<ExprId, Expression> aliases = new HashMap<>();

  private boolean isExact = true;

  private OfferedAggregate() {}

  /**
   * Replaces some expressions by equal ones that lose nothing on their way to the scan.
   *
   * <ul>
   *   <li>Spark offers no date_trunc, and offers the other time functions without their zone. Each
   *       becomes a {@link TimeFunction}.
   *   <li>Spark asks for the sum behind an average. Whole numbers get the cast to DOUBLE that the
   *       average makes inside, so that this sum cannot overflow.
   * </ul>
   */
  static LogicalPlan prepare(LogicalPlan plan) {
    LogicalPlan above = (LogicalPlan) plan.mapChildren(OfferedAggregate::prepare);
    return plan instanceof Filter
        ? above
        : (LogicalPlan) above.mapExpressions(OfferedAggregate::prepare);
  }

  private static Expression prepare(Expression original) {
    Expression expression = original.mapChildren(OfferedAggregate::prepare);
    if (expression instanceof TruncTimestamp trunc && trunc.format() instanceof Literal unit) {
      return TimeFunction.dateTrunc(String.valueOf(unit.value()), trunc.zoneId())
          .map(function -> call(function, trunc.timestamp()))
          .orElse(expression);
    }
    if (expression instanceof UnaryExpression unary
        && expression instanceof TimeZoneAwareExpression zoned
        && unary.child().dataType().equals(DataTypes.TimestampType)) {
      return kindOf(expression)
          .map(kind -> call(new TimeFunction(kind, "", zoned.zoneId()), unary.child()))
          .orElse(expression);
    }
    if (expression instanceof AggregateExpression call
        && !call.isDistinct()
        && call.aggregateFunction() instanceof Average average
        && average.child().dataType() instanceof IntegralType) {
      Expression ofDoubles =
          average.mapChildren(value -> new Cast(value, DataTypes.DoubleType, Option.apply("UTC")));
      return expression.mapChildren(child -> child instanceof Average ? ofDoubles : child);
    }
    return expression;
  }

  private static Optional<TimeFunction.Kind> kindOf(Expression function) {
    if (function instanceof Cast && function.dataType().equals(DataTypes.DateType)) {
      return Optional.of(TimeFunction.Kind.TO_DATE);
    }
    if (function instanceof Hour) {
      return Optional.of(TimeFunction.Kind.HOUR);
    }
    return function instanceof Minute ? Optional.of(TimeFunction.Kind.MINUTE) : Optional.empty();
  }

  /** Uses reflection, since the arguments are a Scala collection, which differs between Sparks. */
  private static Expression call(TimeFunction function, Expression time) {
    try {
      Object arguments = MethodUtils.invokeMethod(new IsNull(time), "children");
      return ConstructorUtils.invokeConstructor(
          ApplyFunctionExpression.class, new TimeFunction.ForSpark(function), arguments);
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("this Spark has another ApplyFunctionExpression", failure);
    }
  }

  /** Whether Spark can translate the aggregate for a data source with no loss and no error. */
  static boolean isTranslatedExactly(LogicalPlan aggregate) {
    OfferedAggregate offered = new OfferedAggregate();
    offered.inspect(aggregate);
    return offered.isExact;
  }

  /** Goes up from the table, and returns the plan as it is. */
  private LogicalPlan inspect(LogicalPlan plan) {
    plan.mapChildren(this::inspect);
    plan.mapExpressions(
        original -> {
          Expression expression = withoutAliases(original);
          if (expression instanceof Alias alias) {
            aliases.put(alias.exprId(), alias.child());
          }
          isExact &= !(plan instanceof Aggregate && expression.exists(OfferedAggregate::isUnsafe));
          return original;
        });
    return plan;
  }

  private Expression withoutAliases(Expression expression) {
    return expression instanceof Attribute column
        ? aliases.getOrDefault(column.exprId(), column)
        : expression.mapChildren(this::withoutAliases);
  }

  /**
   * Spark offers count(DISTINCT 1) as count(*), and try_sum as sum. It also asserts that the
   * operands of AND, OR and NOT are comparisons, which a cast to BOOLEAN is not.
   */
  private static boolean isUnsafe(Expression expression) {
    if (expression instanceof AggregateExpression call
        && (call.isDistinct() || isTrySum(call.aggregateFunction()))) {
      return true;
    }
    try {
      new V2ExpressionBuilder(expression, false).build();
      return false;
    } catch (AssertionError untranslatable) {
      return true;
    }
  }

  /** The second argument has the mode. Its class differs between Spark's lines. */
  private static boolean isTrySum(Expression function) {
    return function instanceof Sum sum && sum.productElement(1).toString().contains("TRY");
  }
}
