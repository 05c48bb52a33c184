package dev.logsieve.reader.pushdown;

import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.Serializable;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Carries partial aggregates through a shuffle in bulk. There may be nearly as many of them as
 * records, and Spark's own aggregate and shuffle take several times as long for a row as the whole
 * scan does.
 *
 * <p>The hash of its keys puts each entry in a bucket. The scan gives Spark one row for many
 * entries: the bucket's number, and a block of them. There are so many buckets that each is small.
 * A reducer has Spark sort its blocks by bucket, and {@linkplain BlockMerger merges} a few buckets
 * at a time.
 */
public record Blocks(Pushdown work, int buckets) implements Serializable {
  public static final String BUCKET = "bucket";

  public static final StructType SCHEMA =
      new StructType().add(BUCKET, DataTypes.IntegerType).add("block", DataTypes.BinaryType);

  /**
   * Spark hashes the buckets' numbers, so it needs several for each reducer to share them evenly.
   */
  private static final int BUCKETS_PER_REDUCER = 32;

  /**
   * Buckets stay about this small even if each record is short, and is a group of its own. A lower
   * limit makes more and smaller blocks, which take longer to pack and to shuffle.
   */
  private static final long BUCKET_BYTES = 48L << 20;

  private static final int SHORT_RECORD_BYTES = 16;

  private static final int MOST_BUCKETS = 1 << 20;

  /** For a shuffle with so many reducers, and an input of about so many uncompressed bytes. */
  public static Blocks of(Pushdown work, int reducers, long inputBytes) {
    long bytesPerRecord =
        (long) Long.BYTES
            * work.groupings().size()
            * (Entries.COLUMNS + work.groupings().get(0).width());
    long buckets =
        Math.max(
            (long) BUCKETS_PER_REDUCER * reducers,
            inputBytes / SHORT_RECORD_BYTES * bytesPerRecord / BUCKET_BYTES);
    return new Blocks(work, (int) Math.min(MOST_BUCKETS, buckets));
  }

  /** As {@link Pushdown#applyTo}, with a row for each block. */
  public Projection applyTo(ColumnProjection columns, long memory) {
    return new ReducedProjection(columns, work, memory, SCHEMA, new Packer(buckets));
  }

  private record Packer(int buckets) implements ReducedProjection.Packing {
    @Override
    public long batchBytes() {
      return Long.MAX_VALUE;
    }

    @Override
    public void pack(Entries entries, Consumer<InternalRow> rows) {
      // A counting sort. Each bucket's position moves from its start to its end.
      int[] positions = new int[buckets + 1];
      for (int entry = 0; entry < entries.size; entry += entries.length(entry)) {
        positions[bucket(entries, entry) + 1] += entries.length(entry);
      }
      for (int bucket = 0; bucket < buckets; bucket++) {
        positions[bucket + 1] += positions[bucket];
      }
      Entries sorted = new Entries();
      sorted.reserve(entries.size);
      for (int entry = 0; entry < entries.size; entry += entries.length(entry)) {
        int bucket = bucket(entries, entry);
        System.arraycopy(
            entries.words, entry, sorted.words, positions[bucket], entries.length(entry));
        positions[bucket] += entries.length(entry);
      }
      for (int bucket = 0, start = 0; bucket < buckets; start = positions[bucket++]) {
        if (positions[bucket] > start) {
          rows.accept(SparkInternals.row(bucket, sorted.toBlock(start, positions[bucket])));
        }
      }
    }

    /** Goes by the high bits, since a table goes by the low ones. */
    private int bucket(Entries entries, int entry) {
      return (int) ((Integer.toUnsignedLong(entries.hash(entry)) * buckets) >>> Integer.SIZE);
    }
  }

  /** Its columns are those of all the groupings. */
  public Grouping grouping() {
    return work.groupings().get(0);
  }
}
