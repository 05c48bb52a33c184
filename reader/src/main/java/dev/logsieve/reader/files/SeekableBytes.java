package dev.logsieve.reader.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/**
 * A file's bytes as a channel that can only be read. It keeps one block, since the zip library
 * reads a few bytes at a time, and goes backwards too.
 */
final class SeekableBytes implements SeekableByteChannel {
  private static final int BLOCK_BYTES = 1 << 16;

  private final FileBytes file;
  private final long size;
  private final byte[] block = new byte[BLOCK_BYTES];
  private long blockStart = -1;
  private int blockLength;
  private long position;

  SeekableBytes(FileBytes file, long size) {
    this.file = file;
    this.size = size;
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    if (position >= size) {
      return -1;
    }
    int offset = (int) (position % BLOCK_BYTES);
    if (position - offset != blockStart) {
      blockStart = position - offset;
      file.seek(blockStart);
      blockLength = file.readNBytes(block, 0, (int) Math.min(BLOCK_BYTES, size - blockStart));
    }
    int count = Math.min(target.remaining(), blockLength - offset);
    target.put(block, offset, count);
    position += count;
    return count;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public SeekableByteChannel position(long offset) {
    position = offset;
    return this;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public int write(ByteBuffer source) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long length) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  /** The file's owner closes it. */
  @Override
  public void close() {}
}
