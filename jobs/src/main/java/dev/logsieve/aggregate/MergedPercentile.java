package dev.logsieve.aggregate;

import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** A percentile for Spark SQL, from parts of a group's {@link ValueCounts}. */
final class MergedPercentile extends Aggregator<byte[], ValueCounts, Double> {
  private static final long serialVersionUID = 1;

  private final double fraction;

  private MergedPercentile(double fraction) {
    this.fraction = fraction;
  }

  static UserDefinedFunction function(double fraction) {
    return functions.udaf(new MergedPercentile(fraction), Encoders.BINARY());
  }

  @Override
  public ValueCounts zero() {
    return new ValueCounts();
  }

  @Override
  public ValueCounts reduce(ValueCounts counts, byte @Nullable [] part) {
    if (part != null) {
      counts.addAll(part);
    }
    return counts;
  }

  @Override
  public ValueCounts merge(ValueCounts left, ValueCounts right) {
    return reduce(left, right.bytes());
  }

  @Override
  public @Nullable Double finish(ValueCounts counts) {
    return counts.percentile(fraction);
  }

  @Override
  public Encoder<ValueCounts> bufferEncoder() {
    return Encoders.kryo(ValueCounts.class);
  }

  @Override
  public Encoder<Double> outputEncoder() {
    return Encoders.DOUBLE();
  }
}
