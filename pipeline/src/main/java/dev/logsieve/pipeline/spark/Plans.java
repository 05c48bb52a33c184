package dev.logsieve.pipeline.spark;

import dev.logsieve.reader.error.Secrets;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.UnaryNode;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.LogicalRDD;

/** How Spark will work out some rows, as text. Its public explain only prints, and shows no RDD. */
public final class Plans {
  private Plans() {}

  /** Whether their last steps have a sort, which a shuffle would undo. */
  public static boolean isSorted(Dataset<Row> rows) {
    LogicalPlan node = rows.queryExecution().analyzed();
    while (!(node instanceof Sort) && (node instanceof UnaryNode || node instanceof WithCTE)) {
      node = node instanceof WithCTE with ? with.plan() : (LogicalPlan) ((UnaryNode) node).child();
    }
    return node instanceof Sort;
  }

  /** Whether Spark may read its sources once more, to find the ranges of a sort. */
  public static boolean hasGlobalSort(Dataset<Row> rows) {
    return rows.queryExecution()
        .optimizedPlan()
        .exists(node -> node instanceof Sort sort && sort.global());
  }

  /**
   * Whether they use a function such as current_date, which the optimizer replaces with a constant
   * each time anew.
   */
  public static boolean usesCurrentValues(Dataset<Row> rows) {
    return rows.queryExecution().analyzed().containsPattern(TreePattern.CURRENT_LIKE());
  }

  /**
   * Whether they use nothing random or current, so that each planning gives the same filters, and
   * their order does not matter.
   */
  public static boolean isRepeatable(Dataset<Row> rows) {
    return rows.queryExecution().analyzed().deterministic() && !usesCurrentValues(rows);
  }

  /** Runs the optimizer on a copy, which has it build each scan anew. */
  public static void optimizeCopy(Dataset<Row> rows) {
    rows.as("copy").queryExecution().optimizedPlan();
  }

  /** The physical plan. */
  public static String of(Dataset<Row> rows) {
    return withLineage(rows.queryExecution().executedPlan().toString().strip(), rows);
  }

  /** To Spark SQL an RDD is a black box, so its lineage follows. */
  static String withLineage(String plan, Dataset<Row> rows) {
    LogicalPlan node = rows.queryExecution().analyzed();
    while (node instanceof UnaryNode unary) {
      node = (LogicalPlan) unary.child();
    }
    return Secrets.mask(
        node instanceof LogicalRDD source ? plan + "\n\n" + source.rdd().toDebugString() : plan);
  }
}
