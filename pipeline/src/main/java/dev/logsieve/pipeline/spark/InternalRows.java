package dev.logsieve.pipeline.spark;

import static java.util.stream.Collectors.toList;

import dev.logsieve.reader.spark.SparkInternals;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.VoidFunction;
import org.apache.spark.executor.OutputMetrics;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MapPartitions;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnaryExecNode;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.Option;
import scala.collection.JavaConverters;

/** A result's rows in Spark's internal form. Its public API gives them only to its own writers. */
public final class InternalRows {
  private InternalRows() {}

  /**
   * As Dataset's collectAsList, but with no encoder. An encoder for text starts Scala's reflection,
   * which takes longer than a small query.
   */
  public static List<Row> collect(Dataset<Row> rows) {
    QueryExecution execution = rows.queryExecution();
    return SQLExecution.withNewExecutionId(
        execution,
        Option.apply("collect"),
        () ->
            Failable.stream(Stream.of(execution.executedPlan().executeCollect()))
                .map(SparkInternals.toRow(rows.schema())::call)
                .collect(toList()));
  }

  /** Plans the rows anew, and runs them as one query of Spark's UI. A row holds until the next. */
  public static void forEachPartition(Dataset<Row> rows, VoidFunction<Iterator<InternalRow>> task) {
    QueryExecution execution = rows.as("result").queryExecution();
    SQLExecution.withNewExecutionId(
        execution,
        Option.apply("save"),
        () -> {
          rdd(execution).foreachPartition(task);
          return true;
        });
  }

  /**
   * As Dataset's mapPartitions, but with no encoder. An encoder would convert each row twice, and
   * start Scala's reflection. Spark takes any one column as the object that it maps, so each side
   * is a struct. A row that the function reads holds until the next.
   */
  @SuppressWarnings("unchecked") // ofRows returns a Dataset<Row>.
  public static Dataset<Row> mapPartitions(
      Dataset<Row> rows,
      StructType schema,
      FlatMapFunction<Iterator<InternalRow>, InternalRow> function) {
    LogicalPlan structs = rows.selectExpr("struct(*) AS row").queryExecution().analyzed();
    Attribute result = ((Attribute) structs.outputSet().head()).withDataType(schema).newInstance();
    LogicalPlan mapped = new MapPartitions(new ScalaFunction(function), result, structs);
    // The class that has this method differs between Spark's lines.
    return Failable.call(
            () ->
                (Dataset<Row>)
                    MethodUtils.invokeStaticMethod(
                        rows.getClass(), "ofRows", rows.sparkSession(), mapped))
        .select("row.*");
  }

  private record ScalaFunction(FlatMapFunction<Iterator<InternalRow>, InternalRow> function)
      implements Function1<scala.collection.Iterator<Object>, scala.collection.Iterator<Object>>,
          Serializable {
    @Override
    public scala.collection.Iterator<Object> apply(scala.collection.Iterator<Object> rows) {
      Iterator<InternalRow> given =
          JavaConverters.asJavaIterator(rows.map(InternalRow.class::cast));
      return JavaConverters.asScalaIterator(Failable.call(() -> function.call(given)))
          .map(row -> row);
    }

    /** A plan shows this, and must read the same in each run. */
    @Override
    public String toString() {
      return "function";
    }
  }

  /** The partitions keep the hosts that the scan prefers. A row holds until the next. */
  public static JavaRDD<InternalRow> rdd(Dataset<Row> rows) {
    return rdd(rows.queryExecution());
  }

  private static JavaRDD<InternalRow> rdd(QueryExecution execution) {
    return renamedScan(execution.executedPlan())
        .map(SparkPlan::execute)
        .orElseGet(execution::toRdd)
        .toJavaRDD();
  }

  /**
   * The scan of a plan that only renames its columns. Spark would copy each row into its compact
   * form, which a writer does not need, and which for a wide schema takes long even to compile.
   */
  private static Optional<SparkPlan> renamedScan(SparkPlan plan) {
    if (plan instanceof WholeStageCodegenExec
        || plan instanceof InputAdapter
        || (plan instanceof ProjectExec project && onlyRenames(project))) {
      return renamedScan((SparkPlan) ((UnaryExecNode) plan).child());
    }
    return plan instanceof BatchScanExec ? Optional.of(plan) : Optional.empty();
  }

  private static boolean onlyRenames(ProjectExec project) {
    return expressions(project).stream()
        .map(column -> column instanceof Alias alias ? alias.child() : column)
        .map(column -> column instanceof AttributeReference read ? read.name() : null)
        .toList()
        .equals(List.of(project.child().schema().fieldNames()));
  }

  /** The accessor returns a Scala collection. */
  private static List<Expression> expressions(SparkPlan node) {
    List<Expression> found = new ArrayList<>();
    node.mapExpressions(
        expression -> {
          found.add(expression);
          return expression;
        });
    return found;
  }

  /** A value as Spark spells it in a folder's name, where null is empty. */
  public static String text(InternalRow row, int column, DataType type) {
    return row.isNullAt(column)
        ? ""
        : new Cast(
                new Literal(row.get(column, type), type), DataTypes.StringType, Option.apply("UTC"))
            .eval(row)
            .toString();
  }

  /** A task that writes files itself must report its own output. */
  public static void addWritten(long rows, long bytes) {
    OutputMetrics output = TaskContext.get().taskMetrics().outputMetrics();
    output.setRecordsWritten(output.recordsWritten() + rows);
    output.setBytesWritten(output.bytesWritten() + bytes);
  }
}
