package dev.logsieve.pipeline.expression;

import java.io.Serializable;
import org.apache.spark.sql.Column;
import org.jspecify.annotations.Nullable;

/**
 * {@code term OP value}. The value has the Java type that Spark gives the term, but Long for INT.
 */
public record Condition(Term term, Operator operator, Object value) implements Serializable {
  /** The comparisons. Two-character ones come first, as the parser tries them in this order. */
  public enum Operator {
    NOT_EQUAL("!="),
    AT_MOST("<="),
    AT_LEAST(">="),
    EQUAL("="),
    LESS("<"),
    GREATER(">");

    private final String symbol;

    Operator(String symbol) {
      this.symbol = symbol;
    }

    public String symbol() {
      return symbol;
    }
  }

  /** As in SQL, no condition holds for null. */
  public boolean holdsFor(@Nullable Object actual) {
    if (actual == null) {
      return false;
    }
    int order = compare(actual, value);
    return switch (operator) {
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case LESS -> order < 0;
      case AT_MOST -> order <= 0;
      case GREATER -> order > 0;
      case AT_LEAST -> order >= 0;
    };
  }

  /** The same test as a Spark expression, given the term's column. */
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
    return term + " " + operator.symbol + " '" + value.toString().replace("'", "''") + "'";
  }
}
