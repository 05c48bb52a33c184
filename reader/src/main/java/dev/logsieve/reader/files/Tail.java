package dev.logsieve.reader.files;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * A stream that keeps the last of its bytes, so that it can give the {@link Fingerprint} of a
 * length that it has just passed.
 */
public final class Tail extends BlockStream {
  public static final int BYTES = 1 << 20;
  static final int END_BYTES = 64;

  /** The most bytes of line ends and closing brackets that are left off the end of a content. */
  public static final int MOST_TRIMMED = 4096;

  /** How far it may have read beyond a length whose fingerprint is wanted. */
  public static final int SLACK = 64 << 10;

  private static final int KEPT = BYTES + SLACK;

  private final InputStream source;
  private byte[] kept = new byte[0];
  private int filled;
  private long offset;

  /** The source stands at this offset of its file. */
  public Tail(InputStream source, long offset) {
    this.source = source;
    this.offset = offset;
  }

  /** The offset after the last byte that was read. */
  public long offset() {
    return offset;
  }

  @Override
  public int read(byte[] target, int start, int length) throws IOException {
    int count = source.read(target, start, length);
    if (count > 0) {
      if (filled > 2 * KEPT) {
        System.arraycopy(kept, filled - KEPT, kept, 0, KEPT);
        filled = KEPT;
      }
      if (filled + count > kept.length) {
        kept = Arrays.copyOf(kept, Math.max(filled + count, 2 * kept.length));
      }
      System.arraycopy(target, start, kept, filled, count);
      filled += count;
      offset += count;
    }
    return count;
  }

  /** Whether it has read up to this length, and still has the bytes before it. */
  public boolean has(long length) {
    return length <= offset && Math.max(0, length - BYTES - MOST_TRIMMED) >= offset - filled;
  }

  /**
   * The length less any line end just before it. A file is the same with or without its last one.
   */
  public long withoutLineEnd(long length) {
    long trimmed = length > 0 && kept[index(length - 1)] == '\n' ? length - 1 : length;
    return trimmed > 0 && kept[index(trimmed - 1)] == '\r' ? trimmed - 1 : trimmed;
  }

  /** The length less the closing brackets and spaces before it, but no less than {@code least}. */
  public long withoutBrackets(long length, long least) {
    long trimmed = withoutLineEnd(length);
    while (trimmed > Math.max(least, length - MOST_TRIMMED)
        && "]} \t\r\n".indexOf(kept[index(trimmed - 1)]) >= 0) {
      trimmed--;
    }
    return trimmed;
  }

  /**
   * Of the bytes up to a limit or to the end, less any line end, and less any closing brackets
   * after {@code bracketsFrom}.
   */
  public Fingerprint fingerprint(long limit, long bracketsFrom) {
    return fingerprint(withoutBrackets(Math.min(limit, offset), bracketsFrom));
  }

  /** As {@link Fingerprint#end}. */
  public long endHash(long length) {
    return hash(length, END_BYTES);
  }

  public Fingerprint fingerprint(long length) {
    return length == 0
        ? Fingerprint.EMPTY
        : new Fingerprint(length, endHash(length), hash(length, BYTES));
  }

  private long hash(long length, int most) {
    int count = (int) Math.min(length, most);
    return Fingerprint.hash(kept, index(length - count), count);
  }

  private int index(long place) {
    return (int) (filled - (offset - place));
  }
}
