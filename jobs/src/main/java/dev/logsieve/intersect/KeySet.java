package dev.logsieve.intersect;

import dev.logsieve.pipeline.spark.Hashes;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * All the join keys of a small list. They lie in one array, each after its length, since an object
 * for each would take several times as long to broadcast. A class, as Kryo takes no record.
 */
final class KeySet implements Serializable {
  private static final long serialVersionUID = 1;

  private final byte[] keys;

  /** Open addressing. A slot has the position at which a key's bytes start, or 0 if it is free. */
  private final int[] slots;

  /** {@code parts} are from {@link #pack}, and have {@code count} keys, which may repeat. */
  KeySet(List<byte[]> parts, int count) {
    ByteBuffer all = ByteBuffer.allocate(parts.stream().mapToInt(part -> part.length).sum());
    parts.forEach(all::put);
    keys = all.array();
    slots = new int[4 * Integer.highestOneBit(count + 1)];
    Slice key = new Slice();
    starts().forEach(start -> slots[slotOf(key.set(keys, start, start + length(start)))] = start);
  }

  static byte[] pack(Iterator<UTF8String> keys) {
    TextBuffer packed = new TextBuffer();
    ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
    keys.forEachRemaining(
        key -> {
          packed.append(length.putInt(0, key.numBytes()).array(), 0, Integer.BYTES);
          packed.append(key.getBytes(), 0, key.numBytes());
        });
    return packed.view(new Slice()).copy();
  }

  boolean contains(Slice key) {
    return slots[slotOf(key)] != 0;
  }

  /** As {@link BloomFilter#hash}. */
  LongStream hashes() {
    return starts().mapToLong(start -> Hashes.of(keys, start, length(start)));
  }

  private IntStream starts() {
    return IntStream.iterate(
        Integer.BYTES,
        start -> start <= keys.length,
        start -> start + length(start) + Integer.BYTES);
  }

  private int length(int start) {
    return ByteBuffer.wrap(keys).getInt(start - Integer.BYTES);
  }

  /** The slot that has the key, or else the free one where it belongs. */
  private int slotOf(Slice key) {
    int slot = (int) BloomFilter.hash(key) & (slots.length - 1);
    while (slots[slot] != 0 && !isAt(slots[slot], key)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private boolean isAt(int start, Slice key) {
    return Arrays.equals(keys, start, start + length(start), key.bytes(), key.start(), key.end());
  }
}
