package dev.logsieve.reader.pushdown;

import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.collections4.iterators.PeekingIterator;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Carries partial aggregates through a shuffle in bulk. There may be nearly as many of them as
 * records, and Spark's own aggregate and shuffle take several times as long for a row as the whole
 * scan does.
 *
 * <p>The hash of its keys puts each entry in a bucket. The scan gives Spark one row for many
 * entries: the bucket's number, and a block of them. Nobody knows beforehand how many there will
 * be. So each reducer {@linkplain #recutNext cuts its blocks again} into many small buckets, has
 * Spark sort those, and {@linkplain #mergeNext merges} as many at a time as fit in memory.
 *
 * @param reducers how many tasks the shuffle has
 */
public record Blocks(Pushdown work, int reducers) implements Serializable {
  public static final String BUCKET = "bucket";

  public static final StructType SCHEMA =
      new StructType().add(BUCKET, DataTypes.IntegerType).add("block", DataTypes.BinaryType);

  /**
   * Spark hashes the buckets' numbers, so it needs several for each reducer to share them evenly.
   */
  private static final int BUCKETS_PER_REDUCER = 32;

  /** With this many, each bucket of a reducer that gets 64 GiB has only 16 MiB. */
  private static final int SMALL_BUCKETS = 4096;

  /** How many words of entries a reducer cuts at a time: 8 MiB. It merges half as many. */
  private static final int BATCH_WORDS = 1 << 20;

  /** As {@link Pushdown#applyTo}, with a row for each block. */
  public Projection applyTo(ColumnProjection columns, long memory) {
    return new ReducedProjection(
        columns, work, memory, SCHEMA, new Packer(BUCKETS_PER_REDUCER * reducers, 1));
  }

  /** Each odd {@code multiplier} gives another division of the hashes into buckets. */
  private record Packer(int buckets, int multiplier) implements ReducedProjection.Packing {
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
      return (int)
          ((Integer.toUnsignedLong(entries.hash(entry) * multiplier) * buckets) >>> Integer.SIZE);
    }
  }

  /** Takes some of a reducer's blocks, and returns their entries in blocks of the small buckets. */
  public static List<Row> recutNext(Iterator<Row> blocks) {
    Entries entries = new Entries();
    while (blocks.hasNext() && entries.size < BATCH_WORDS) {
      entries.addBlock((byte[]) blocks.next().get(1));
    }
    List<Row> rows = new ArrayList<>();
    new Packer(SMALL_BUCKETS, 0x9e3779b9)
        .pack(entries, row -> rows.add(RowFactory.create(row.getInt(0), row.getBinary(1))));
    return rows;
  }

  /**
   * Merges the next few buckets of some rows that are sorted by bucket. Each group is given once,
   * with the columns of the groupings. Only a group whose sum overflows comes in parts.
   */
  public void mergeNext(PeekingIterator<Row> blocks, Consumer<InternalRow> groups) {
    Grouping grouping = work.groupings().get(0);
    GroupTable table = new GroupTable(grouping);
    Entries block = new Entries();
    int bucket = -1;
    while (blocks.hasNext()
        && (table.groups.size < BATCH_WORDS / 2 || blocks.element().getInt(0) == bucket)) {
      Row row = blocks.next();
      bucket = row.getInt(0);
      block.size = 0;
      block.addBlock((byte[]) row.get(1));
      table.mergeAll(block);
    }
    table.groups.forEachRow(grouping.width(), groups);
  }
}
