package dev.logsieve.pipeline.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.function.LongConsumer;
import org.apache.spark.storage.StorageUtils;

/**
 * Reads a local file through a moving memory map. That saves the kernel's copy of every byte, which
 * can cost as much as scanning it.
 */
final class MappedFile extends InputStream {
  private static final int WINDOW_BYTES = 16 << 20;

  private final FileChannel channel;
  private final LongConsumer counter;
  private ByteBuffer window = ByteBuffer.allocate(0);
  private long windowEnd;

  /** {@code counter} is told of every read. */
  MappedFile(java.nio.file.Path file, long offset, LongConsumer counter) throws IOException {
    this.channel = FileChannel.open(file);
    this.counter = counter;
    this.windowEnd = offset;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (!window.hasRemaining()) {
      unmap();
      long size = Math.min(WINDOW_BYTES, channel.size() - windowEnd);
      if (size <= 0) {
        return -1;
      }
      window = channel.map(FileChannel.MapMode.READ_ONLY, windowEnd, size);
      windowEnd += size;
    }
    int count = Math.min(length, window.remaining());
    window.get(target, offset, count);
    counter.accept(count);
    return count;
  }

  /** Left to the collector, the maps of a large input would use up the process's allowance. */
  private void unmap() {
    ByteBuffer used = window;
    window = ByteBuffer.allocate(0);
    StorageUtils.dispose(used);
  }

  @Override
  public void close() throws IOException {
    unmap();
    channel.close();
  }
}
