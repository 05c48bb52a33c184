package dev.logsieve.reader.files;

import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/**
 * Reads a local file through a moving memory map. That saves the kernel's copy of every byte, which
 * is a fifth of the time of a whole intersect.
 *
 * <p>A mapped page faults if the file is truncated under it, as logrotate does. Three things make
 * that an ordinary end of the file.
 *
 * <ul>
 *   <li>The bytes are copied a word at a time. The JVM survives a fault in such a loop, while one
 *       in its bulk copy ends the process on Arm.
 *   <li>Java 17 reports the fault only at the thread's next call into the JVM, so one is made at
 *       once, where the error can be caught.
 *   <li>Nothing is handed on unless the file is still long enough after the copy. That holds
 *       whatever the JVM reports, and also for the zeros of a page that was cut in two.
 * </ul>
 */
final class MappedFile extends BlockStream {
  private static final int WINDOW_BYTES = 16 << 20;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final FileChannel channel;
  private ByteBuffer window = ByteBuffer.allocate(0);
  private long windowStart;
  private int position;

  /** No compiler makes an array of arrays inline, unless it knows their lengths. */
  private volatile byte[][][] callIntoTheJvm = new byte[1][1][1];

  MappedFile(FileChannel channel, long offset) {
    this.channel = channel;
    this.windowStart = offset;
  }

  /** The lock keeps another thread from unmapping the window in the middle of a copy. */
  @Override
  public synchronized int read(byte[] target, int offset, int length) throws IOException {
    if (position == window.limit() && !moveWindow()) {
      return -1;
    }
    int count = Math.min(length, window.limit() - position);
    boolean faulted = false;
    try {
      copy(window, position, target, offset, count);
      int one = callIntoTheJvm.length;
      callIntoTheJvm = new byte[one][one][one];
    } catch (InternalError fault) {
      faulted = true;
    }
    if (channel.size() < windowStart + position + count) {
      return -1;
    }
    if (faulted) {
      throw new IOException("its storage failed, or it was rewritten");
    }
    position += count;
    return count;
  }

  private static void copy(ByteBuffer source, int start, byte[] target, int offset, int count) {
    int words = count & -Long.BYTES;
    for (int index = 0; index < words; index += Long.BYTES) {
      WORDS.set(target, offset + index, source.getLong(start + index));
    }
    for (int index = words; index < count; index++) {
      target[offset + index] = source.get(start + index);
    }
  }

  private boolean moveWindow() throws IOException {
    unmap();
    long size = Math.min(WINDOW_BYTES, channel.size() - windowStart);
    try {
      if (size > 0) {
        window =
            channel
                .map(FileChannel.MapMode.READ_ONLY, windowStart, size)
                .order(ByteOrder.nativeOrder());
      }
    } catch (IOException failure) {
      if (channel.size() >= windowStart + size) {
        throw failure;
      }
    }
    return window.limit() > 0;
  }

  private void unmap() {
    ByteBuffer used = window;
    window = ByteBuffer.allocate(0);
    windowStart += position;
    position = 0;
    SparkInternals.unmap(used);
  }

  @Override
  public synchronized void close() throws IOException {
    unmap();
    channel.close();
  }
}
