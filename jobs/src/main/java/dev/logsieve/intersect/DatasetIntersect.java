package dev.logsieve.intersect;

import static org.apache.spark.sql.functions.col;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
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

/**
 * The join on typed objects and lambdas. joinWith has no semi join, so this uses cogroup, which
 * streams both sides of a probe. Catalyst cannot see into a lambda, and always shuffles.
 */
final class DatasetIntersect implements Intersection {
  private static final Encoder<String> TEXT = Encoders.STRING();
  private static final Encoder<Candidate> CANDIDATE = Encoders.bean(Candidate.class);

  private final KeyValueGroupedDataset<String, Candidate> candidates;
  private final Dataset<Row> list;

  DatasetIntersect(Dataset<Row> candidates, Dataset<Row> list) {
    this.candidates =
        candidates
            .select(
                col("id"), functions.explode(col("probes")).as("probe"), col("key"), col("line"))
            .groupBy("probe")
            .as(TEXT, CANDIDATE);
    this.list = list;
  }

  @Override
  public Dataset<Row> keys() {
    CoGroupFunction<String, Candidate, String, String> keys =
        (probe, found, listed) -> when(listed.hasNext(), found, Candidate::getKey);
    return candidates.cogroup(listed(), keys, TEXT).distinct().toDF();
  }

  @Override
  public Dataset<Row> sharedProbes() {
    CoGroupFunction<String, Candidate, String, String> shared =
        (probe, found, listed) ->
            found.hasNext() && listed.hasNext()
                ? List.of(probe).iterator()
                : Collections.emptyIterator();
    return candidates.cogroup(listed(), shared, TEXT).toDF();
  }

  @Override
  public Dataset<Row> entries(Emit emit) {
    CoGroupFunction<String, Tuple2<String, String>, Candidate, String> entries =
        (probe, rows, found) -> when(found.hasNext() == emit.keepsMatches(), rows, Tuple2::_2);
    return list.groupBy("probe")
        .as(TEXT, Encoders.tuple(TEXT, TEXT))
        .cogroup(candidates, entries, TEXT)
        .distinct()
        .toDF();
  }

  @Override
  public Dataset<Row> records(Emit emit) {
    CoGroupFunction<String, Candidate, String, byte[]> lines =
        (probe, found, listed) ->
            when(listed.hasNext() == emit.keepsMatches(), found, Candidate::getLine);
    return candidates.cogroup(listed(), lines, Encoders.BINARY()).toDF();
  }

  @Override
  public Dataset<Row> recordsByAnyProbe(Emit emit) {
    CoGroupFunction<String, Candidate, String, Tuple2<Candidate, Boolean>> mark =
        (probe, found, listed) -> {
          boolean matched = listed.hasNext();
          return IteratorUtils.transformedIterator(found, record -> new Tuple2<>(record, matched));
        };
    FlatMapGroupsFunction<Long, Tuple2<Candidate, Boolean>, byte[]> once =
        (id, marks) -> {
          List<Tuple2<Candidate, Boolean>> all = IteratorUtils.toList(marks);
          boolean matched = all.stream().anyMatch(Tuple2::_2);
          return when(
              matched == emit.keepsMatches(),
              all.subList(0, 1).iterator(),
              first -> first._1().getLine());
        };
    return candidates
        .cogroup(listed(), mark, Encoders.tuple(CANDIDATE, Encoders.BOOLEAN()))
        .groupByKey(
            (MapFunction<Tuple2<Candidate, Boolean>, Long>) marked -> marked._1().getId(),
            Encoders.LONG())
        .flatMapGroups(once, Encoders.BINARY())
        .toDF();
  }

  private KeyValueGroupedDataset<String, String> listed() {
    return list.groupBy("probe").as(TEXT, TEXT);
  }

  private static <T, V> Iterator<V> when(boolean kept, Iterator<T> items, Function<T, V> value) {
    return kept
        ? IteratorUtils.transformedIterator(items, value::apply)
        : Collections.emptyIterator();
  }
}
