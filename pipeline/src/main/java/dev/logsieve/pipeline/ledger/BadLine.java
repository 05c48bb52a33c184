package dev.logsieve.pipeline.ledger;

import java.io.Serializable;
import java.util.Comparator;

/** A rejected line as messages show it. {@code cause} is the likely one, or empty. */
public record BadLine(int split, long offset, String text, String cause) implements Serializable {
  static final Comparator<BadLine> IN_FILE_ORDER =
      Comparator.comparingInt(BadLine::split).thenComparingLong(BadLine::offset);
}
