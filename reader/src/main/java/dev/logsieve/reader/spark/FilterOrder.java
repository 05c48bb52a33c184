package dev.logsieve.reader.spark;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.datasources.DataSourceStrategy$;

/**
 * Has Spark test a filter's simple conditions before its others, as the scan would. So {@code WHERE
 * int(s) > 1 AND k = 2} casts the same rows, and fails on the same values, whether or not the scan
 * takes {@code k = 2} over.
 */
final class FilterOrder {
  private FilterOrder() {}

  /** A condition with a random value keeps its order, on which the values depend. */
  static Expression simpleFirst(Expression condition) {
    Map<Boolean, List<Expression>> parts =
        conjuncts(condition).collect(Collectors.partitioningBy(FilterOrder::isSimple));
    List<Expression> simple = requireNonNull(parts.get(true));
    List<Expression> others = requireNonNull(parts.get(false));
    if (simple.isEmpty() || others.isEmpty() || !condition.deterministic()) {
      return condition;
    }
    // The order alone is not enough: Spark postpones IS NOT NULL, and AND goes on after a null.
    Expression guard = new EqualNullSafe(all(simple), Literal.TrueLiteral());
    return all(List.of(all(simple), guard, all(others)));
  }

  private static Stream<Expression> conjuncts(Expression condition) {
    return condition instanceof And both
        ? Stream.concat(conjuncts(both.left()), conjuncts(both.right()))
        : Stream.of(condition);
  }

  /** Whether it only compares fields with constants, and so cannot fail. */
  private static boolean isSimple(Expression condition) {
    return DataSourceStrategy$.MODULE$.translateFilter(condition, true).isDefined();
  }

  private static Expression all(List<Expression> conditions) {
    return conditions.stream().reduce(And::new).orElseThrow();
  }
}
