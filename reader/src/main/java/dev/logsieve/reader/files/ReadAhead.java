package dev.logsieve.reader.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Reads a stream's next block on another thread, so that one core unpacks a large file while
 * another parses it. The libraries' streams of this kind take an EOFException for the end of the
 * data, which would hide that a file is cut short.
 */
final class ReadAhead extends BlockStream {
  private static final int BLOCK_BYTES = 1 << 20;

  private final InputStream source;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          new BasicThreadFactory.Builder().daemon(true).namingPattern("logsieve-unpack").build());
  private ByteBuffer current = ByteBuffer.allocate(BLOCK_BYTES).limit(0);
  private CompletableFuture<ByteBuffer> next;

  ReadAhead(InputStream source) {
    this.source = source;
    this.next = fill(ByteBuffer.allocate(BLOCK_BYTES));
  }

  private CompletableFuture<ByteBuffer> fill(ByteBuffer block) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return block
                .clear()
                .limit(source.readNBytes(block.array(), block.arrayOffset(), BLOCK_BYTES));
          } catch (IOException failure) {
            throw new CompletionException(failure);
          }
        },
        thread);
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (!current.hasRemaining()) {
      ByteBuffer filled;
      try {
        filled = next.join();
      } catch (CompletionException failure) {
        return ExceptionUtils.rethrow(failure.getCause());
      }
      if (!filled.hasRemaining()) {
        return -1;
      }
      next = fill(current);
      current = filled;
    }
    int count = Math.min(length, current.remaining());
    current.get(target, offset, count);
    return count;
  }

  /** Waits for the other thread, since a decoder must not be closed while it works. */
  @Override
  public void close() throws IOException {
    thread.shutdown();
    next.exceptionally(unread -> current).join();
    source.close();
  }
}
