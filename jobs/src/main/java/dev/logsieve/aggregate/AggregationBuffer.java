package dev.logsieve.aggregate;

import dev.logsieve.pipeline.expression.Condition;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The running state of one total of one group. Classes, as Kryo takes no record. */
public sealed interface AggregationBuffer extends Serializable {
  /** Adds a value, and returns about how many bytes that made the state grow. */
  int add(Object value);

  /** Takes in the state of the same total from another partition. */
  void merge(AggregationBuffer other);

  /** The value for the total's column; {@code fraction} is a percentile's. */
  @Nullable Object result(double fraction);

  /** Counts values. */
  final class Count implements AggregationBuffer {
    private static final long serialVersionUID = 1;
    private long count;

    @Override
    public int add(Object value) {
      count++;
      return 0;
    }

    @Override
    public void merge(AggregationBuffer other) {
      count += ((Count) other).count;
    }

    @Override
    public Object result(double fraction) {
      return count;
    }
  }

  /** Sums in 128 bits, which no number of BIGINTs can overflow. */
  final class WholeSum implements AggregationBuffer {
    private static final long serialVersionUID = 1;
    private long low;
    private long wraps;
    private boolean any;

    @Override
    public int add(Object value) {
      long addend = ((Number) value).longValue();
      long sum = low + addend;
      if (((low ^ sum) & (addend ^ sum)) < 0) {
        wraps += Long.signum(addend);
      }
      low = sum;
      any = true;
      return 0;
    }

    @Override
    public void merge(AggregationBuffer other) {
      WholeSum more = (WholeSum) other;
      if (more.any) {
        add(more.low);
        wraps += more.wraps;
      }
    }

    @Override
    public @Nullable Object result(double fraction) {
      return any
          ? BigInteger.valueOf(wraps).shiftLeft(64).add(BigInteger.valueOf(low)).toString()
          : null;
    }
  }

  /** Sums with no limit on the digits. */
  final class DecimalSum implements AggregationBuffer {
    private static final long serialVersionUID = 1;
    private @Nullable BigDecimal sum;

    @Override
    public int add(Object value) {
      int growth = sum == null ? 100 : 0;
      sum = sum == null ? (BigDecimal) value : sum.add((BigDecimal) value);
      return growth;
    }

    @Override
    public void merge(AggregationBuffer other) {
      Optional.ofNullable(((DecimalSum) other).sum).ifPresent(this::add);
    }

    @Override
    public @Nullable String result(double fraction) {
      return sum == null ? null : sum.toString();
    }
  }

  /** Sums as a DOUBLE. */
  final class FloatingSum implements AggregationBuffer {
    private static final long serialVersionUID = 1;
    private double sum;
    private boolean any;

    @Override
    public int add(Object value) {
      sum += ((Number) value).doubleValue();
      any = true;
      return 0;
    }

    @Override
    public void merge(AggregationBuffer other) {
      sum += ((FloatingSum) other).sum;
      any |= ((FloatingSum) other).any;
    }

    @Override
    public @Nullable Object result(double fraction) {
      return any ? sum : null;
    }
  }

  /** Keeps the least value, or with a direction of 1 the greatest. */
  final class Extreme implements AggregationBuffer {
    private static final long serialVersionUID = 1;
    private final int direction;
    private @Nullable Object best;

    Extreme(int direction) {
      this.direction = direction;
    }

    @Override
    public int add(Object value) {
      if (best != null && direction * Condition.compare(value, best) <= 0) {
        return 0;
      }
      int growth = LocalAggregation.weight(value) - LocalAggregation.weight(best);
      best = value;
      return growth;
    }

    @Override
    public void merge(AggregationBuffer other) {
      Optional.ofNullable(((Extreme) other).best).ifPresent(this::add);
    }

    @Override
    public @Nullable Object result(double fraction) {
      return best;
    }
  }

  /** Counts each distinct value. */
  final class Percentile implements AggregationBuffer {
    private static final long serialVersionUID = 1;
    private final Map<Double, Long> counts = new HashMap<>();

    @Override
    public int add(Object value) {
      return counts.merge(((Number) value).doubleValue(), 1L, Long::sum) == 1 ? 90 : 0;
    }

    @Override
    public void merge(AggregationBuffer other) {
      ((Percentile) other).counts.forEach((value, count) -> counts.merge(value, count, Long::sum));
    }

    @Override
    public @Nullable Object result(double fraction) {
      ValueCounts values = new ValueCounts();
      counts.forEach(values::add);
      return values.percentile(fraction);
    }
  }
}
