package dev.logsieve.pipeline.expression;

import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.rows.Schemas;
import java.io.Serializable;
import java.util.Locale;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/**
 * One column of an aggregate.
 *
 * @param term null for {@code count(*)} and {@code count_if}
 * @param condition only for {@code count_if}
 * @param fraction only for {@code percentile}
 */
public record Metric(
    String name, Kind kind, @Nullable Term term, @Nullable Condition condition, double fraction)
    implements Serializable {
  /** The functions. */
  public enum Kind {
    COUNT,
    COUNT_IF,
    COUNT_DISTINCT,
    SUM,
    MIN,
    MAX,
    AVG,
    PERCENTILE;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Metric {
    boolean numeric = kind == Kind.SUM || kind == Kind.AVG || kind == Kind.PERCENTILE;
    if (numeric && term != null && !(term.type() instanceof NumericType)) {
      throw new IllegalArgumentException(
          kind.label() + " needs a number, but " + term + " is " + term.type().sql());
    }
  }

  public boolean isCount() {
    return kind == Kind.COUNT || kind == Kind.COUNT_IF || kind == Kind.COUNT_DISTINCT;
  }

  /** Whether its value is floating-point arithmetic, whose last digits depend on the row order. */
  public boolean isRounded() {
    return switch (kind) {
      case PERCENTILE -> true;
      case AVG -> term != null && !(term.type() instanceof DecimalType);
      case SUM -> term != null && Schemas.isFloating(term.type());
      default -> false;
    };
  }

  @Override
  public String toString() {
    Object argument = term != null ? term : condition != null ? condition : "*";
    String more = kind == Kind.PERCENTILE ? ", " + fraction : "";
    return kind.label() + "(" + argument + more + ") AS " + Field.join("", name);
  }
}
