package dev.logsieve.reader.pushdown;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * SQL's comparisons. Those of two characters come first, so that a parser can try them in order.
 */
public enum Comparison {
  NOT_EQUAL("!="),
  AT_MOST("<="),
  AT_LEAST(">="),
  EQUAL("="),
  LESS("<"),
  GREATER(">");

  private final String symbol;

  Comparison(String symbol) {
    this.symbol = symbol;
  }

  static Optional<Comparison> of(String symbol) {
    return Stream.of(values())
        .filter(each -> each.symbol.equals(symbol.replace("<>", "!=")))
        .findFirst();
  }

  public String symbol() {
    return symbol;
  }

  /** {@code order} is negative, zero or positive, as a comparator gives it. */
  public boolean holds(int order) {
    return switch (this) {
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case LESS -> order < 0;
      case AT_MOST -> order <= 0;
      case GREATER -> order > 0;
      case AT_LEAST -> order >= 0;
    };
  }
}
