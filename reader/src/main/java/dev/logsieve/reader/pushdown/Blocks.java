package dev.logsieve.reader.pushdown;

import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.Projection;
import java.io.Serializable;
import java.util.function.Consumer;
import org.apache.commons.collections4.iterators.PeekingIterator;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Carries partial aggregates through a shuffle in bulk. There may be nearly as many of them as
 * records, and Spark's own aggregate and shuffle take several times as long for a row as the whole
 * scan does.
 *
 * <p>The hash of its keys puts each in a bucket. The scan then gives Spark one row for many of
 * them: the bucket's number, and a block of entries. After the shuffle, the blocks of one bucket at
 * a time are merged in memory.
 */
public record Blocks(Pushdown work, int buckets) implements Serializable {
  public static final String BUCKET = "bucket";

  private static final StructType SCHEMA =
      new StructType().add(BUCKET, DataTypes.IntegerType).add("block", DataTypes.BinaryType);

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
          rows.accept(
              new GenericInternalRow(
                  new Object[] {bucket, sorted.toBlock(start, positions[bucket])}));
        }
      }
    }

    /** By the hash's high bits, since a table goes by the low ones. */
    private int bucket(Entries entries, int entry) {
      return (int) ((Integer.toUnsignedLong(entries.hash(entry)) * buckets) >>> Integer.SIZE);
    }
  }

  /**
   * Merges the next bucket of some rows that are sorted by bucket. Each group is given once, with
   * the columns of the groupings. Only one whose sum overflows comes in parts.
   */
  public void mergeNext(PeekingIterator<Row> blocks, Consumer<InternalRow> groups) {
    Grouping grouping = work.groupings().get(0);
    GroupTable table = new GroupTable(grouping);
    Entries block = new Entries();
    int bucket = blocks.element().getInt(0);
    while (blocks.hasNext() && blocks.element().getInt(0) == bucket) {
      table.mergeAll(block.read((byte[]) blocks.next().get(1)));
    }
    table.groups.forEachRow(grouping.width(), groups);
  }
}
