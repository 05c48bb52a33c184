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

  private final AggregationBuffer[] buffers;

  Partial(List<Total> totals) {
    buffers = new AggregationBuffer[totals.size()];
    Arrays.setAll(buffers, index -> buffer(totals.get(index).kind()));
  }

  private static AggregationBuffer buffer(Total.Kind kind) {
    return switch (kind) {
      case ROWS, COUNT, COUNT_IF, COUNT_DISTINCT -> new AggregationBuffer.Count();
      case WHOLE_SUM -> new AggregationBuffer.WholeSum();
      case DECIMAL_SUM, WIDE_SUM -> new AggregationBuffer.DecimalSum();
      case FLOATING_SUM -> new AggregationBuffer.FloatingSum();
      case MIN -> new AggregationBuffer.Extreme(-1);
      case MAX -> new AggregationBuffer.Extreme(1);
      case PERCENTILE -> new AggregationBuffer.Percentile();
    };
  }

  /** Adds a value to one total, and returns about how many bytes that took. */
  int add(int total, Object value) {
    return buffers[total].add(value);
  }

  /** Takes in {@code other} and returns this, as a reduce function may. */
  Partial merge(Partial other) {
    for (int index = 0; index < buffers.length; index++) {
      buffers[index].merge(other.buffers[index]);
    }
    return this;
  }

  Row toRow(List<?> key, Aggregation query) {
    List<@Nullable Object> values = new ArrayList<>(key.subList(0, query.groups().size()));
    for (int index = 0; index < buffers.length; index++) {
      values.add(buffers[index].result(query.totals().get(index).fraction()));
    }
    return RowFactory.create(values.toArray());
  }
}
