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
    return length <= offset && Math.max(0, length - BYTES - 2) >= offset - filled;
  }

  /**
   * The length less any line end just before it. A file is the same with or without its last one.
   */
  public long withoutLineEnd(long length) {
    long trimmed = length > 0 && kept[index(length - 1)] == '\n' ? length - 1 : length;
    return trimmed > 0 && kept[index(trimmed - 1)] == '\r' ? trimmed - 1 : trimmed;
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
