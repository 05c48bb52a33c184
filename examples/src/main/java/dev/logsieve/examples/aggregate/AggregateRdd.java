package dev.logsieve.examples.aggregate;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Requests and bytes by host, with the RDD API. Each partition adds up its own lines, and only
 * those totals are shuffled. The map has an entry for each host, so there must not be millions.
 */
public final class AggregateRdd implements Function<Dataset<Row>, Dataset<Row>> {
  @Override
  public Dataset<Row> apply(Dataset<Row> logs) {
    JavaRDD<Row> totals =
        logs.javaRDD()
            .mapPartitionsToPair(AggregateRdd::addUp)
            .reduceByKey((one, other) -> one.add(other.requests, other.bytes))
            .map(host -> RowFactory.create(host._1(), host._2().requests, host._2().bytes));
    return logs.sparkSession()
        .createDataFrame(totals, StructType.fromDDL("host STRING, requests BIGINT, bytes BIGINT"));
  }

  /** Takes the lines one by one. Collecting them in a list first would hold the partition. */
  private static Iterator<Tuple2<String, Total>> addUp(Iterator<Row> requests) {
    Map<String, Total> totals = new HashMap<>();
    requests.forEachRemaining(
        request ->
            totals
                .computeIfAbsent(request.getAs("host"), host -> new Total())
                .add(1, request.getAs("bytes")));
    return totals.entrySet().stream()
        .map(host -> new Tuple2<>(host.getKey(), host.getValue()))
        .iterator();
  }

  private static final class Total implements Serializable {
    private static final long serialVersionUID = 1;
    private long requests;

    /** As in SQL, a sum of no values is null. */
    private @Nullable Long bytes;

    Total add(long moreRequests, @Nullable Long moreBytes) {
      requests += moreRequests;
      if (moreBytes != null) {
        bytes = bytes == null ? moreBytes : Math.addExact(bytes, moreBytes);
      }
      return this;
    }
  }
}
