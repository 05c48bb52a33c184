package dev.logsieve.examples.aggregate;

import java.util.function.Function;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Aggregator;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Requests and bytes by host, with the Dataset API. An {@link Aggregator} is pre-aggregated in each
 * partition, while mapGroups would shuffle every line.
 */
public final class AggregateDataset implements Function<Dataset<Row>, Dataset<Row>> {
  @Override
  public Dataset<Row> apply(Dataset<Row> logs) {
    return logs.as(Encoders.bean(Request.class))
        .groupByKey((MapFunction<Request, String>) Request::getHost, Encoders.STRING())
        .agg(new Totals().toColumn())
        .toDF("host", "total")
        .selectExpr("host", "total._1 AS requests", "total._2 AS bytes");
  }

  /** A pair of the requests and the bytes. As in SQL, a sum of no values is null. */
  private static final class Totals
      extends Aggregator<Request, Tuple2<Long, Long>, Tuple2<Long, Long>> {
    private static final long serialVersionUID = 1;

    @Override
    public Tuple2<Long, Long> zero() {
      return new Tuple2<>(0L, null);
    }

    @Override
    public Tuple2<Long, Long> reduce(Tuple2<Long, Long> total, Request request) {
      return merge(total, new Tuple2<>(1L, request.getBytes()));
    }

    @Override
    public Tuple2<Long, Long> merge(Tuple2<Long, Long> one, Tuple2<Long, Long> other) {
      Long bytes =
          one._2() == null
              ? other._2()
              : other._2() == null ? one._2() : (Long) Math.addExact(one._2(), other._2());
      return new Tuple2<>(one._1() + other._1(), bytes);
    }

    @Override
    public Tuple2<Long, Long> finish(Tuple2<Long, Long> total) {
      return total;
    }

    @Override
    public Encoder<Tuple2<Long, Long>> bufferEncoder() {
      return Encoders.tuple(Encoders.LONG(), Encoders.LONG());
    }

    @Override
    public Encoder<Tuple2<Long, Long>> outputEncoder() {
      return bufferEncoder();
    }
  }

  /** Spark needs getters and setters, and boxed numbers where a field may be missing. */
  public static final class Request {
    private @Nullable String host;
    private @Nullable Long bytes;

    public @Nullable String getHost() {
      return host;
    }

    public void setHost(@Nullable String host) {
      this.host = host;
    }

    public @Nullable Long getBytes() {
      return bytes;
    }

    public void setBytes(@Nullable Long bytes) {
      this.bytes = bytes;
    }
  }
}
