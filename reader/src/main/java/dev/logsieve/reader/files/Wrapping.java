package dev.logsieve.reader.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.tar.TarUtils;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.xerial.snappy.Snappy;

/**
 * A codec or an archive format around a file's text. Each decoder reads every member of a file that
 * was concatenated, and notices one that was cut short. Hadoop's own codecs do not.
 */
enum Wrapping {
  // A tar begins with a member's name, which may look like any other signature.
  TAR(Wrapping::isTar, "tar"),
  GZIP(GzipCompressorInputStream::matches, "gz", "tgz", "gzip"),
  BZIP2(Wrapping::isBzip2, "bz2"),
  ZSTD(ZstdUtils::matches, "zst"),
  XZ(XZCompressorInputStream::matches, "xz"),
  LZ4(FramedLZ4CompressorInputStream::matches, "lz4"),
  // Text can begin with x^, which is one of zlib's signatures.
  DEFLATE(
      (head, length) -> DeflateCompressorInputStream.matches(head, length) && head[1] != '^',
      "deflate"),
  SNAPPY(FramedSnappyCompressorInputStream::matches, "snappy"),
  ZIP(ZipArchiveInputStream::matches, "zip");

  /** How many first bytes {@link #of} needs: those of a tar header. */
  static final int HEAD_BYTES = 512;

  private static final int BUFFER_BYTES = 1 << 16;
  private static final int LARGEST_ZSTD_WINDOW_BITS = 31;
  private static final int LONGEST_SIGNATURE = 6;

  @SuppressWarnings("ImmutableEnumChecker")
  private final BiPredicate<byte[], Integer> signature;

  private final Pattern ending;

  Wrapping(BiPredicate<byte[], Integer> signature, String... endings) {
    this.signature = signature;
    this.ending = Pattern.compile("(?i)\\.(" + String.join("|", endings) + ")$");
  }

  /** The wrapping that a file's extension names. */
  static Optional<Wrapping> named(String name) {
    return Stream.of(values()).filter(each -> each.ending.matcher(name).find()).findFirst();
  }

  /**
   * A file's outermost wrapping. If its first bytes are no signature, the ending decides: for
   * Hadoop's formats, which have none, and for a damaged file, which must not pass as text.
   */
  static Optional<Wrapping> of(byte[] head, String name) {
    boolean isText =
        !ArrayUtils.contains(head, (byte) 0)
            && (head.length > LONGEST_SIGNATURE || ArrayUtils.contains(head, (byte) '\n'));
    return Stream.of(values())
        .filter(each -> each.signature.test(head, head.length))
        .findFirst()
        .or(() -> named(name).filter(each -> each == DEFLATE || !isText));
  }

  /** Text can begin with BZh, so this also asks for the mark of a first block, or of the end. */
  private static boolean isBzip2(byte[] head, int length) {
    return new String(head, 0, Math.min(length, 6), ISO_8859_1).matches("BZh\\d(1A|\u0017r)");
  }

  /** The oldest tar headers, and a volume's label, have no signature but their checksum. */
  private static boolean isTar(byte[] head, int length) {
    return TarArchiveInputStream.matches(head, length)
        || (length == HEAD_BYTES
            && new String(head, TarConstants.CHKSUM_OFFSET, TarConstants.CHKSUMLEN, ISO_8859_1)
                .matches(" *[0-7]{4,7}\0[ \0]?")
            && TarUtils.verifyCheckSum(head));
  }

  boolean isArchive() {
    return this == ZIP || this == TAR;
  }

  /** The name of what is inside a compressed file. */
  String withoutEnding(String name) {
    return ending
        .matcher(name)
        .replaceFirst(StringUtils.endsWithIgnoreCase(name, ".tgz") ? ".tar" : "");
  }

  /** For a codec. {@code head} has the first bytes, which the stream has too. */
  InputStream decode(InputStream stored, byte[] head) throws IOException {
    if (head.length == 0 && stored.read() < 0) {
      throw new EOFException("it is empty");
    }
    BufferedInputStream packed = new BufferedInputStream(stored, BUFFER_BYTES);
    boolean isFramed = signature.test(head, head.length);
    return switch (this) {
      // The JDK's gzip stream takes a cut in a later member's header for the end of the file.
      case GZIP -> new Concatenation(packed, Wrapping::gzipMember);
      case DEFLATE -> new Concatenation(packed, source -> new UpToDamage(new ZlibMember(source)));
      case BZIP2 -> new UpToDamage(new BZip2CompressorInputStream(packed, true));
      case XZ -> new XZCompressorInputStream(packed, true);
      case ZSTD ->
          new ZstdInputStreamNoFinalizer(new LastByteApart(packed))
              .setLongMax(LARGEST_ZSTD_WINDOW_BITS);
      case LZ4 ->
          isFramed
              ? new Concatenation(packed, FramedLZ4CompressorInputStream::new)
              : new HadoopBlocks(packed, LZ4Factory.safeInstance().safeDecompressor()::decompress);
      case SNAPPY ->
          isFramed
              ? new FramedSnappyCompressorInputStream(packed)
              : new HadoopBlocks(packed, Wrapping::unpackSnappy);
      case ZIP, TAR -> throw new IllegalStateException("an archive is not one stream");
    };
  }

  static InputStream gzipMember(InputStream source) throws IOException {
    return new UpToDamage(new GzipCompressorInputStream(source));
  }

  /**
   * Whether an error after the last byte can mean that bytes are missing. The source of zstd is
   * read ahead, so its decoder also reports damage then, and with the same code as a cut.
   */
  static boolean mayBeCut(IOException damage) {
    return !(damage instanceof ZstdIOException) || "Truncated source".equals(damage.getMessage());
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
