package dev.logsieve.intersect;

import dev.logsieve.reader.json.Slice;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What the scan knows of the list. A class, as Kryo takes no record. */
final class KeyFilter implements Serializable {
  private static final long serialVersionUID = 1;

  /**
   * The Bloom filter is tested first even where the keys are known, since far more of it fits in
   * the cache.
   */
  final BloomFilter bloom;

  private final @Nullable KeySet keys;

  /** With {@code keys} the filter is exact. Without, it also passes a few that are not listed. */
  KeyFilter(BloomFilter bloom, @Nullable KeySet keys) {
    this.bloom = bloom;
    this.keys = keys;
  }

  boolean passes(Slice joinKey) {
    return bloom.mightContain(BloomFilter.hash(joinKey))
        && (keys == null || keys.contains(joinKey));
  }
}
