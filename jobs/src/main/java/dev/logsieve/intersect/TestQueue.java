package dev.logsieve.intersect;

import dev.logsieve.pipeline.json.TextBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Holds records back, so that the filter can test several at once.
 *
 * <p>One test waits about 100 ns for memory, a quarter of the time that a line of 1 KB takes to
 * scan. Reads that follow each other closely wait together. Whoever adds an entry must then remove
 * one if any is tested, so the queue never holds more than one batch.
 */
final class TestQueue {
  /** A longer line gains nothing by waiting, and would make the queue large. */
  static final int LONGEST_LINE = 16 << 10;

  private static final int BATCH = 32;

  private final @Nullable BloomFilter filter;
  private final Entry[] entries = new Entry[BATCH];
  private final long[] hashes = new long[BATCH];
  private final long[] words = new long[BATCH];

  // These only grow, and removed <= tested <= added.
  private long added;
  private long tested;
  private long removed;

  /** A copy of what is needed of one record. */
  static final class Entry {
    final TextBuffer key = new TextBuffer();
    final TextBuffer line = new TextBuffer();
    long number;

    /** Whether the filter refused its first probe. */
    boolean ruledOut;
  }

  /** With no filter, everything passes. */
  TestQueue(@Nullable BloomFilter filter) {
    this.filter = filter;
    Arrays.setAll(entries, slot -> new Entry());
  }

  /** The entry to be filled and then added. */
  Entry vacancy() {
    return entries[slot(added)];
  }

  void add(long hash) {
    hashes[slot(added++)] = hash;
    if (added - tested == BATCH) {
      test();
    }
  }

  /** Tests all that are waiting. */
  void test() {
    for (long index = tested; index < added && filter != null; index++) {
      words[slot(index)] = filter.word(hashes[slot(index)]);
    }
    for (; tested < added; tested++) {
      int slot = slot(tested);
      entries[slot].ruledOut = filter != null && !filter.hasBits(words[slot], hashes[slot]);
    }
  }

  boolean hasTested() {
    return removed < tested;
  }

  /** The oldest entry, which holds until the next {@link #vacancy}. */
  Entry remove() {
    return entries[slot(removed++)];
  }

  private static int slot(long index) {
    return (int) index & (BATCH - 1);
  }
}
