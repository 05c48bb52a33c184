package dev.logsieve.pipeline.spark;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.command.CreateViewCommand;
import org.apache.spark.sql.util.QueryExecutionListener;

/** Keeps the plans that a session runs, as adaptive execution left them. */
public final class PlanRecorder implements QueryExecutionListener, AutoCloseable {
  private static final Pattern INITIAL_PLAN =
      Pattern.compile("(?m)^([ :]*)\\+- == Initial Plan ==\\n(?:\\1  .*+\\n?)*+");

  private final SparkSession spark;
  private final List<QueryExecution> executions = new CopyOnWriteArrayList<>();

  private PlanRecorder(SparkSession spark) {
    this.spark = spark;
  }

  public static PlanRecorder start(SparkSession spark) {
    PlanRecorder recorder = new PlanRecorder(spark);
    spark.listenerManager().register(recorder);
    return recorder;
  }

  @Override
  public void onSuccess(String action, QueryExecution execution, long nanos) {
    if (!(execution.analyzed() instanceof CreateViewCommand)) {
      executions.add(execution);
    }
  }

  @Override
  public void onFailure(String action, QueryExecution execution, Exception failure) {}

  /**
   * Returns the plans that Spark's listeners have heard of so far, and the lineage of any RDD
   * behind a result.
   */
  public String text(Dataset<Row> result) {
    String plans =
        executions.stream()
            .map(
                execution ->
                    INITIAL_PLAN
                        .matcher(execution.executedPlan().toString())
                        .replaceAll("")
                        .strip())
            .collect(joining("\n\n"));
    return Plans.withLineage(plans, result);
  }

  @Override
  public void close() {
    spark.listenerManager().unregister(this);
  }
}
