package dev.logsieve.pipeline.output.write.parquet;

import java.util.Arrays;

/**
 * Numbers the distinct values of one column chunk, in the order in which they come. A page's new
 * values are copied only once the dictionary has proved worth keeping.
 */
final class Dictionary {
  private static final long MIXER = 0x9e3779b97f4a7c15L;

  final PlainValues values;

  /** How many values have a number. The last of them may still lie in the page. */
  int count;

  /** The bytes of all those values. */
  int size;

  /** Where each value starts, in {@link #values} or else in the page. */
  private int[] starts = new int[8];

  /**
   * Open addressing. A slot has a value's hash in its high half, and its number plus 1 in the low.
   */
  private long[] slots = new long[16];

  Dictionary(int width) {
    this.values = new PlainValues(width);
  }

  /** The number of each value of a page. The next page needs {@link #keep} first. */
  int[] idsOf(PlainValues page, int[] pageStarts) {
    // With all hashes known beforehand, the processor waits for several slots at once.
    int[] ids = new int[pageStarts.length];
    for (int value = 0; value < ids.length; value++) {
      ids[value] = hash(page, pageStarts[value]);
    }
    for (int value = 0; value < ids.length; value++) {
      ids[value] = idOf(page, pageStarts[value], ids[value]);
    }
    return ids;
  }

  /** Copies the values that were new in the page. */
  void keep(PlainValues page) {
    values.makeRoom(size);
    for (int id = values.count; id < count; id++) {
      starts[id] = values.addCopy(page, starts[id]);
    }
  }

  /** Where the kept values with these numbers start, each once. */
  int[] startsOf(int[] ids) {
    byte[] used = new byte[values.count];
    for (int id : ids) {
      used[id] = 1;
    }
    int[] found = new int[Math.min(ids.length, used.length) + 1];
    int length = 0;
    for (int id = 0; id < used.length; id++) {
      found[length] = starts[id];
      length += used[id];
    }
    return Arrays.copyOf(found, length);
  }

  /** One multiplication for each word, where XXH64 has three, and no loop over the last bytes. */
  private static int hash(PlainValues page, int start) {
    int end = start + page.length(start);
    long hash = 0;
    int position = start;
    for (; position + Long.BYTES < end; position += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ page.word(position)) * MIXER, 29);
    }
    hash = (hash ^ page.number(position, end - position)) * MIXER;
    return (int) (((hash ^ (hash >>> 32)) * MIXER) >>> 32);
  }

  private int idOf(PlainValues page, int start, int hash) {
    int slot = hash & (slots.length - 1);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      int id = (int) slots[slot] - 1;
      if ((int) (slots[slot] >> 32) == hash && isSame(id, page, start)) {
        return id;
      }
    }
    return add(page, start, hash, slot);
  }

  /** A text starts with its length, so neither value is read beyond its end. */
  private boolean isSame(int id, PlainValues page, int start) {
    PlainValues known = id < values.count ? values : page;
    int own = starts[id];
    int length = page.length(start);
    int offset = 0;
    for (; offset + Long.BYTES < length; offset += Long.BYTES) {
      if (known.word(own + offset) != page.word(start + offset)) {
        return false;
      }
    }
    return known.number(own + offset, length - offset)
        == page.number(start + offset, length - offset);
  }

  private int add(PlainValues page, int start, int hash, int slot) {
    int id = count++;
    starts[id] = start;
    size += page.length(start);
    slots[slot] = (long) hash << 32 | count;
    if (count == starts.length) {
      grow();
    }
    return id;
  }

  /** Leaves only {@link #values}. No page may follow. */
  void close() {
    starts = new int[0];
    slots = new long[0];
  }

  long memory() {
    return values.bytes.length
        + (long) Integer.BYTES * starts.length
        + (long) Long.BYTES * slots.length;
  }

  private void grow() {
    starts = Arrays.copyOf(starts, 2 * starts.length);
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
