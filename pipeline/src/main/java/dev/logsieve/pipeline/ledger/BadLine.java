package dev.logsieve.pipeline.ledger;

import java.io.Serializable;
import java.util.Comparator;

/**
 * A rejected line as messages show it. {@code cause} is the likely one, or empty, and {@code place}
 * counts the rejects of its split.
 */
public record BadLine(int split, long place, String text, String cause) implements Serializable {
  static final Comparator<BadLine> IN_FILE_ORDER =
      Comparator.comparingInt(BadLine::split).thenComparingLong(BadLine::place);
}
