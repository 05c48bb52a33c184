package dev.logsieve.reader.files;

import java.io.IOException;
import org.apache.commons.compress.compressors.CompressorInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives all the text that a decoder has made before it fails, and the failure only at the next
 * read. The decoders of gzip and bzip2 drop that text, which in a file that is cut short holds
 * whole records.
 */
final class UpToDamage extends BlockStream {
  private final CompressorInputStream decoder;
  private @Nullable IOException damage;

  UpToDamage(CompressorInputStream decoder) {
    this.decoder = decoder;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (damage == null) {
      long before = decoder.getBytesRead();
      try {
        return decoder.read(target, offset, length);
      } catch (IOException failure) {
        damage = failure;
        if (decoder.getBytesRead() > before) {
          return (int) (decoder.getBytesRead() - before);
        }
      }
    }
    throw damage;
  }

  @Override
  public void close() throws IOException {
    decoder.close();
  }
}
