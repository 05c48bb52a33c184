package dev.logsieve.intersect;

import dev.logsieve.pipeline.spark.Hashes;
import dev.logsieve.reader.json.Slice;
import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A Bloom filter in which each key sets a few bits of one 64-bit word, so that a test costs one
 * cache miss. The words are held in shards, which separate tasks can build.
 *
 * <p>Spark's own filters do not fit here. The automatic one needs a build side under 10 MB,
 * stat.bloomFilter allocates the whole filter in every task, and that of Spark 3.5 uses only its
 * first 256 MiB.
 */
final class BloomFilter implements Serializable {
  private static final long serialVersionUID = 1;

  private final Size size;
  private final long[][] shards;

  BloomFilter(Size size, long[][] shards) {
    this.size = size;
    this.shards = shards;
  }

  static long hash(Slice key) {
    return Hashes.of(key.bytes(), key.start(), key.length());
  }

  static long hash(UTF8String key) {
    return Hashes.of(key);
  }

  boolean mightContain(long hash) {
    return hasBits(word(hash), hash);
  }

  /** The slow half of a test: in all but a small filter, this read misses the cache. */
  long word(long hash) {
    return shards[size.shard(hash)][size.word(hash)];
  }

  boolean hasBits(long word, long hash) {
    long bits = size.bits(hash);
    return (word & bits) == bits;
  }

  long bytes() {
    return 8L * size.shards * size.wordsPerShard;
  }

  /** A filter's dimensions, and where a hash falls in them. A class, as Kryo takes no record. */
  static final class Size implements Serializable {
    private static final long serialVersionUID = 1;
    private static final long LARGEST_BYTES = 1L << 30;
    private static final int WANTED_BITS_PER_KEY = 24;
    private static final int FEWEST_BITS_PER_KEY = 2;

    final int shards;
    final int wordsPerShard;

    private final int bitsSet;

    private Size(long words, long keys, int largestShardWords) {
      shards = (int) ((words - 1) / largestShardWords + 1);
      wordsPerShard = (int) (words / shards);
      double bitsPerKey = 64.0 * words / Math.max(1, keys);
      bitsSet = (int) Math.max(1, Math.min(7, Math.round(1.45 * Math.sqrt(bitsPerKey) - 0.4)));
    }

    /** Empty where the memory allows so few bits a key that a filter would pass nearly all. */
    static Optional<Size> of(long keys, long heapBytes, int largestShardWords) {
      long words =
          Math.min(keys * WANTED_BITS_PER_KEY / 64 + 1, Math.min(LARGEST_BYTES, heapBytes / 4) / 8);
      return words * 64 < keys * FEWEST_BITS_PER_KEY
          ? Optional.empty()
          : Optional.of(new Size(words, keys, largestShardWords));
    }

    int shard(long hash) {
      return (int) (((hash >>> 32) * shards) >>> 32);
    }

    int word(long hash) {
      return (int) (((hash & 0xffffffffL) * wordsPerShard) >>> 32);
    }

    long bits(long hash) {
      long mixed = hash * 0x9e3779b97f4a7c15L;
      long bits = 0;
      for (int index = 0; index < bitsSet; index++) {
        bits |= 1L << (mixed >>> 58);
        mixed <<= 6;
      }
      return bits;
    }
  }
}
