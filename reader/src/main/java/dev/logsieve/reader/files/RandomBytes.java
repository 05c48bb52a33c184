package dev.logsieve.reader.files;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.function.IOFunction;

/**
 * Bytes that can be read from any offset, as a zip archive must be.
 *
 * @param seek returns a stream that stands at an offset, until it is called again
 */
record RandomBytes(long size, IOFunction<Long, InputStream> seek, Closeable source)
    implements Closeable {
  /** The file's owner closes it. */
  static RandomBytes of(FileBytes file, long size) {
    return new RandomBytes(size, file::seek, () -> {});
  }

  /** Copies a stream to a private file, which on Unix loses its name at once. */
  static RandomBytes copyOf(InputStream bytes) throws IOException {
    SeekableByteChannel copy =
        Files.newByteChannel(
            Files.createTempFile("logsieve", ".zip"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    try {
      long size = bytes.transferTo(Channels.newOutputStream(copy));
      return new RandomBytes(size, offset -> Channels.newInputStream(copy.position(offset)), copy);
    } catch (IOException | RuntimeException failure) {
      copy.close();
      throw failure;
    }
  }

  /** Several such streams may be read in turns. */
  InputStream from(long start) {
    return new BlockStream() {
      private long position = start;

      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        int count = position >= size ? -1 : seek.apply(position).read(target, offset, length);
        position += Math.max(0, count);
        return count;
      }
    };
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
