package dev.logsieve.reader.files;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import org.apache.commons.io.IOUtils;

/**
 * What Hadoop's snappy and lz4 codecs write: blocks, each its plain length and then chunks, each
 * its packed length and its bytes. Hadoop's own reader takes most cuts for the end of the file.
 */
final class HadoopBlocks extends BlockStream {
  /** Hadoop's chunks have 256 KiB by default. A far larger length is not one. */
  private static final int LARGEST_CHUNK = 64 << 20;

  /** Hadoop ends a stream with one at most. A crash leaves pages of zeros, which read as many. */
  private static final int MOST_EMPTY_BLOCKS = 16;

  private final PushbackInputStream source;
  private final Codec codec;
  private InputStream chunk = nullInputStream();
  private int leftInBlock;
  private int emptyBlocks;

  /** Unpacks one chunk, which gives at most {@code room} bytes. */
  interface Codec {
    byte[] unpack(byte[] chunk, int room) throws IOException;
  }

  HadoopBlocks(InputStream source, Codec codec) {
    this.source = new PushbackInputStream(source);
    this.codec = codec;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    while (chunk.available() == 0) {
      if (leftInBlock > 0) {
        readChunk();
      } else {
        int next = source.read();
        if (next < 0) {
          return -1;
        }
        source.unread(next);
        leftInBlock = readLength(Integer.MAX_VALUE);
        emptyBlocks = leftInBlock == 0 ? emptyBlocks + 1 : 0;
        if (emptyBlocks > MOST_EMPTY_BLOCKS) {
          throw new IOException("it has zeros in place of blocks");
        }
      }
    }
    return chunk.read(target, offset, length);
  }

  private void readChunk() throws IOException {
    byte[] packed = IOUtils.readFully(source, readLength(LARGEST_CHUNK));
    byte[] plain = codec.unpack(packed, Math.min(leftInBlock, LARGEST_CHUNK));

    leftInBlock -= plain.length;
    chunk = new ByteArrayInputStream(plain);
  }

  private int readLength(int most) throws IOException {
    int length = new DataInputStream(source).readInt();
    if (length < 0 || length > most) {
      throw new IOException("it is in another format");
    }
    return length;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
