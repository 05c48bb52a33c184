package dev.logsieve.pipeline.output.write.parquet;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;

/**
 * Small numbers in Parquet's hybrid of runs and bit packing. Unlike the library's encoder it takes
 * a run at once, so a thousand absent values cost what one does.
 */
final class RunLengths {
  /** Bits are packed in groups of this many numbers, and a shorter run is not worth a header. */
  private static final int GROUP = 8;

  /** As many packed numbers as a header of one byte can count. */
  private static final int MOST_PACKED = 63 * GROUP;

  /** More than a header and its run, or its packed numbers, can take. */
  private static final int ROOM = (MOST_PACKED + GROUP) * Integer.BYTES;

  private final int width;
  private byte[] bytes = new byte[2 * ROOM];
  private int size;

  private final int[] unpacked = new int[MOST_PACKED];
  private int waiting;

  private int value;
  private int run;

  RunLengths(int greatest) {
    this.width = BytesUtils.getWidthFromMaxInt(greatest);
  }

  int width() {
    return width;
  }

  void add(int number, int count) {
    if (number != value) {
      endRun();
      value = number;
    }
    run += count;
  }

  /** Looks for runs a group at a time, as a branch for each number would be guessed wrong. */
  void addAll(int[] numbers) {
    int index = 0;
    for (; index + GROUP <= numbers.length; index += GROUP) {
      int difference = 0;
      for (int next = 1; next < GROUP; next++) {
        difference |= numbers[index + next] ^ numbers[index];
      }
      if (difference == 0) {
        add(numbers[index], GROUP);
      } else {
        endRun();
        for (int next = 0; next < GROUP; next++) {
          hold(numbers[index + next]);
        }
      }
    }
    for (; index < numbers.length; index++) {
      add(numbers[index], 1);
    }
  }

  private void endRun() {
    int toFillGroup = -waiting & (GROUP - 1);
    int held = run < toFillGroup + GROUP ? run : toFillGroup;
    for (int index = 0; index < held; index++) {
      hold(value);
    }
    if (held < run) {
      pack();
      header((run - held) << 1);
      for (int shift = 0; shift < width; shift += Byte.SIZE) {
        bytes[size++] = (byte) (value >>> shift);
      }
    }
    run = 0;
  }

  private void hold(int number) {
    unpacked[waiting++] = number;
    if (waiting == MOST_PACKED) {
      pack();
    }
  }

  /** Writes the numbers that wait, which fill whole groups. */
  private void pack() {
    if (waiting == 0) {
      return;
    }
    header(((waiting / GROUP) << 1) | 1);
    int position = size;
    long bits = 0;
    int bitCount = 0;
    for (int index = 0; index < waiting; index++) {
      bits |= (long) unpacked[index] << bitCount;
      bitCount += width;
      PlainValues.setWord(bytes, position, bits);
      position += bitCount >>> 3;
      bits >>>= bitCount & -Byte.SIZE;
      bitCount &= Byte.SIZE - 1;
    }
    size = position;
    waiting = 0;
  }

  private void header(int number) {
    if (size + ROOM > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * bytes.length);
    }
    int rest = number;
    for (; rest >= 0x80; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
  }

  /** The encoded numbers. Nothing may be added afterwards. */
  BytesInput finish() {
    endRun();
    while (waiting % GROUP != 0) {
      hold(0);
    }
    pack();
    return BytesInput.from(bytes, 0, size);
  }
}
