package dev.logsieve.reader.files;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.CompressorInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The text of a compressed member. If its decoder fails, this gives the text up to a margin before
 * that place, and then the failure.
 *
 * <p>An incremental load takes the records before a cut, and knows the file again by their text. So
 * that text must not depend on the sizes of the caller's reads, as it does with the decoders
 * themselves. The margin is for damage near a file's end, which looks like a cut and makes wrong
 * text first.
 */
final class UpToDamage extends BlockStream {
  private static final int MARGIN = 4 << 10;
  private static final int BLOCK = 32 << 10;

  private final InputStream decoder;
  private final byte[] text = new byte[MARGIN + BLOCK];
  private int start;
  private int end;
  private boolean isWhole;
  private @Nullable IOException damage;

  UpToDamage(InputStream decoder) {
    this.decoder = decoder;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    while (!isWhole && end - start <= MARGIN) {
      if (damage != null) {
        throw damage;
      }
      decodeBlock();
    }
    if (start == end) {
      return -1;
    }
    int count = Math.min(length, end - start - (isWhole ? 0 : MARGIN));
    System.arraycopy(text, start, target, offset, count);
    start += count;
    return count;
  }

  private void decodeBlock() {
    System.arraycopy(text, start, text, 0, end - start);
    end -= start;
    start = 0;
    long before = decoded();
    try {
      int count = decoder.read(text, end, BLOCK);
      isWhole = count < 0;
      end += Math.max(0, count);
    } catch (IOException failure) {
      damage = failure;
      end += (int) (decoded() - before);
    }
  }

  /** The decoders of Commons Compress may fail after they have filled a part of the array. */
  private long decoded() {
    return decoder instanceof CompressorInputStream counting ? counting.getBytesRead() : 0;
  }

  @Override
  public void close() throws IOException {
    decoder.close();
  }
}
