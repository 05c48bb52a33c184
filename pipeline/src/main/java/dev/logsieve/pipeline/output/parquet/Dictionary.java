package dev.logsieve.pipeline.output.parquet;

import dev.logsieve.pipeline.spark.Hashes;
import java.util.Arrays;

/** Numbers the distinct values of one column chunk, in the order in which they come. */
final class Dictionary {
  final PlainValues values = new PlainValues();

  /**
   * Open addressing. A slot has a value's hash in its high half, and its number plus 1 in the low.
   */
  private long[] slots = new long[16];

  int idOf(PlainValues page, int value) {
    int start = page.starts[value];
    int length = page.length(value);
    long mixed =
        length <= Long.BYTES ? Hashes.of(page.word(value)) : Hashes.of(page.bytes, start, length);
    int hash = (int) mixed;
    int slot = hash & (slots.length - 1);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      int id = (int) slots[slot] - 1;
      if ((int) (slots[slot] >> 32) == hash && isSame(id, page, value)) {
        return id;
      }
    }
    values.addCopy(page, value);
    slots[slot] = (long) hash << 32 | values.count;
    if (2 * values.count > slots.length) {
      grow();
    }
    return values.count - 1;
  }

  /** A text starts with its length, so equal first words mean equal lengths. */
  private boolean isSame(int id, PlainValues page, int value) {
    return values.word(id) == page.word(value)
        && (page.length(value) <= Long.BYTES
            || Arrays.equals(
                values.bytes,
                values.starts[id],
                values.starts[id + 1],
                page.bytes,
                page.starts[value],
                page.starts[value + 1]));
  }

  long memory() {
    return values.memory() + (long) Long.BYTES * slots.length;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >> 32) & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
      }
    }
  }
}
