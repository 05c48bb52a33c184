package dev.logsieve.intersect;

import dev.logsieve.pipeline.job.Batches;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Joins of RDDs that survive a popular key. Spark's own join and cogroup hold all values of one key
 * in memory. Here both sides are sorted together, with the side to look up first, and streamed.
 */
@SuppressWarnings("unchecked") // A value's type follows from its side.
final class SortedJoin {
  private static final int NOTICE = 0;
  private static final int OTHER = 1;
  private static final int VALUE = 2;

  private SortedJoin() {}

  /** Each value, with one of the others that have its key, or null. */
  static <V, W> JavaRDD<Tuple2<V, @Nullable W>> lookUp(
      JavaPairRDD<String, V> values, JavaPairRDD<String, W> others, int reducers) {
    return sorted(tag(others, OTHER).union(tag(values, VALUE)), reducers)
        .mapPartitions(LookUp::new);
  }

  /**
   * Each value with each distinct other that has its key. The others of one key are held in memory,
   * but only where a value has sent notice ahead that it needs them.
   */
  static <V, W> JavaRDD<Tuple2<V, W>> join(
      JavaPairRDD<String, V> values, JavaPairRDD<String, W> others, int reducers) {
    JavaPairRDD<Tagged, Object> announced =
        values.flatMapToPair(
            pair ->
                List.of(
                        new Tuple2<Tagged, Object>(new Tagged(pair._1(), NOTICE), true),
                        new Tuple2<Tagged, Object>(new Tagged(pair._1(), VALUE), pair._2()))
                    .iterator());
    return sorted(tag(others, OTHER).union(announced), reducers).mapPartitions(Pairs::new);
  }

  private static <V> JavaPairRDD<Tagged, Object> tag(JavaPairRDD<String, V> pairs, int side) {
    return pairs.mapToPair(pair -> new Tuple2<>(new Tagged(pair._1(), side), pair._2()));
  }

  private static JavaPairRDD<Tagged, Object> sorted(
      JavaPairRDD<Tagged, Object> both, int reducers) {
    return both.repartitionAndSortWithinPartitions(new Tagged.ByJoinKey(reducers));
  }

  /** Walks one sorted partition, remembering only the other side's latest row. */
  private static final class LookUp<V, W> extends Batches<Tuple2<V, @Nullable W>> {
    private final Iterator<Tuple2<Tagged, Object>> sorted;
    private @Nullable String otherKey;
    private @Nullable W other;

    LookUp(Iterator<Tuple2<Tagged, Object>> sorted) {
      this.sorted = sorted;
    }

    @Override
    protected Iterator<Tuple2<V, @Nullable W>> nextBatch() {
      while (sorted.hasNext()) {
        Tuple2<Tagged, Object> next = sorted.next();
        if (next._1().side() == VALUE) {
          return List.of(
                  new Tuple2<>((V) next._2(), next._1().joinKey().equals(otherKey) ? other : null))
              .iterator();
        }
        otherKey = next._1().joinKey();
        other = (W) next._2();
      }
      return Collections.emptyIterator();
    }
  }

  /** Walks one sorted partition, remembering the others of the latest key that has a value. */
  private static final class Pairs<V, W> extends Batches<Tuple2<V, W>> {
    private final Iterator<Tuple2<Tagged, Object>> sorted;
    private @Nullable String noticed;
    private Set<W> others = new HashSet<>();

    Pairs(Iterator<Tuple2<Tagged, Object>> sorted) {
      this.sorted = sorted;
    }

    @Override
    protected Iterator<Tuple2<V, W>> nextBatch() {
      while (sorted.hasNext()) {
        Tuple2<Tagged, Object> next = sorted.next();
        boolean wanted = next._1().joinKey().equals(noticed);
        if (next._1().side() == NOTICE && !wanted) {
          noticed = next._1().joinKey();
          others = new HashSet<>();
        } else if (next._1().side() == OTHER && wanted) {
          others.add((W) next._2());
        } else if (next._1().side() == VALUE && !others.isEmpty()) {
          return IteratorUtils.transformedIterator(
              others.iterator(), other -> new Tuple2<>((V) next._2(), other));
        }
      }
      return Collections.emptyIterator();
    }
  }
}
