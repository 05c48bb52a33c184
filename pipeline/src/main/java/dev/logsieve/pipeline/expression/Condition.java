package dev.logsieve.pipeline.expression;

import dev.logsieve.reader.pushdown.Comparison;
import java.io.Serializable;
import org.apache.spark.sql.Column;
import org.jspecify.annotations.Nullable;

/**
 * {@code term OP value}. The value has the Java type that Spark gives the term, but Long for INT.
 */
public record Condition(Term term, Comparison operator, Object value) implements Serializable {
  /** As in SQL, no condition holds for null. */
  public boolean holdsFor(@Nullable Object actual) {
    return actual != null && operator.holds(compare(actual, value));
  }

  /** Returns the condition as a Spark expression, given the term's column. */
  public Column on(Column column) {
    return switch (operator) {
      case EQUAL -> column.equalTo(value);
      case NOT_EQUAL -> column.notEqual(value);
      case LESS -> column.lt(value);
      case AT_MOST -> column.leq(value);
      case GREATER -> column.gt(value);
      case AT_LEAST -> column.geq(value);
    };
  }

  /** Spark SQL's order for two values of one column. */
  @SuppressWarnings("unchecked")
  public static int compare(Object left, Object right) {
    if (left instanceof String text) {
      return compareAsUtf8(text, (String) right);
    }
    if (left instanceof Integer number) {
      return Long.compare(number, ((Number) right).longValue());
    }
    return ((Comparable<Object>) left).compareTo(right);
  }

  /** UTF-8 orders by code point. Java's own order puts an emoji before U+FFFD. */
  private static int compareAsUtf8(String left, String right) {
    for (int index = 0; index < Math.min(left.length(), right.length()); index++) {
      if (left.charAt(index) != right.charAt(index)) {
        return Integer.compare(left.codePointAt(index), right.codePointAt(index));
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  @Override
  public String toString() {
    return term + " " + operator.symbol() + " '" + value.toString().replace("'", "''") + "'";
  }
}
