package dev.logsieve.reader.json;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Searches and checks on slices of a byte array, eight bytes at a time. */
public final class Bytes {
  /** How many readable bytes must follow the last line of a buffer that is scanned. */
  public static final int PADDING = 48;

  static final long ONES = 0x0101010101010101L;
  static final long HIGH_BITS = 0x8080808080808080L;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Bytes() {}

  static long word(byte[] bytes, int position) {
    return (long) WORDS.get(bytes, position);
  }

  static void setWord(byte[] bytes, int position, long word) {
    WORDS.set(bytes, position, word);
  }

  /** How many digits a word starts with. */
  static int leadingDigits(long word) {
    long values = word ^ (ONES * '0');
    return Long.numberOfTrailingZeros(((values + ONES * 0x76) | values) & HIGH_BITS) >>> 3;
  }

  /** The position of the first {@code wanted} in the slice, or {@code end}. */
  public static int find(byte[] bytes, int start, int end, char wanted) {
    long pattern = ONES * wanted;
    int position = start;
    for (; position + 8 <= end; position += 8) {
      long word = word(bytes, position) ^ pattern;
      long found = (word - ONES) & ~word & HIGH_BITS;
      if (found != 0) {
        return position + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (position < end && bytes[position] != wanted) {
      position++;
    }
    return position;
  }

  /** Whether the slice is ASCII with no backslash. Eight readable bytes must follow it. */
  static boolean isPlain(byte[] bytes, int start, int end) {
    for (int position = start; ; position += 8) {
      long word = word(bytes, position);
      long found = (((word ^ (ONES * '\\')) - ONES) | word) & HIGH_BITS;
      if (found != 0) {
        return position + (Long.numberOfTrailingZeros(found) >>> 3) >= end;
      }
      if (position + 8 >= end) {
        return true;
      }
    }
  }

  /** Whether the slice is well-formed UTF-8: no overlong form, surrogate or cut sequence. */
  public static boolean isUtf8(byte[] bytes, int start, int end) {
    int position = start;
    while (position < end) {
      if (bytes[position] >= 0) {
        position = nextNonAscii(bytes, position, end);
      } else {
        int length = sequenceLength(bytes, position, end);
        if (length == 0) {
          return false;
        }
        position += length;
      }
    }
    return true;
  }

  /** The position of the first byte that is not ASCII, or one from {@code end} on. */
  private static int nextNonAscii(byte[] bytes, int start, int end) {
    for (int position = start; position < end; position += 8) {
      long found = head(bytes, position, Long.BYTES) & HIGH_BITS;
      if (found != 0) {
        return position + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    return end;
  }

  private static int sequenceLength(byte[] bytes, int position, int end) {
    int first = bytes[position] & 0xff;
    int length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    if (first < 0xc2 || first > 0xf4 || position + length > end) {
      return 0;
    }
    int second = bytes[position + 1] & 0xff;
    int lowest = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
    int highest = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
    boolean valid =
        second >= lowest
            && second <= highest
            && (length < 3 || (bytes[position + 2] & 0xc0) == 0x80)
            && (length < 4 || (bytes[position + 3] & 0xc0) == 0x80);
    return valid ? length : 0;
  }

  /** Up to eight bytes as a little-endian word, with zeros for the rest. It needs no padding. */
  public static long head(byte[] bytes, int position, int length) {
    if (position + Long.BYTES > bytes.length) {
      return word(Arrays.copyOfRange(bytes, position, position + Long.BYTES), 0) & lowBytes(length);
    }
    return word(bytes, position) & lowBytes(length);
  }

  /** A mask of one to eight bytes, or of all eight for a greater number. */
  private static long lowBytes(int count) {
    return -1L >>> (Long.SIZE - Byte.SIZE * Math.min(count, Long.BYTES));
  }

  /** Whether text can stand between JSON's quotes as it is. */
  public static boolean isPlainString(Slice text) {
    return isUtf8Without(text, '\\');
  }

  /** Whether text can be a cell of a csv file as it is. */
  public static boolean isPlainCell(Slice text) {
    return isUtf8Without(text, ',');
  }

  /** Whether text is UTF-8 with no quote, no control character, and not this other one. */
  private static boolean isUtf8Without(Slice text, char other) {
    long special = 0;
    long all = 0;
    int position = text.start();
    for (; position + Long.BYTES < text.end(); position += Long.BYTES) {
      long word = word(text.bytes(), position);
      special |= JsonSyntax.endsOfPlainText(word, other) & ~word;
      all |= word;
    }
    if (position < text.end()) {
      long word = head(text.bytes(), position, text.end() - position);
      special |= JsonSyntax.endsOfPlainText(word, other) & ~word & lowBytes(text.end() - position);
      all |= word;
    }
    return (special & HIGH_BITS) == 0
        && ((all & HIGH_BITS) == 0 || isUtf8(text.bytes(), text.start(), text.end()));
  }
}
