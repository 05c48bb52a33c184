package dev.logsieve.intersect;

import dev.logsieve.pipeline.job.Batches;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The join in RDD operators. Nothing optimizes it, so both sides are always shuffled. */
final class RddIntersect implements Intersection {
  private final SparkSession spark;
  private final JavaRDD<Row> candidates;
  private final JavaRDD<Row> list;
  private final int reducers;

  RddIntersect(SparkSession spark, JavaRDD<Row> candidates, JavaRDD<Row> list, int reducers) {
    this.spark = spark;
    this.candidates = candidates;
    this.list = list;
    this.reducers = reducers;
  }

  @Override
  public Dataset<Row> keys() {
    JavaPairRDD<String, String> keys = byProbe(row -> row.getString(CandidateShape.KEY));
    return column(kept(mark(keys, listed()), Emit.KEYS).distinct(reducers), DataTypes.StringType);
  }

  @Override
  public Dataset<Row> sharedProbes() {
    // intersection would gather every repeat of a probe in memory. A bit for each side is enough.
    JavaPairRDD<String, Integer> sides =
        byProbe(row -> 1)
            .union(listed().mapToPair(probe -> new Tuple2<>(probe, 2)))
            .reduceByKey((left, right) -> left | right, reducers);
    return column(sides.filter(probe -> probe._2() == 3).keys(), DataTypes.StringType);
  }

  @Override
  public Dataset<Row> entries(Emit emit) {
    JavaPairRDD<String, String> entries =
        list.mapToPair(row -> new Tuple2<>(row.getString(0), row.getString(1)));
    JavaRDD<String> probed = byProbe(row -> true).keys();
    return column(kept(mark(entries, probed), emit).distinct(reducers), DataTypes.StringType);
  }

  @Override
  public Dataset<Row> records(Emit emit) {
    JavaPairRDD<String, byte[]> lines = byProbe(row -> row.getAs(CandidateShape.LINE));
    return column(kept(mark(lines, listed()), emit), DataTypes.BinaryType);
  }

  @Override
  public Dataset<Row> recordsByAnyProbe(Emit emit) {
    JavaPairRDD<String, Tuple2<Long, byte[]>> lines =
        byProbe(
            row -> new Tuple2<>(row.getLong(CandidateShape.ID), row.getAs(CandidateShape.LINE)));
    JavaRDD<Tuple2<byte[], Boolean>> once =
        mark(lines, listed())
            .mapToPair(
                marked ->
                    new Tuple2<>(marked._1()._1(), new Tuple2<>(marked._1()._2(), marked._2())))
            .reduceByKey((left, right) -> left._2() ? left : right, reducers)
            .values();
    return column(kept(once, emit), DataTypes.BinaryType);
  }

  private <V> JavaPairRDD<String, V> byProbe(
      org.apache.spark.api.java.function.Function<Row, V> value) {
    return candidates.flatMapToPair(
        row -> {
          List<Tuple2<String, V>> pairs = new ArrayList<>();
          for (String probe : row.<String>getList(CandidateShape.PROBES)) {
            pairs.add(new Tuple2<>(probe, value.call(row)));
          }
          return pairs.iterator();
        });
  }

  private JavaRDD<String> listed() {
    return list.map(row -> row.getString(0));
  }

  /**
   * Marks each value with whether its probe is among {@code others}.
   *
   * <p>join would repeat a value for each repeat of its probe, and cogroup would hold all values of
   * one probe in memory. So both sides are sorted together, with the other side first, and
   * streamed.
   */
  private <V> JavaRDD<Tuple2<V, Boolean>> mark(
      JavaPairRDD<String, V> values, JavaRDD<String> others) {
    JavaPairRDD<Tagged, V> tagged =
        values.mapToPair(pair -> new Tuple2<>(new Tagged(pair._1(), Tagged.VALUE), pair._2()));
    return others
        .mapToPair(probe -> new Tuple2<Tagged, V>(new Tagged(probe, Tagged.OTHER), null))
        .union(tagged)
        .repartitionAndSortWithinPartitions(new Tagged.ByProbe(reducers))
        .mapPartitions(SortedMarker::new);
  }

  private static <V> JavaRDD<V> kept(JavaRDD<Tuple2<V, Boolean>> marked, Emit emit) {
    return marked.filter(pair -> pair._2() == emit.keepsMatches()).map(Tuple2::_1);
  }

  private <V> Dataset<Row> column(JavaRDD<V> values, DataType type) {
    return spark.createDataFrame(
        values.map(value -> RowFactory.create((Object) value)),
        new StructType().add("value", type));
  }

  /** Walks one sorted partition, remembering only the other side's latest probe. */
  private static final class SortedMarker<V> extends Batches<Tuple2<V, Boolean>> {
    private final Iterator<Tuple2<Tagged, V>> sorted;
    private @Nullable String lastOther;

    SortedMarker(Iterator<Tuple2<Tagged, V>> sorted) {
      this.sorted = sorted;
    }

    @Override
    protected Iterator<Tuple2<V, Boolean>> nextBatch() {
      while (sorted.hasNext()) {
        Tuple2<Tagged, V> next = sorted.next();
        if (next._1().side() == Tagged.VALUE) {
          return List.of(new Tuple2<>(next._2(), next._1().probe().equals(lastOther))).iterator();
        }
        lastOther = next._1().probe();
      }
      return Collections.emptyIterator();
    }
  }
}
