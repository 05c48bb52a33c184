package dev.logsieve.aggregate;

import dev.logsieve.aggregate.AggregationBuffer.DecimalSum;
import java.math.BigDecimal;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** A sum for Spark SQL with no limit on its digits. Numbers come and go as text. */
final class WideSum extends Aggregator<String, DecimalSum, String> {
  private static final long serialVersionUID = 1;

  static UserDefinedFunction function() {
    return functions.udaf(new WideSum(), Encoders.STRING());
  }

  @Override
  public DecimalSum zero() {
    return new DecimalSum();
  }

  @Override
  public DecimalSum reduce(DecimalSum sum, @Nullable String number) {
    if (number != null) {
      sum.add(new BigDecimal(number));
    }
    return sum;
  }

  @Override
  public DecimalSum merge(DecimalSum left, DecimalSum right) {
    left.merge(right);
    return left;
  }

  @Override
  public @Nullable String finish(DecimalSum sum) {
    return sum.result(0);
  }

  @Override
  public Encoder<DecimalSum> bufferEncoder() {
    return Encoders.kryo(DecimalSum.class);
  }

  @Override
  public Encoder<String> outputEncoder() {
    return Encoders.STRING();
  }
}
