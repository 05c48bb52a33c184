package dev.logsieve.pipeline.spark;

import java.time.LocalDate;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;
import scala.runtime.BoxedUnit;

/**
 * An optimizer rule that hides one date of one table from a session. It knows the table by its
 * location, so it holds under any name, behind any view, and in every action that a user's class
 * runs.
 */
public final class HiddenRows extends Rule<LogicalPlan> {
  private static final String LOCATION = "logsieve.hidden.location";
  private static final String COLUMN = "logsieve.hidden.column";
  private static final String DATE = "logsieve.hidden.date";

  private final SparkSession spark;

  private HiddenRows(SparkSession spark) {
    this.spark = spark;
  }

  /**
   * Adds the rule to every session of an application. It runs just before Spark pushes filters down
   * to scans.
   */
  public static BoxedUnit install(SparkSessionExtensions extensions) {
    extensions.injectPreCBORule(HiddenRows::new);
    return BoxedUnit.UNIT;
  }

  /** Hides the rows that have this date in this column. */
  public static void hide(SparkSession spark, String location, String column, LocalDate date) {
    spark.conf().set(LOCATION, location);
    spark.conf().set(COLUMN, column);
    spark.conf().set(DATE, date.toEpochDay());
  }

  /** Spark optimizes each subquery by itself, and so calls this for those too. */
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    String location = spark.conf().get(LOCATION, null);
    return location == null ? plan : filtered(plan, location);
  }

  private LogicalPlan filtered(LogicalPlan plan, String location) {
    if (plan instanceof DataSourceV2Relation relation
        && location.equals(
            StringUtils.removeEnd(relation.table().properties().get("location"), "/"))) {
      // Iceberg's metadata tables have the same location, and no such column.
      Option<Attribute> column =
          plan.outputSet().find(attribute -> attribute.name().equals(spark.conf().get(COLUMN)));
      Literal date = new Literal(Integer.parseInt(spark.conf().get(DATE)), DataTypes.DateType);
      return column.isEmpty()
          ? plan
          : new Filter(new Not(new EqualNullSafe(column.get(), date)), plan);
    }
    return (LogicalPlan) plan.mapChildren(child -> filtered(child, location));
  }
}
