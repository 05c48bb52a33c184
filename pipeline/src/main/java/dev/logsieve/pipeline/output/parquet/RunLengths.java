package dev.logsieve.pipeline.output.parquet;

import java.io.ByteArrayOutputStream;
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

  private final int width;
  private final ByteArrayOutputStream encoded = new ByteArrayOutputStream();
  private byte[] packed = new byte[64];
  private int packedBytes;
  private int packedCount;
  private long bits;
  private int bitCount;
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

  private void endRun() {
    int toFillGroup = -packedCount & (GROUP - 1);
    if (run < toFillGroup + GROUP) {
      pack(value, run);
    } else {
      pack(value, toFillGroup);
      endPacking();
      header((run - toFillGroup) << 1);
      for (int shift = 0; shift < width; shift += Byte.SIZE) {
        encoded.write(value >>> shift);
      }
    }
    run = 0;
  }

  private void pack(int number, int count) {
    if (packedBytes + (count + 1) * Integer.BYTES > packed.length) {
      packed = Arrays.copyOf(packed, 2 * packed.length + count * Integer.BYTES);
    }
    for (int index = 0; index < count; index++) {
      bits |= (long) number << bitCount;
      for (bitCount += width; bitCount >= Byte.SIZE; bitCount -= Byte.SIZE) {
        packed[packedBytes++] = (byte) bits;
        bits >>>= Byte.SIZE;
      }
    }
    packedCount += count;
  }

  private void endPacking() {
    if (packedCount > 0) {
      header(((packedCount / GROUP) << 1) | 1);
      encoded.write(packed, 0, packedBytes);
    }
    packedCount = 0;
    packedBytes = 0;
  }

  private void header(int number) {
    int rest = number;
    for (; rest >= 0x80; rest >>>= 7) {
      encoded.write(rest | 0x80);
    }
    encoded.write(rest);
  }

  int size() {
    return encoded.size() + packedBytes;
  }

  /** All that was added. It is then empty again. */
  BytesInput take() {
    endRun();
    pack(0, -packedCount & (GROUP - 1));
    endPacking();
    BytesInput bytes = BytesInput.from(encoded.toByteArray());
    encoded.reset();
    return bytes;
  }
}
