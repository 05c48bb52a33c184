package dev.logsieve.reader.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A movable view of UTF-8 text in someone else's array. Hot paths reuse one for every line. */
public final class Slice {
  private byte[] bytes = new byte[0];
  private int start;
  private int end;

  public static Slice of(String text) {
    return new Slice().set(text);
  }

  public Slice set(byte[] bytes, int start, int end) {
    // Storing a reference costs a write barrier, and it is nearly always the same array.
    if (this.bytes != bytes) {
      this.bytes = bytes;
    }
    this.start = start;
    this.end = end;
    return this;
  }

  public Slice set(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    return set(encoded, 0, encoded.length);
  }

  public byte[] bytes() {
    return bytes;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  public int length() {
    return end - start;
  }

  public boolean isEmpty() {
    return start == end;
  }

  /** Drops white space at both ends, with the no-break and ideographic spaces of pasted text. */
  public Slice trim() {
    return start < end && bytes[start] > ' ' && bytes[end - 1] > ' ' ? this : trimSlowly();
  }

  private Slice trimSlowly() {
    while (start < end) {
      int width = isSpace(start, 1) ? 1 : isSpace(start, 2) ? 2 : isSpace(start, 3) ? 3 : 0;
      if (width == 0) {
        break;
      }
      start += width;
    }
    while (start < end) {
      int width = isSpace(end - 1, 1) ? 1 : isSpace(end - 2, 2) ? 2 : isSpace(end - 3, 3) ? 3 : 0;
      if (width == 0) {
        break;
      }
      end -= width;
    }
    return this;
  }

  private boolean isSpace(int position, int width) {
    if (position < start || position + width > end) {
      return false;
    }
    byte first = bytes[position];
    return switch (width) {
      case 1 -> first == ' ' || first == '\t' || first == '\r' || first == '\n';
      case 2 -> first == (byte) 0xc2 && bytes[position + 1] == (byte) 0xa0;
      default ->
          first == (byte) 0xe3
              && bytes[position + 1] == (byte) 0x80
              && bytes[position + 2] == (byte) 0x80;
    };
  }

  /** Whether the text is {@code lowerCase}, which is ASCII, in any letter case. */
  public boolean equalsIgnoreCase(String lowerCase) {
    return length() == lowerCase.length() && hasAt(start, lowerCase);
  }

  /** Whether {@code lowerCase}, which is ASCII, stands at a position in any letter case. */
  public boolean hasAt(int position, String lowerCase) {
    if (position + lowerCase.length() > end) {
      return false;
    }
    for (int index = 0; index < lowerCase.length(); index++) {
      int value = bytes[position + index];
      if ((value >= 'A' && value <= 'Z' ? value | 0x20 : value) != lowerCase.charAt(index)) {
        return false;
      }
    }
    return true;
  }

  public byte[] copy() {
    return Arrays.copyOfRange(bytes, start, end);
  }

  @Override
  public String toString() {
    return new String(bytes, start, end - start, UTF_8);
  }
}
