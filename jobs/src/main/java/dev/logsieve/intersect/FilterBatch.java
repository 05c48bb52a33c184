package dev.logsieve.intersect;

import dev.logsieve.intersect.keys.Keys;
import dev.logsieve.reader.json.TextBuffer;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Holds records back, so that the filter can test several at once.
 *
 * <p>One test waits about 100 ns for memory, a quarter of the time that a line of 1 KB takes to
 * scan. Reads that follow each other closely wait together.
 */
final class FilterBatch {
  /** A longer line gains nothing by waiting, and would make the batch large. */
  static final int LONGEST_LINE = 16 << 10;

  private static final int RECORDS = 32;

  private final BloomFilter filter;
  private final Held[] held = new Held[RECORDS];
  private long[] hashes = new long[RECORDS];
  private long[] words = new long[RECORDS];
  private int heldCount;
  private int hashCount;

  /** A copy of what is needed of one record. */
  static final class Held {
    final Keys keys = new Keys();
    final TextBuffer line = new TextBuffer();
    long number;

    /** Whether the filter passed any of its join keys. */
    boolean mayMatch;

    private int hashesEnd;
  }

  FilterBatch(BloomFilter filter) {
    this.filter = filter;
    Arrays.setAll(held, slot -> new Held());
  }

  /** The place for the next record, which is filled, given its hashes, and then added. */
  Held next() {
    return held[heldCount];
  }

  void addHash(long hash) {
    if (hashCount == hashes.length) {
      hashes = Arrays.copyOf(hashes, 2 * hashCount);
      words = new long[hashes.length];
    }
    hashes[hashCount++] = hash;
  }

  /** Says whether the batch is now full. */
  boolean add() {
    held[heldCount++].hashesEnd = hashCount;
    return heldCount == RECORDS;
  }

  /** Tests every record, hands each on, and is empty again. */
  void flush(Consumer<Held> action) {
    for (int index = 0; index < hashCount; index++) {
      words[index] = filter.word(hashes[index]);
    }
    for (int slot = 0, index = 0; slot < heldCount; slot++) {
      Held record = held[slot];
      record.mayMatch = false;
      for (; index < record.hashesEnd; index++) {
        record.mayMatch |= filter.hasBits(words[index], hashes[index]);
      }
      action.accept(record);
    }
    heldCount = 0;
    hashCount = 0;
  }
}
