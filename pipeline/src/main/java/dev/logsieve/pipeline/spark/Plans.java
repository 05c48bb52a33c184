package dev.logsieve.pipeline.spark;

import dev.logsieve.reader.error.Secrets;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnaryNode;
import org.apache.spark.sql.execution.LogicalRDD;

/** How Spark will work out some rows, as text. Its public explain only prints, and shows no RDD. */
public final class Plans {
  private Plans() {}

  /** The physical plan. To Spark SQL an RDD is a black box, so its lineage follows. */
  public static String of(Dataset<Row> rows) {
    String plan = rows.queryExecution().executedPlan().toString().strip();
    LogicalPlan node = rows.queryExecution().analyzed();
    while (node instanceof UnaryNode unary) {
      node = (LogicalPlan) unary.child();
    }
    return Secrets.mask(
        node instanceof LogicalRDD source ? plan + "\n\n" + source.rdd().toDebugString() : plan);
  }
}
