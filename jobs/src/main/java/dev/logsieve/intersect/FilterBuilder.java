package dev.logsieve.intersect;

import dev.logsieve.intersect.BloomFilter.Size;
import dev.logsieve.intersect.list.ListFormat;
import dev.logsieve.pipeline.job.Batches;
import dev.logsieve.pipeline.scan.Scan;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/** Builds the filter from the list. */
final class FilterBuilder {
  private static final int SHARD_WORDS = 1 << 20;
  private static final int USUAL_ROW_BYTES = 40;
  private static final int HASHES_PER_BATCH = 1 << 16;

  /** Few enough to stay far below spark.driver.maxResultSize. */
  private static final int SHARDS_PER_FETCH = 8;

  private static final int MOST_FETCHED_WORDS = SHARDS_PER_FETCH * SHARD_WORDS;

  /** The driver handles a list of this size in about half a second, while the cores wait. */
  private static final long LARGEST_EXACT_LIST = 64L << 20;

  /** An exact filter may take several times the size of its list, and the driver has copies. */
  private static final int HEAP_PER_LIST_BYTE = 64;

  private FilterBuilder() {}

  static boolean canBeExact(long listBytes, long heapBytes) {
    return listBytes <= Math.min(LARGEST_EXACT_LIST, heapBytes / HEAP_PER_LIST_BYTE);
  }

  /** Brings all the list's join keys to the driver. */
  static KeyFilter exact(Scan list, long heapBytes) {
    List<byte[]> parts =
        list.rows()
            .rdd(row -> row.getUTF8String(0).copy())
            .mapPartitions(some -> List.of(KeySet.pack(some)).iterator())
            .collect();
    int count = Math.toIntExact(list.finish().tally(ListFormat.ENTRIES));
    KeySet keys = new KeySet(parts, count);
    Size size = Size.of(count, heapBytes, Integer.MAX_VALUE).orElseThrow();
    return new KeyFilter(
        new BloomFilter(size, new long[][] {shard(keys.hashes().iterator(), size)}), keys);
  }

  /**
   * Builds a Bloom filter on the executors. No task holds more than one shard of it, and the driver
   * sees only finished shards, never the list. A small list is hashed on a guess at its length,
   * which usually saves reading it to count.
   */
  static Optional<KeyFilter> approximate(Scan list, long heapBytes) {
    JavaRDD<Long> hashes = list.rows().rdd(row -> BloomFilter.hash(row.getUTF8String(0)));
    long guess = list.source().listing().weight() / USUAL_ROW_BYTES + 1;
    Optional<BloomFilter> guessed =
        Size.of(guess, heapBytes, SHARD_WORDS)
            .filter(size -> size.shards == 1)
            .map(size -> build(hashes, size));
    long keys = list.finish().tally(ListFormat.ENTRIES);
    return guessed
        .filter(filter -> keys <= guess)
        .or(() -> Size.of(keys, heapBytes, SHARD_WORDS).map(size -> build(hashes, size)))
        .map(bloom -> new KeyFilter(bloom, null));
  }

  static BloomFilter build(JavaRDD<Long> hashes, Size size) {
    if (size.shards == 1
        && (long) hashes.getNumPartitions() * size.wordsPerShard <= MOST_FETCHED_WORDS) {
      // Each task sends a whole filter, which saves a shuffle where the tasks are few.
      long[] only =
          hashes
              .mapPartitions(some -> List.of(shard(some, size)).iterator())
              .reduce(FilterBuilder::union);
      return new BloomFilter(size, new long[][] {only});
    }
    JavaRDD<long[]> built =
        hashes
            .mapPartitionsToPair(some -> batchesByShard(some, size))
            .partitionBy(new HashPartitioner(size.shards))
            .values()
            .flatMap(batch -> Arrays.stream(batch).iterator())
            .mapPartitions(some -> List.of(shard(some, size)).iterator());
    long[][] shards = new long[size.shards][];
    for (int first = 0; first < shards.length; first += SHARDS_PER_FETCH) {
      int[] numbers =
          IntStream.range(first, Math.min(shards.length, first + SHARDS_PER_FETCH)).toArray();
      List<long[]>[] fetched = built.collectPartitions(numbers);
      for (int index = 0; index < numbers.length; index++) {
        shards[numbers[index]] = fetched[index].get(0);
      }
    }
    return new BloomFilter(size, shards);
  }

  private static long[] shard(Iterator<Long> hashes, Size size) {
    long[] words = new long[size.wordsPerShard];
    hashes.forEachRemaining(hash -> words[size.word(hash)] |= size.bits(hash));
    return words;
  }

  private static long[] union(long[] left, long[] right) {
    Arrays.setAll(left, index -> left[index] | right[index]);
    return left;
  }

  /** Shuffling arrays of hashes costs a fraction of shuffling them one by one. */
  private static Iterator<Tuple2<Integer, long[]>> batchesByShard(
      Iterator<Long> hashes, Size size) {
    return new Batches<>() {
      @Override
      protected Iterator<Tuple2<Integer, long[]>> nextBatch() {
        Map<Integer, LongStream.Builder> byShard = new HashMap<>();
        for (int count = 0; count < HASHES_PER_BATCH && hashes.hasNext(); count++) {
          long hash = hashes.next();
          byShard.computeIfAbsent(size.shard(hash), shard -> LongStream.builder()).add(hash);
        }
        return byShard.entrySet().stream()
            .map(batch -> new Tuple2<>(batch.getKey(), batch.getValue().build().toArray()))
            .iterator();
      }
    };
  }
}
