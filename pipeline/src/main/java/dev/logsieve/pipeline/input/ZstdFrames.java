package dev.logsieve.pipeline.input;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Decodes zstd, and insists that it ends with a whole frame. zstd-jni's own stream does not. */
final class ZstdFrames extends BlockStream {
  private static final int BUFFER_BYTES = 1 << 17;

  private final InputStream source;
  private final ZstdDecompressCtx decoder = new ZstdDecompressCtx();
  private final byte[] block = new byte[BUFFER_BYTES];
  private final ByteBuffer packed = ByteBuffer.allocateDirect(BUFFER_BYTES).flip();
  private final ByteBuffer plain = ByteBuffer.allocateDirect(BUFFER_BYTES).flip();
  private boolean betweenFrames;

  ZstdFrames(InputStream source) {
    this.source = source;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    while (!plain.hasRemaining()) {
      if (!packed.hasRemaining()) {
        packed.clear().put(block, 0, source.readNBytes(block, 0, block.length)).flip();
      }
      boolean exhausted = !packed.hasRemaining();
      if (exhausted && betweenFrames) {
        return -1;
      }
      try {
        betweenFrames = decoder.decompressDirectByteBufferStream(plain.clear(), packed);
      } catch (ZstdException damaged) {
        throw new IOException(damaged.getMessage(), damaged);
      }
      if (!plain.flip().hasRemaining() && exhausted && !betweenFrames) {
        throw new EOFException("it ends inside a frame");
      }
    }
    int count = Math.min(length, plain.remaining());
    plain.get(target, offset, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    decoder.close();
    source.close();
  }
}
