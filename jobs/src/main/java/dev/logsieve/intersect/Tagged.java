package dev.logsieve.intersect;

import java.io.Serializable;
import org.apache.spark.Partitioner;

/**
 * The shuffle key of the RDD join: a join key, and the side it came from, which orders its rows.
 * Kryo takes no record.
 */
final class Tagged implements Comparable<Tagged>, Serializable {

  private static final long serialVersionUID = 1;

  private final String joinKey;
  private final int side;

  Tagged(String joinKey, int side) {
    this.joinKey = joinKey;
    this.side = side;
  }

  String joinKey() {
    return joinKey;
  }

  int side() {
    return side;
  }

  /** Any order that keeps equal join keys together will do, and URLs share long beginnings. */
  @Override
  public int compareTo(Tagged other) {
    int order = Integer.compare(joinKey.hashCode(), other.joinKey.hashCode());
    order = order != 0 ? order : joinKey.compareTo(other.joinKey);
    return order != 0 ? order : Integer.compare(side, other.side);
  }

  /** Sends both sides of a join key to one reducer. */
  static final class ByJoinKey extends Partitioner {
    private static final long serialVersionUID = 1;

    private final int reducers;

    ByJoinKey(int reducers) {
      this.reducers = reducers;
    }

    @Override
    public int numPartitions() {
      return reducers;
    }

    @Override
    public int getPartition(Object key) {
      return Math.floorMod(((Tagged) key).joinKey.hashCode(), reducers);
    }
  }
}
