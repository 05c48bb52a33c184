package dev.logsieve.aggregate;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;

/** The totals of one group over some of its rows. This, and not the rows, is what is shuffled. */
public final class Partial implements Serializable {
  private static final long serialVersionUID = 1;

  private final Accumulator[] accumulators;

  Partial(List<Total> totals) {
    accumulators = new Accumulator[totals.size()];
    Arrays.setAll(accumulators, index -> accumulator(totals.get(index).kind()));
  }

  private static Accumulator accumulator(Total.Kind kind) {
    return switch (kind) {
      case ROWS, COUNT, COUNT_IF, COUNT_DISTINCT -> new Accumulator.Count();
      case WHOLE_SUM -> new Accumulator.WholeSum();
      case DECIMAL_SUM, WIDE_SUM -> new Accumulator.DecimalSum();
      case FLOATING_SUM -> new Accumulator.FloatingSum();
      case MIN -> new Accumulator.Extreme(-1);
      case MAX -> new Accumulator.Extreme(1);
      case PERCENTILE -> new Accumulator.Percentile();
    };
  }

  /** Adds a value to one total, and returns about how many bytes that took. */
  int add(int total, Object value) {
    return accumulators[total].add(value);
  }

  /** Takes in {@code other} and returns this, as a reduce function may. */
  Partial merge(Partial other) {
    for (int index = 0; index < accumulators.length; index++) {
      accumulators[index].merge(other.accumulators[index]);
    }
    return this;
  }

  Row toRow(List<?> key, Query query) {
    List<@Nullable Object> values = new ArrayList<>(key.subList(0, query.groups().size()));
    for (int index = 0; index < accumulators.length; index++) {
      values.add(accumulators[index].result(query.totals().get(index).fraction()));
    }
    return RowFactory.create(values.toArray());
  }
}
