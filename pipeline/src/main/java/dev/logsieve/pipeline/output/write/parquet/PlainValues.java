package dev.logsieve.pipeline.output.write.parquet;

import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.spark.SparkInternals;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.spark.unsafe.types.UTF8String;

/** Values in Parquet's PLAIN encoding, end to end: little-endian numbers, or a length and bytes. */
final class PlainValues {
  /** The width of values that each start with their length. */
  static final int TEXT = 0;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** The bytes of each value, or {@link #TEXT}. */
  final int width;

  /** Always has eight spare bytes, so that any value can be read and written as a word. */
  byte[] bytes = new byte[128];

  int size;
  int count;

  PlainValues(int width) {
    this.width = width;
  }

  static void setWord(byte[] bytes, int position, long word) {
    LONGS.set(bytes, position, word);
  }

  long word(int position) {
    return (long) LONGS.get(bytes, position);
  }

  /** The bytes of the value at {@code start}, with those of its length if it has one. */
  int length(int start) {
    return width == TEXT ? Integer.BYTES + (int) word(start) : width;
  }

  /** Up to eight bytes, as a number with a sign. */
  long number(int start, int length) {
    int unused = Long.SIZE - Byte.SIZE * length;
    return word(start) << unused >> unused;
  }

  /** Where each value starts. */
  int[] starts() {
    int[] starts = new int[count];
    for (int value = 0, start = 0; value < starts.length; value++) {
      starts[value] = start;
      start += length(start);
    }
    return starts;
  }

  void addNumber(long bits) {
    int start = reserve(width);
    setWord(bytes, start, bits);
  }

  /** Returns the text's length. */
  int addText(UTF8String text) {
    int start = reserveText(text.numBytes());
    SparkInternals.copy(text, bytes, start);
    return text.numBytes();
  }

  int addText(Slice text) {
    int start = reserveText(text.length());
    System.arraycopy(text.bytes(), text.start(), bytes, start, text.length());
    return text.length();
  }

  /** Writes a text's length, and returns where its bytes go. */
  private int reserveText(int length) {
    int start = reserve(Integer.BYTES + length);
    setWord(bytes, start, length);
    return start + Integer.BYTES;
  }

  /** Adds a number in two's complement, high byte first. */
  void addWideNumber(BigInteger number) {
    byte[] digits = number.toByteArray();
    int start = reserve(width);
    Arrays.fill(bytes, start, start + width - digits.length, (byte) (number.signum() < 0 ? -1 : 0));
    System.arraycopy(digits, 0, bytes, start + width - digits.length, digits.length);
  }

  /** Returns where the copy starts. */
  int addCopy(PlainValues source, int from) {
    int start = reserve(source.length(from));
    System.arraycopy(source.bytes, from, bytes, start, size - start);
    return start;
  }

  void clear() {
    size = 0;
    count = 0;
  }

  private int reserve(int length) {
    int start = size;
    size += length;
    count++;
    makeRoom(size);
    return start;
  }

  /** For values of this many bytes in all. */
  void makeRoom(int total) {
    if (total + Long.BYTES > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(total + Long.BYTES, bytes.length + bytes.length / 2));
    }
  }
}
