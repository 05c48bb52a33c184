package dev.logsieve.intersect;

import java.io.Serializable;
import org.apache.spark.Partitioner;

/** The shuffle key of the RDD join: a probe, and the side it came from. Kryo takes no record. */
final class Tagged implements Comparable<Tagged>, Serializable {
  static final int OTHER = 0;
  static final int VALUE = 1;

  private static final long serialVersionUID = 1;

  private final String probe;
  private final int side;

  Tagged(String probe, int side) {
    this.probe = probe;
    this.side = side;
  }

  String probe() {
    return probe;
  }

  int side() {
    return side;
  }

  /** Any order that keeps equal probes together will do, and URLs share long beginnings. */
  @Override
  public int compareTo(Tagged other) {
    int order = Integer.compare(probe.hashCode(), other.probe.hashCode());
    order = order != 0 ? order : probe.compareTo(other.probe);
    return order != 0 ? order : Integer.compare(side, other.side);
  }

  /** Sends both sides of a probe to one reducer. */
  static final class ByProbe extends Partitioner {
    private static final long serialVersionUID = 1;

    private final int reducers;

    ByProbe(int reducers) {
      this.reducers = reducers;
    }

    @Override
    public int numPartitions() {
      return reducers;
    }

    @Override
    public int getPartition(Object key) {
      return Math.floorMod(((Tagged) key).probe.hashCode(), reducers);
    }
  }
}
