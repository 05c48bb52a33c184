package dev.logsieve.reader.spark;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.expressions.ApplyFunctionExpression;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.UnaryNode;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import scala.Option;
import scala.runtime.BoxedUnit;

/**
 * An optimizer rule that rewrites an aggregate over one of logsieve's tables, so that the scan can
 * take it over. No result changes.
 *
 * <ul>
 *   <li>Spark offers a data source no date_trunc, so that becomes an equal function which it does
 *       offer.
 *   <li>An average of whole numbers gets the cast to DOUBLE that Spark makes inside it. The sum
 *       that Spark asks the scan for then cannot overflow.
 * </ul>
 */
public final class PushdownRule extends Rule<LogicalPlan> {
  private final Class<? extends Table> tables;

  private PushdownRule(Class<? extends Table> tables) {
    this.tables = tables;
  }

  /**
   * Adds the rule for this class of tables. It runs just before Spark pushes work down to scans.
   */
  public static BoxedUnit install(
      SparkSessionExtensions extensions, Class<? extends Table> tables) {
    extensions.injectPreCBORule(spark -> new PushdownRule(tables));
    return BoxedUnit.UNIT;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!(plan instanceof Aggregate aggregate) || !isOwnScan(aggregate.child())) {
      return (LogicalPlan) plan.mapChildren(this::apply);
    }
    // Spark has moved the expressions to group by into a projection below the aggregate.
    LogicalPlan grouped =
        (LogicalPlan)
            plan.mapChildren(
                child ->
                    child instanceof Project
                        ? (LogicalPlan) child.mapExpressions(PushdownRule::rewritten)
                        : child);
    return (LogicalPlan) grouped.mapExpressions(PushdownRule::rewritten);
  }

  private boolean isOwnScan(LogicalPlan plan) {
    return (plan instanceof Project || plan instanceof Filter)
        ? isOwnScan((LogicalPlan) ((UnaryNode) plan).child())
        : plan instanceof DataSourceV2Relation relation && tables.isInstance(relation.table());
  }

  private static Expression rewritten(Expression original) {
    Expression expression = original.mapChildren(PushdownRule::rewritten);
    if (expression instanceof TruncTimestamp trunc && trunc.format() instanceof Literal unit) {
      return TimeFunction.dateTrunc(String.valueOf(unit.value()), trunc.zoneId())
          .map(function -> applied(function, trunc))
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

  /**
   * By reflection, since the arguments are a Scala collection, whose class differs between the
   * Spark lines.
   */
  private static Expression applied(TimeFunction function, Expression original) {
    try {
      return (Expression)
          ApplyFunctionExpression.class.getConstructors()[0].newInstance(
              new TimeFunction.ForSpark(function),
              Expression.class.getMethod("children").invoke(original));
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("this Spark has another ApplyFunctionExpression", failure);
    }
  }
}
