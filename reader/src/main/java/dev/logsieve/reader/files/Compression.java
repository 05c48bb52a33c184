package dev.logsieve.reader.files;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Locale;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.commons.lang3.StringUtils;
import org.xerial.snappy.Snappy;

/**
 * How a file is packed, going by its name. Each decoder reads every member of a file that was
 * concatenated, and notices one that was cut short. Hadoop's own codecs do not.
 */
enum Compression {
  NONE,
  GZIP,
  BZIP2,
  ZSTD,
  XZ,
  LZ4,
  DEFLATE,
  SNAPPY;

  private static final int BUFFER_BYTES = 1 << 16;
  private static final int LARGEST_ZSTD_WINDOW_BITS = 31;

  static Compression of(String name) {
    return switch (StringUtils.substringAfterLast(name, '.').toLowerCase(Locale.ROOT)) {
      case "gz" -> GZIP;
      case "bz2" -> BZIP2;
      case "zst" -> ZSTD;
      case "xz" -> XZ;
      case "lz4" -> LZ4;
      case "deflate" -> DEFLATE;
      case "snappy" -> SNAPPY;
      default -> NONE;
    };
  }

  InputStream decode(InputStream stored) throws IOException {
    if (this == NONE) {
      return stored;
    }
    BufferedInputStream packed = new BufferedInputStream(stored, BUFFER_BYTES);
    packed.mark(Integer.BYTES);
    byte[] head = packed.readNBytes(Integer.BYTES);
    packed.reset();
    if (head.length == 0) {
      throw new EOFException("it is empty");
    }
    return switch (this) {
      case NONE -> packed;
      // The JDK's gzip stream takes a cut in a later member's header for the end of the file.
      case GZIP -> new Concatenation(packed, GzipCompressorInputStream::new);
      case DEFLATE -> new Concatenation(packed, ZlibMember::new);
      case BZIP2 -> new BZip2CompressorInputStream(packed, true);
      case XZ -> new XZCompressorInputStream(packed, true);
      case ZSTD ->
          new ZstdInputStreamNoFinalizer(new LastByteApart(packed))
              .setLongMax(LARGEST_ZSTD_WINDOW_BITS);
      case LZ4 ->
          FramedLZ4CompressorInputStream.matches(head, head.length)
              ? new Concatenation(packed, FramedLZ4CompressorInputStream::new)
              : new HadoopBlocks(packed, LZ4Factory.safeInstance().safeDecompressor()::decompress);
      case SNAPPY -> new HadoopBlocks(packed, Compression::unpackSnappy);
    };
  }

  /** The length is checked first, as it is the size of an array. */
  private static byte[] unpackSnappy(byte[] chunk, int room) throws IOException {
    if (Integer.compareUnsigned(Snappy.uncompressedLength(chunk), room) > 0) {
      throw new IOException("a block is longer than it says");
    }
    return Snappy.uncompress(chunk);
  }

  /** One zlib stream, after which its source stands at the next byte. */
  private static final class ZlibMember extends InflaterInputStream {
    ZlibMember(InputStream source) {
      super(source, new Inflater(), BUFFER_BYTES / 8);
    }

    @Override
    protected void fill() throws IOException {
      in.mark(buf.length);
      super.fill();
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = super.read(target, offset, length);
      if (count < 0) {
        if (!inf.finished()) {
          throw new IOException("it needs a preset dictionary");
        }
        in.reset();
        in.skipNBytes(len - inf.getRemaining());
        inf.end();
      }
      return count;
    }
  }

  /**
   * zstd-jni knows that it is inside a frame only once it has read again since the last one ended.
   * With the last byte in a read of its own, it notices every cut.
   */
  private static final class LastByteApart extends BlockStream {
    private final PushbackInputStream source;

    LastByteApart(InputStream source) {
      this.source = new PushbackInputStream(source);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = source.read(target, offset, length);
      if (count > 1) {
        source.unread(target[offset + --count]);
      }
      return count;
    }

    @Override
    public void close() throws IOException {
      source.close();
    }
  }
}
