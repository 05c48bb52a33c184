package dev.logsieve.aggregate;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers, each with how often it occurred, in the 16 bytes that travel through Spark as BINARY. A
 * class, as Kryo takes no record.
 */
public final class ValueCounts implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int PAIR_BYTES = Double.BYTES + Long.BYTES;

  private byte[] pairs = new byte[0];
  private int size;

  void add(double value, long count) {
    reserve(PAIR_BYTES).putDouble(value).putLong(count);
  }

  void addAll(byte[] more) {
    reserve(more.length).put(more);
  }

  private ByteBuffer reserve(int bytes) {
    if (size + bytes > pairs.length) {
      pairs = Arrays.copyOf(pairs, Math.max(size + bytes, size + size / 2));
    }
    size += bytes;
    return ByteBuffer.wrap(pairs, size - bytes, bytes);
  }

  byte[] bytes() {
    return Arrays.copyOf(pairs, size);
  }

  /** Interpolates between two of the values as Spark SQL does. It is null if there is no value. */
  @Nullable Double percentile(double fraction) {
    if (size == 0) {
      return null;
    }
    ByteBuffer all = ByteBuffer.wrap(pairs);
    double[] sorted = new double[size / PAIR_BYTES];
    Arrays.setAll(sorted, pair -> all.getDouble(pair * PAIR_BYTES));
    Arrays.sort(sorted);
    double position = (countUpTo(sorted[sorted.length - 1]) - 1) * fraction;
    double below = Math.floor(position);
    double above = Math.ceil(position);
    double lower = atRank(sorted, below);
    double higher = atRank(sorted, above);
    return lower == higher ? lower : (above - position) * lower + (position - below) * higher;
  }

  /** A binary search, which saves sorting the counts with the values. */
  private double atRank(double[] sorted, double rank) {
    int low = 0;
    for (int high = sorted.length - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (countUpTo(sorted[middle]) > rank) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return sorted[low];
  }

  private long countUpTo(double value) {
    ByteBuffer all = ByteBuffer.wrap(pairs);
    long count = 0;
    for (int pair = 0; pair < size; pair += PAIR_BYTES) {
      count += all.getDouble(pair) <= value ? all.getLong(pair + Double.BYTES) : 0;
    }
    return count;
  }
}
