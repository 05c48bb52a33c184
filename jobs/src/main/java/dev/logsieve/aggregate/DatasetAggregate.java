package dev.logsieve.aggregate;

import dev.logsieve.pipeline.expression.NumberedColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapGroupsFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.Tuple2;

/**
 * The aggregation on typed objects: mapPartitions to pre-aggregate, then groupByKey and mapGroups
 * to merge. Keys travel as rows, which Spark sorts in its own binary form, and partials by Kryo.
 */
final class DatasetAggregate {
  private final Aggregation query;
  private final Encoder<Row> keys;
  private final Encoder<Tuple2<Row, Partial>> entries;

  private DatasetAggregate(Aggregation query) {
    List<DataType> keyTypes = new ArrayList<>(query.groupTypes());
    query.distincts().forEach(total -> keyTypes.add(query.totals().get(total).input()));
    this.query = query;
    // Spark cannot group by a row with no fields, so every key ends in a constant.
    this.keys = Encoders.row(NumberedColumns.schema(keyTypes).add("always", DataTypes.BooleanType));
    this.entries = Encoders.tuple(keys, Encoders.kryo(Partial.class));
  }

  static Dataset<Row> totals(Dataset<Row> rows, Aggregation query) {
    return new DatasetAggregate(query).totals(rows);
  }

  private Dataset<Row> totals(Dataset<Row> rows) {
    // The lambdas must capture the query alone, and not this object.
    Aggregation shipped = query;
    MapPartitionsFunction<Row, Tuple2<Row, Partial>> preAggregate =
        partition ->
            IteratorUtils.transformedIterator(
                new LocalAggregation(partition, shipped), DatasetAggregate::withRowKey);
    Dataset<Tuple2<Row, Partial>> merged =
        merge(
            rows.filter((FilterFunction<Row>) shipped::accepts)
                .mapPartitions(preAggregate, entries));

    if (!query.distincts().isEmpty()) {
      MapFunction<Tuple2<Row, Partial>, Tuple2<Row, Partial>> countDistinct =
          entry ->
              withRowKey(LocalAggregation.countDistinct(values(entry._1()), entry._2(), shipped));
      merged = merge(merged.map(countDistinct, entries));
    }

    MapFunction<Tuple2<Row, Partial>, Row> toRow =
        entry -> entry._2().toRow(values(entry._1()), shipped);
    return merged.map(toRow, Encoders.row(query.resultSchema()));
  }

  private Dataset<Tuple2<Row, Partial>> merge(Dataset<Tuple2<Row, Partial>> partials) {
    MapGroupsFunction<Row, Tuple2<Row, Partial>, Tuple2<Row, Partial>> mergeGroup =
        (key, group) -> {
          Partial merged = group.next()._2();
          group.forEachRemaining(entry -> merged.merge(entry._2()));
          return new Tuple2<>(key, merged);
        };
    return partials
        .groupByKey((MapFunction<Tuple2<Row, Partial>, Row>) Tuple2::_1, keys)
        .mapGroups(mergeGroup, entries);
  }

  private static Tuple2<Row, Partial> withRowKey(Tuple2<List<Object>, Partial> entry) {
    return new Tuple2<>(RowFactory.create(ArrayUtils.add(entry._1().toArray(), true)), entry._2());
  }

  private static List<Object> values(Row key) {
    return IntStream.range(0, key.size() - 1).mapToObj(key::get).toList();
  }
}
