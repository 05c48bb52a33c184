package dev.logsieve.intersect;

import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;

/** The join in RDD operators. Nothing optimizes it, so both sides are always shuffled. */
record RddIntersect(SparkSession spark, JavaRDD<Row> candidates, JavaRDD<Row> list, int reducers)
    implements Intersection {
  @Override
  public Dataset<Row> keys() {
    JavaPairRDD<String, String> keys = found(row -> row.getString(CandidateProjection.KEY));
    return column(
        kept(mark(keys, listed(row -> true)), Emit.KEYS).distinct(reducers), "key STRING");
  }

  @Override
  public Dataset<Row> sharedJoinKeys() {
    // intersection would gather every repeat of a key in memory. A bit for each side is enough.
    JavaPairRDD<String, Integer> sides =
        found(row -> 1)
            .union(listed(row -> 2))
            .reduceByKey((left, right) -> left | right, reducers);
    return column(sides.filter(joinKey -> joinKey._2() == 3).keys(), "key STRING");
  }

  @Override
  public Dataset<Row> entries() {
    return column(
        kept(mark(listed(row -> row.getString(1)), found(row -> true)), Emit.ENTRIES)
            .distinct(reducers),
        "entry STRING");
  }

  @Override
  public Dataset<Row> markedEntries() {
    JavaRDD<Tuple2<String, Boolean>> marked =
        mark(listed(row -> row.getString(1)), found(row -> true)).distinct(reducers);
    return table(
        marked.map(entry -> RowFactory.create(entry._1(), entry._2())),
        "entry STRING, matched BOOLEAN");
  }

  @Override
  public Dataset<Row> records(Emit emit) {
    JavaPairRDD<String, byte[]> lines = found(row -> row.getAs(CandidateProjection.LINE));
    return column(kept(mark(lines, listed(row -> true)), emit), "line BINARY");
  }

  @Override
  public Dataset<Row> recordsByAnyKey(Emit emit) {
    JavaPairRDD<String, Tuple2<Long, byte[]>> lines =
        found(
            row ->
                new Tuple2<>(
                    row.getLong(CandidateProjection.ID), row.getAs(CandidateProjection.LINE)));
    JavaRDD<Tuple2<byte[], Boolean>> once =
        mark(lines, listed(row -> true))
            .mapToPair(
                marked ->
                    new Tuple2<>(marked._1()._1(), new Tuple2<>(marked._1()._2(), marked._2())))
            .reduceByKey(
                (left, right) ->
                    new Tuple2<>(
                        left._1() == null ? right._1() : left._1(), left._2() || right._2()),
                reducers)
            .values();
    return column(kept(once, emit), "line BINARY");
  }

  @Override
  public Dataset<Row> matches() {
    JavaPairRDD<String, Tuple2<String, byte[]>> lines =
        found(
            row ->
                new Tuple2<>(
                    row.getString(CandidateProjection.KEY), row.getAs(CandidateProjection.LINE)));
    return table(
        SortedJoin.join(lines, listed(RddIntersect::entry), reducers)
            .map(
                pair ->
                    RowFactory.create(
                        pair._1()._1(), pair._2()._1(), pair._2()._2(), pair._1()._2())),
        "key STRING, list STRING, entry STRING, line BINARY");
  }

  /** Counting first leaves one row of a popular key to join. */
  @Override
  public Dataset<Row> entryCounts() {
    JavaPairRDD<String, Long> counts = found(row -> 1L).reduceByKey(Long::sum, reducers);
    return table(
        SortedJoin.lookUp(listed(RddIntersect::entry), counts, reducers)
            .filter(pair -> pair._2() != null)
            .distinct(reducers)
            .map(pair -> RowFactory.create(pair._1()._1(), pair._1()._2(), pair._2())),
        "list STRING, entry STRING, records BIGINT");
  }

  /** Returns the name of an entry's list, and the entry's text. */
  private static Tuple2<String, String> entry(Row row) {
    return new Tuple2<>(row.getString(2), row.getString(1));
  }

  private <V> JavaPairRDD<String, V> found(Function<Row, V> value) {
    return candidates.mapToPair(
        row -> new Tuple2<>(row.getString(CandidateProjection.JOIN_KEY), value.call(row)));
  }

  private <V> JavaPairRDD<String, V> listed(Function<Row, V> value) {
    return list.mapToPair(row -> new Tuple2<>(row.getString(0), value.call(row)));
  }

  /** Marks each value with whether its join key is among the others'. */
  private <V> JavaRDD<Tuple2<V, Boolean>> mark(
      JavaPairRDD<String, V> values, JavaPairRDD<String, Boolean> others) {
    return SortedJoin.lookUp(values, others, reducers)
        .map(pair -> new Tuple2<>(pair._1(), pair._2() != null));
  }

  private static <V> JavaRDD<V> kept(JavaRDD<Tuple2<V, Boolean>> marked, Emit emit) {
    return marked.filter(pair -> pair._2() == emit.keepsMatches()).map(Tuple2::_1);
  }

  private <V> Dataset<Row> column(JavaRDD<V> values, String ddl) {
    return table(values.map(value -> RowFactory.create((Object) value)), ddl);
  }

  private Dataset<Row> table(JavaRDD<Row> rows, String ddl) {
    return spark.createDataFrame(rows, StructType.fromDDL(ddl));
  }
}
