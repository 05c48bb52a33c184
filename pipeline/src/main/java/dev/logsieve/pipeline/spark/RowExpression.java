package dev.logsieve.pipeline.spark;

import dev.logsieve.reader.rows.FieldPath;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.runtime.AbstractPartialFunction;

/**
 * A Spark SQL expression that Spark has analyzed and optimized, to be evaluated on one row at a
 * time outside any query. Each task has its own instance.
 */
public final class RowExpression implements Serializable {
  private static final long serialVersionUID = 1;

  private final Expression bound;
  private final ArrayList<FieldPath> inputs = new ArrayList<>();

  /**
   * The copy that is evaluated. It has state, such as a half-built map, which an error leaves
   * behind.
   */
  private transient @Nullable Expression inUse;

  private RowExpression(Expression expression) {
    this.bound =
        expression.transformDown(
            new Rewrite(
                part ->
                    pathOf(part)
                        .<Expression>map(path -> input(path, part.dataType()))
                        .orElse(part)));
  }

  private BoundReference input(FieldPath path, DataType type) {
    if (!inputs.contains(path)) {
      inputs.add(path);
    }
    return new BoundReference(inputs.indexOf(path), type, true);
  }

  /** Present if the expression is a column, or a field in the structs of one. */
  private static Optional<FieldPath> pathOf(Expression part) {
    if (part instanceof GetStructField member) {
      String key = member.childSchema().fields()[member.ordinal()].name();
      return pathOf(member.child())
          .map(parent -> new FieldPath(ListUtils.union(parent.keys(), List.of(key))));
    }
    return part instanceof AttributeReference column
        ? Optional.of(new FieldPath(List.of(column.name())))
        : Optional.empty();
  }

  /**
   * Says why the columns of a SELECT over one view cannot be worked out from one row of it alone.
   */
  public static Optional<String> obstacle(Dataset<Row> select) {
    LogicalPlan plan = select.queryExecution().analyzed();
    if (plan.containsPattern(TreePattern.PLAN_EXPRESSION())) {
      return Optional.of("has a subquery");
    }
    if (plan.exists(node -> node instanceof Aggregate || node instanceof Window)) {
      return Optional.of("has an aggregate or a window function");
    }
    if (plan.exists(node -> node instanceof Generate)) {
      return Optional.of("would make several rows of one record");
    }
    return plan.deterministic() ? Optional.empty() : Optional.of("is not deterministic");
  }

  /**
   * The expressions of a SELECT that has no {@link #obstacle}, by their aliases. No column of the
   * view may have such a name.
   */
  public static Map<String, RowExpression> of(Dataset<Row> select) {
    Map<ExprId, Alias> aliases = new HashMap<>();
    select
        .queryExecution()
        .optimizedPlan()
        .transformAllExpressions(
            new Rewrite(
                part -> {
                  if (part instanceof Alias alias) {
                    aliases.put(alias.exprId(), alias);
                  }
                  return part;
                }));
    List<String> names = List.of(select.columns());
    return aliases.values().stream()
        .filter(alias -> names.contains(alias.name()))
        .collect(
            Collectors.toMap(
                Alias::name, alias -> new RowExpression(inlined(alias.child(), aliases))));
  }

  /** The optimizer may have moved a part that occurs twice into a projection of its own. */
  private static Expression inlined(Expression expression, Map<ExprId, Alias> aliases) {
    return expression.transformUp(
        new Rewrite(
            part -> {
              Alias alias =
                  part instanceof AttributeReference column ? aliases.get(column.exprId()) : null;
              return alias == null ? part : inlined(alias.child(), aliases);
            }));
  }

  /** The fields that it reads. */
  public List<FieldPath> inputs() {
    return inputs;
  }

  public DataType type() {
    return bound.dataType();
  }

  /**
   * The row has the values of the {@link #inputs}. They and the result are in Spark's internal
   * form.
   */
  public @Nullable Object evaluate(InternalRow row) {
    Expression own = inUse != null ? inUse : SerializationUtils.clone(this).bound;
    try {
      Object value = own.eval(row);
      if (inUse == null) {
        inUse = own;
      }
      return value;
    } catch (Throwable failure) {
      inUse = null;
      throw failure;
    }
  }

  /**
   * The SQL settings that a session has changed. Some expressions read theirs only when they are
   * evaluated.
   */
  public static Map<String, String> settingsOf(SparkSession spark) {
    Map<String, String> settings = new HashMap<>(spark.sessionState().conf().settings());
    settings.keySet().removeIf(key -> !SparkRegistry.isModifiable(key));
    return settings;
  }

  /**
   * Gives the current task such settings. Spark itself does so only in the tasks of a SQL query.
   */
  public static void useInTask(Map<String, String> settings) {
    TaskContext task = TaskContext.get();
    if (task != null) {
      settings.forEach(task.getLocalProperties()::putIfAbsent);
    }
  }

  /** A rule for Catalyst's trees. */
  private static final class Rewrite extends AbstractPartialFunction<Expression, Expression> {
    private final UnaryOperator<Expression> rule;

    Rewrite(UnaryOperator<Expression> rule) {
      this.rule = rule;
    }

    @Override
    public boolean isDefinedAt(Expression part) {
      return true;
    }

    @Override
    public <A extends Expression, B> B applyOrElse(A part, Function1<A, B> otherwise) {
      @SuppressWarnings(
          "unchecked") // Scala declares B as a supertype of Expression, which Java cannot say.
      B rewritten = (B) rule.apply(part);
      return rewritten;
    }
  }
}
