package dev.logsieve.reader.spark;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.plans.logical.UnaryNode;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.runtime.BoxedUnit;

/**
 * An optimizer rule that prepares the filters and the aggregates over logsieve's tables, just
 * before Spark offers them to the scan. No row of a result changes.
 *
 * <p>What Spark tells a data source of an aggregate is not enough to work it out exactly. So a scan
 * takes only an aggregate that this rule has seen whole, and has {@linkplain #hasApproved
 * approved}.
 */
public final class PushdownRule extends Rule<LogicalPlan> {
  private static final String APPROVED = "aggregateIsApproved";

  private final Class<? extends Table> tables;

  private PushdownRule(Class<? extends Table> tables) {
    this.tables = tables;
  }

  /** Adds the rule for this class of tables. */
  public static BoxedUnit install(
      SparkSessionExtensions extensions, Class<? extends Table> tables) {
    extensions.injectPreCBORule(spark -> new PushdownRule(tables));
    return BoxedUnit.UNIT;
  }

  /** Whether the scan that Spark asks for with these options may take the aggregate above it. */
  public static boolean hasApproved(CaseInsensitiveStringMap options) {
    return options.containsKey(APPROVED);
  }

  /**
   * In a correlated subquery, no aggregate is approved. Spark 3.5 would give null for the count of
   * a missing group, since it merges the scan's counts by a sum.
   */
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return rewrite(plan, !(plan instanceof Subquery subquery && subquery.correlated()));
  }

  private LogicalPlan rewrite(LogicalPlan original, boolean mayApprove) {
    LogicalPlan plan = (LogicalPlan) original.mapChildren(child -> rewrite(child, mayApprove));
    if (plan instanceof Filter filter && isOwnTable(filter.child())) {
      return new Filter(FilterOrder.simpleFirst(filter.condition()), filter.child());
    }
    if (plan instanceof Aggregate aggregate && isOwnScan(aggregate.child())) {
      LogicalPlan prepared = OfferedAggregate.prepare(aggregate);
      return mayApprove && OfferedAggregate.isTranslatedExactly(prepared)
          ? PlanScan.pushDown(approve(prepared))
          : prepared;
    }
    return plan;
  }

  private boolean isOwnTable(LogicalPlan plan) {
    return plan instanceof DataSourceV2Relation relation && tables.isInstance(relation.table());
  }

  private boolean isOwnScan(LogicalPlan plan) {
    return (plan instanceof Project || plan instanceof Filter)
        ? isOwnScan((LogicalPlan) ((UnaryNode) plan).child())
        : isOwnTable(plan);
  }

  /** Copies the relation by its arguments, since its constructor differs between Spark's lines. */
  private static LogicalPlan approve(LogicalPlan plan) {
    if (!(plan instanceof DataSourceV2Relation relation)) {
      return (LogicalPlan) plan.mapChildren(PushdownRule::approve);
    }
    Map<String, String> options = new HashMap<>(relation.options().asCaseSensitiveMap());
    options.put(APPROVED, "true");
    return (LogicalPlan)
        relation.makeCopy(
            IntStream.range(0, relation.productArity())
                .mapToObj(relation::productElement)
                .map(
                    argument ->
                        argument instanceof CaseInsensitiveStringMap
                            ? new CaseInsensitiveStringMap(options)
                            : argument)
                .toArray());
  }
}
