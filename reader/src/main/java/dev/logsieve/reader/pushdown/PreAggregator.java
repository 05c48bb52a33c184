package dev.logsieve.reader.pushdown;

import java.util.function.Consumer;

/**
 * Adds up one task's records by group, in bounded memory.
 *
 * <p>When the table is full, its groups are handed on, to be merged with their later parts after
 * the scan. If it held nearly a group for each record, looking groups up is a waste of time, and
 * for a while each record is handed on as it is.
 */
final class PreAggregator {
  /** Grouping is tried again after this many times as many records as the failed try had. */
  private static final int PAUSE = 32;

  private final GroupTable table;
  private final Entries batch = new Entries();
  private final long mostWords;
  private final long mostUngroupedWords;
  private final Consumer<Entries> out;
  private long records;
  private long recordsNotToGroup;

  /**
   * What {@code out} gets holds until the next record. Records that are not grouped go to it in
   * batches of up to {@code batchBytes}.
   */
  PreAggregator(Grouping grouping, long memory, long batchBytes, Consumer<Entries> out) {
    this.table = new GroupTable(grouping);
    // The rest is for the slots, and for the form in which the groups are handed on.
    this.mostWords = memory / 3 / Long.BYTES;
    this.mostUngroupedWords = Math.min(mostWords, batchBytes / Long.BYTES);
    this.out = out;
  }

  /** Adds the writer's current record. */
  void add(EntryWriter writer) {
    records++;
    if (recordsNotToGroup > 0) {
      writer.write(table.groups);
    } else {
      writer.write(batch);
      if (batch.size < GroupTable.BATCH_WORDS) {
        return;
      }
      mergeBatch();
    }
    if (table.groups.size >= (recordsNotToGroup > 0 ? mostUngroupedWords : mostWords)) {
      recordsNotToGroup =
          recordsNotToGroup > 0
              ? recordsNotToGroup - records
              : records < 2L * table.count() ? PAUSE * records : 0;
      flush();
    }
  }

  private void mergeBatch() {
    table.mergeAll(batch);
    batch.size = 0;
  }

  /** Hands on all that it holds. */
  void flush() {
    mergeBatch();
    out.accept(table.groups);
    table.clear();
    records = 0;
  }
}
