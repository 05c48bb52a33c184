package dev.logsieve.reader.spark;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.datasources.v2.V2ScanRelationPushDown;
import org.apache.spark.sql.types.StructType;

/**
 * A scan whose rows are those of another plan. With it, a source can answer an aggregate by steps
 * that include a shuffle, which Spark's interface for scans does not allow.
 */
public record PlanScan(Dataset<Row> rows) implements Scan {
  /** A table that may give such a scan must be loaded with this option. */
  public static final String OPTION = "mayGivePlan";

  @Override
  public StructType readSchema() {
    return rows.schema();
  }

  /**
   * Replaces such a scan below an approved aggregate by its plan. An extension has no turn after
   * Spark's push-down, so this does that step itself.
   */
  static LogicalPlan pushDown(LogicalPlan aggregate) {
    boolean mayHaveOne =
        aggregate.exists(
            plan ->
                plan instanceof DataSourceV2Relation relation
                    && relation.options().containsKey(OPTION));
    return mayHaveOne ? inlined(V2ScanRelationPushDown.apply(aggregate)) : aggregate;
  }

  /**
   * Above a scan that takes an aggregate, Spark puts a projection that gives each column an alias.
   */
  private static LogicalPlan inlined(LogicalPlan plan) {
    if (plan instanceof Project project
        && project.child() instanceof DataSourceV2ScanRelation relation
        && relation.scan() instanceof PlanScan scan) {
      LogicalPlan source = scan.rows.queryExecution().optimizedPlan();
      return (LogicalPlan)
          ((LogicalPlan) plan.mapChildren(child -> source))
              .mapExpressions(column -> readFrom(source, column));
    }
    return (LogicalPlan) plan.mapChildren(PlanScan::inlined);
  }

  private static Expression readFrom(LogicalPlan source, Expression expression) {
    return expression instanceof Attribute column
        ? source.outputSet().find(own -> own.name().equals(column.name())).get()
        : expression.mapChildren(child -> readFrom(source, child));
  }
}
