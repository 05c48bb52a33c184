package dev.logsieve.aggregate;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.write.Result;
import java.util.List;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The aggregation in RDD operators: mapPartitions to pre-aggregate, then reduceByKey to merge. */
final class RddAggregate {
  private RddAggregate() {}

  static Dataset<Row> totals(Engine engine, JavaRDD<Row> rows, Aggregation query) {
    // The function runs once a partition, and sets up its state there. It gets an iterator and
    // returns one, so the partition is never in memory. Whatever it throws fails the task: catching
    // that and returning nothing would lose the partition without a trace.
    JavaPairRDD<List<Object>, Partial> partials =
        rows.filter(query::accepts)
            .mapPartitionsToPair(partition -> new LocalAggregation(partition, query));

    // Unlike groupByKey, this merges as it goes, and spills to disk when memory runs short.
    JavaPairRDD<List<Object>, Partial> merged =
        partials.reduceByKey(Partial::merge, engine.reducers());

    if (!query.distincts().isEmpty()) {
      merged =
          merged
              .mapToPair(entry -> LocalAggregation.countDistinct(entry._1(), entry._2(), query))
              .reduceByKey(Partial::merge, engine.reducers());
    }

    JavaRDD<Row> totals = merged.map(entry -> entry._2().toRow(entry._1(), query));

    // Nothing merges an RDD's small partitions, which would each become a file. Going by group, and
    // not round-robin, sends a row to the same place if this stage is ever recomputed.
    Dataset<Row> table = engine.spark().createDataFrame(totals, query.resultSchema());
    return Result.rebalance(table, List.of(table.columns()).subList(0, query.groups().size()));
  }
}
