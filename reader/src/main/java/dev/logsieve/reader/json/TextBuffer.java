package dev.logsieve.reader.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;

/** A reused buffer in which text is put together. It grows to the longest text of a split. */
public final class TextBuffer {
  private byte[] bytes = new byte[128];
  private int length;

  public void clear() {
    length = 0;
  }

  public int length() {
    return length;
  }

  public void append(int value) {
    reserve(1);
    bytes[length++] = (byte) value;
  }

  public void append(byte[] source, int start, int end) {
    reserve(end - start);
    System.arraycopy(source, start, bytes, length, end - start);
    length += end - start;
  }

  public void append(Slice text) {
    append(text.bytes(), text.start(), text.end());
  }

  public void appendAscii(String text) {
    reserve(text.length());
    for (int index = 0; index < text.length(); index++) {
      bytes[length++] = (byte) text.charAt(index);
    }
  }

  public void appendLowerCase(byte[] source, int start, int end) {
    reserve(end - start);
    for (int position = start; position < end; position++) {
      byte next = source[position];
      if (next < 0) {
        append(
            Slice.of(new String(source, position, end - position, UTF_8).toLowerCase(Locale.ROOT)));
        return;
      }
      bytes[length++] = next >= 'A' && next <= 'Z' ? (byte) (next | 0x20) : next;
    }
  }

  /** Keeps so many bytes of the array as the text. */
  public void setLength(int kept) {
    length = kept;
  }

  /** Appends text as a JSON string. */
  public void appendQuoted(byte[] source, int start, int end) {
    append('"');
    int plain = start;
    for (int position = start; position < end; position++) {
      byte next = source[position];
      if (next == '"' || next == '\\' || (next >= 0 && next < ' ')) {
        append(source, plain, position);
        append(
            Slice.of(next < ' ' ? "\\u00" + HexFormat.of().toHexDigits(next) : "\\" + (char) next));
        plain = position + 1;
      }
    }
    append(source, plain, end);
    append('"');
  }

  /**
   * The array that holds the text, with room for so many more bytes. After writing there, call
   * {@link #setLength}.
   */
  byte[] withRoom(int more) {
    reserve(more);
    return bytes;
  }

  /**
   * The array that holds the text, with a line feed and padding after the text as {@link
   * LineScanner} needs.
   */
  public byte[] terminated() {
    reserve(1 + Bytes.PADDING);
    bytes[length] = '\n';
    return bytes;
  }

  /** Points {@code target} at the text, which holds until the buffer next changes. */
  public Slice view(Slice target) {
    return target.set(bytes, 0, length);
  }

  private void reserve(int more) {
    if (length + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(length + more, bytes.length + bytes.length / 2));
    }
  }
}
