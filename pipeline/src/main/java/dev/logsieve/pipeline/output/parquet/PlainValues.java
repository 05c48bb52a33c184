package dev.logsieve.pipeline.output.parquet;

import dev.logsieve.reader.spark.SparkInternals;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.spark.unsafe.types.UTF8String;

/** Values in Parquet's PLAIN encoding, end to end: little-endian numbers, or a length and bytes. */
final class PlainValues {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Always has eight spare bytes, so that any value can be read and written as a word. */
  byte[] bytes = new byte[128];

  int count;

  /** Value n runs from starts[n] to starts[n + 1]. */
  int[] starts = new int[16];

  int size() {
    return starts[count];
  }

  int length(int value) {
    return starts[value + 1] - starts[value];
  }

  /** Adds the low {@code width} bytes of a number. */
  void addNumber(long bits, int width) {
    int start = reserve(width);
    LONGS.set(bytes, start, bits);
  }

  void addText(UTF8String text) {
    int start = reserve(Integer.BYTES + text.numBytes());
    LONGS.set(bytes, start, (long) text.numBytes());
    SparkInternals.copy(text, bytes, start + Integer.BYTES);
  }

  /** Adds a number in two's complement, high byte first. */
  void addWideNumber(BigInteger number, int width) {
    byte[] digits = number.toByteArray();
    int start = reserve(width);
    Arrays.fill(bytes, start, start + width - digits.length, (byte) (number.signum() < 0 ? -1 : 0));
    System.arraycopy(digits, 0, bytes, start + width - digits.length, digits.length);
  }

  long memory() {
    return bytes.length + (long) Integer.BYTES * starts.length;
  }

  void addCopy(PlainValues source, int value) {
    int start = reserve(source.length(value));
    System.arraycopy(source.bytes, source.starts[value], bytes, start, source.length(value));
  }

  /** The first eight bytes of a value, with zeros after a shorter one. */
  long word(int value) {
    long word = (long) LONGS.get(bytes, starts[value]);
    return length(value) >= Long.BYTES ? word : word & ((1L << (8 * length(value))) - 1);
  }

  private int reserve(int length) {
    int start = size();
    if (start + length + Long.BYTES > bytes.length) {
      bytes =
          Arrays.copyOf(
              bytes, Math.max(start + length + Long.BYTES, bytes.length + bytes.length / 2));
    }
    if (++count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
    }
    starts[count] = start + length;
    return start;
  }
}
