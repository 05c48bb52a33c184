package dev.logsieve.intersect;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.api.java.function.CoGroupFunction;
import org.apache.spark.api.java.function.FlatMapGroupsFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.KeyValueGroupedDataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import scala.Tuple2;
import scala.Tuple3;
import scala.Tuple4;

/**
 * The join on typed objects and lambdas. joinWith has no semi join, so this mostly uses cogroup,
 * which streams both sides of a join key. Catalyst cannot see into a lambda, and always shuffles.
 */
final class DatasetIntersect implements Intersection {
  private static final Encoder<String> TEXT = Encoders.STRING();
  private static final Encoder<Candidate> CANDIDATE = Encoders.bean(Candidate.class);

  /** The join key, the entry and its list. */
  private static final Encoder<Tuple3<String, String, String>> ENTRY =
      Encoders.tuple(TEXT, TEXT, TEXT);

  private final Dataset<Row> candidates;
  private final Dataset<Row> list;

  DatasetIntersect(Dataset<Row> candidates, Dataset<Row> list) {
    // cogroup needs keys of exactly one type, and a column from a spool is always nullable.
    this.candidates =
        candidates
            .withColumnRenamed("join_key", "joinKey")
            .withColumn("joinKey", functions.coalesce(col("joinKey"), lit("")));
    this.list = list.withColumnRenamed("join_key", "joinKey");
  }

  @Override
  public Dataset<Row> keys() {
    CoGroupFunction<String, Candidate, String, String> keys =
        (joinKey, found, listed) -> when(listed.hasNext(), found, Candidate::getKey);
    return found().cogroup(listed(TEXT), keys, TEXT).distinct().toDF();
  }

  @Override
  public Dataset<Row> sharedJoinKeys() {
    CoGroupFunction<String, Candidate, String, String> shared =
        (joinKey, found, listed) ->
            found.hasNext() && listed.hasNext()
                ? List.of(joinKey).iterator()
                : Collections.emptyIterator();
    return found().cogroup(listed(TEXT), shared, TEXT).toDF();
  }

  @Override
  public Dataset<Row> entries() {
    CoGroupFunction<String, Tuple3<String, String, String>, Candidate, String> entries =
        (joinKey, rows, found) -> when(found.hasNext(), rows, Tuple3::_2);
    return listed(ENTRY).cogroup(found(), entries, TEXT).distinct().toDF();
  }

  @Override
  public Dataset<Row> markedEntries() {
    CoGroupFunction<String, Tuple3<String, String, String>, Candidate, Tuple2<String, Boolean>>
        mark =
            (joinKey, rows, found) -> {
              boolean matched = found.hasNext();
              return when(true, rows, row -> new Tuple2<>(row._2(), matched));
            };
    return listed(ENTRY)
        .cogroup(found(), mark, Encoders.tuple(TEXT, Encoders.BOOLEAN()))
        .distinct()
        .toDF("entry", "matched");
  }

  @Override
  public Dataset<Row> records(Emit emit) {
    CoGroupFunction<String, Candidate, String, byte[]> lines =
        (joinKey, found, listed) ->
            when(listed.hasNext() == emit.keepsMatches(), found, Candidate::getLine);
    return found().cogroup(listed(TEXT), lines, Encoders.BINARY()).toDF();
  }

  @Override
  public Dataset<Row> recordsByAnyKey(Emit emit) {
    CoGroupFunction<String, Candidate, String, Tuple2<Candidate, Boolean>> mark =
        (joinKey, found, listed) -> {
          boolean matched = listed.hasNext();
          return when(true, found, record -> new Tuple2<>(record, matched));
        };
    FlatMapGroupsFunction<Long, Tuple2<Candidate, Boolean>, byte[]> once =
        (id, marks) -> {
          List<Tuple2<Candidate, Boolean>> all = IteratorUtils.toList(marks);
          boolean matched = all.stream().anyMatch(Tuple2::_2);
          Stream<byte[]> line =
              all.stream().map(marked -> marked._1().getLine()).filter(Objects::nonNull);
          return when(matched == emit.keepsMatches(), line.iterator(), Function.identity());
        };
    return found()
        .cogroup(listed(TEXT), mark, Encoders.tuple(CANDIDATE, Encoders.BOOLEAN()))
        .groupByKey(
            (MapFunction<Tuple2<Candidate, Boolean>, Long>) marked -> marked._1().getId(),
            Encoders.LONG())
        .flatMapGroups(once, Encoders.BINARY())
        .toDF();
  }

  /** Every pair is wanted here, which is what joinWith gives. */
  @Override
  public Dataset<Row> matches() {
    Dataset<Candidate> found = candidates.as(CANDIDATE);
    Dataset<Tuple3<String, String, String>> entries = list.as(ENTRY).distinct();
    MapFunction<
            Tuple2<Candidate, Tuple3<String, String, String>>,
            Tuple4<String, String, String, byte[]>>
        toMatch =
            pair ->
                new Tuple4<>(
                    pair._1().getKey(), pair._2()._3(), pair._2()._2(), pair._1().getLine());
    return found
        .joinWith(entries, found.col("joinKey").equalTo(entries.col("joinKey")))
        .map(toMatch, Encoders.tuple(TEXT, TEXT, TEXT, Encoders.BINARY()))
        .toDF();
  }

  @Override
  public Dataset<Row> entryCounts() {
    CoGroupFunction<String, Tuple3<String, String, String>, Long, Tuple3<String, String, Long>>
        counted =
            (joinKey, rows, counts) -> {
              long count = counts.hasNext() ? counts.next() : 0;
              return when(count > 0, rows, row -> new Tuple3<>(row._3(), row._2(), count));
            };
    KeyValueGroupedDataset<String, Long> counts =
        found()
            .count()
            .toDF("joinKey", "records")
            .groupBy("joinKey")
            .as(TEXT, Encoders.tuple(TEXT, Encoders.LONG()))
            .mapValues((MapFunction<Tuple2<String, Long>, Long>) Tuple2::_2, Encoders.LONG());
    return listed(ENTRY)
        .cogroup(counts, counted, Encoders.tuple(TEXT, TEXT, Encoders.LONG()))
        .distinct()
        .toDF();
  }

  private KeyValueGroupedDataset<String, Candidate> found() {
    return candidates.groupBy("joinKey").as(TEXT, CANDIDATE);
  }

  private <T> KeyValueGroupedDataset<String, T> listed(Encoder<T> rows) {
    return list.groupBy("joinKey").as(TEXT, rows);
  }

  private static <T, V> Iterator<V> when(boolean kept, Iterator<T> items, Function<T, V> value) {
    return kept
        ? IteratorUtils.transformedIterator(items, value::apply)
        : Collections.emptyIterator();
  }
}
