package dev.logsieve.reader.pushdown;

import java.util.Iterator;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.collections4.iterators.PeekingIterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Merges one task's {@link Blocks}, which are sorted by bucket, a few buckets at a time. All
 * batches share one table, so the text of a group holds only until the next batch.
 */
public final class BlockMerger {
  /** Buckets are merged together until their groups have this many words: 1 MiB. */
  private static final int BATCH_WORDS = 1 << 17;

  private final PeekingIterator<InternalRow> blocks;
  private final int width;
  private final GroupTable table;
  private final Entries block = new Entries();

  /**
   * With {@code isFinal}, the groups are read by {@link #finishNext}, and else by {@link
   * #mergeNext}.
   */
  public BlockMerger(Grouping grouping, Iterator<InternalRow> sortedBlocks, boolean isFinal) {
    this.blocks = new PeekingIterator<>(sortedBlocks);
    this.width = grouping.width();
    this.table = new GroupTable(grouping, isFinal);
  }

  /**
   * Gives each group of the next batch once, with the columns of the grouping. Only a group whose
   * sum overflows comes in parts.
   */
  public void mergeNext(Consumer<InternalRow> groups) {
    mergeBatch();
    table.groups.forEachRow(width, groups);
  }

  /**
   * As {@link #mergeNext}, but no group comes in parts. A sum that a long cannot hold is a
   * BigInteger.
   */
  public Iterator<@Nullable Object[]> finishNext() {
    mergeBatch();
    Entries groups = table.groups;
    return IntStream.iterate(0, group -> group < groups.size, group -> group + groups.length(group))
        .mapToObj(table::finalValues)
        .iterator();
  }

  private void mergeBatch() {
    table.clear();
    int bucket = -1;
    while (blocks.hasNext()
        && (table.groups.size < BATCH_WORDS || blocks.element().getInt(0) == bucket)) {
      InternalRow row = blocks.next();
      bucket = row.getInt(0);
      block.size = 0;
      block.addBlock(row.getBinary(1));
      table.mergeAll(block);
    }
  }
}
