package dev.logsieve.reader.files;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.commons.io.EndianUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A gzip file in memory, whose members libdeflate inflates, each in one call. That is twice as fast
 * as a stream.
 *
 * <p>libdeflate reads a member only if it is whole, has the right checksum and fits the buffer.
 * From any other member on, the streaming decoder reads the same bytes. So every error is that
 * decoder's, and so is every row of a damaged member.
 */
final class WholeGzip extends BufferedInputStream {
  static final int LARGEST_FILE = 64 << 20;
  private static final int LARGEST_TEXT = 256 << 20;

  /** The trailer has the size of the last member only, and the others may be longer. */
  private static final int SMALLEST_BUFFER = 2 << 20;

  private static final LentArrays ARRAYS = new LentArrays(Runtime.getRuntime().maxMemory() / 6);

  /** The reader's own jar does not bring the library, and the library does not run everywhere. */
  static final boolean HAS_LIBRARY = loadLibrary();

  private final byte[] file;
  private byte @Nullable [] text;
  private boolean isClosed;

  private WholeGzip(InputStream stored, byte[] file) {
    super(stored, 1);
    this.file = file;
    this.buf = file;
  }

  private static boolean loadLibrary() {
    try {
      Libdeflate.load();
      return true;
    } catch (LinkageError missing) {
      LoggerFactory.getLogger(WholeGzip.class)
          .info("Reading gzip without libdeflate: {}", missing.toString());
      return false;
    }
  }

  /**
   * The text of a file of this length. It is empty, and nothing is read, if the file must be
   * streamed.
   */
  static Optional<InputStream> decode(InputStream stored, long length) throws IOException {
    byte[] file =
        length > Integer.BYTES && length <= LARGEST_FILE && HAS_LIBRARY
            ? ARRAYS.borrow(Math.max((int) length, SMALLEST_BUFFER))
            : null;
    if (file == null) {
      return Optional.empty();
    }
    WholeGzip source = new WholeGzip(stored, file);
    try {
      source.load((int) length);
      return Optional.of(new Concatenation(source, same -> source.nextMember()));
    } catch (IOException | RuntimeException failure) {
      source.giveBackArrays();
      throw failure;
    }
  }

  /** Never asks for a byte beyond the file, as the caller would then take damage for a cut. */
  private void load(int length) throws IOException {
    count = in.readNBytes(file, 0, length);
    long hint = EndianUtils.readSwappedUnsignedInteger(file, length - Integer.BYTES);
    text = hint <= LARGEST_TEXT ? ARRAYS.borrow((int) Math.max(hint, SMALLEST_BUFFER)) : null;
  }

  private InputStream nextMember() throws IOException {
    Optional<Libdeflate.Member> member =
        text == null ? Optional.empty() : Libdeflate.inflate(buf, pos, count - pos, text);
    if (member.isEmpty()) {
      giveBackText();
      return Wrapping.gzipMember(this);
    }
    pos += member.get().compressed();
    return new ByteArrayInputStream(text, 0, member.get().inflated());
  }

  private void giveBackText() {
    if (text != null) {
      ARRAYS.giveBack(text);
      text = null;
    }
  }

  private void giveBackArrays() {
    if (!isClosed) {
      isClosed = true;
      giveBackText();
      ARRAYS.giveBack(file);
    }
  }

  @Override
  public void close() throws IOException {
    giveBackArrays();
    super.close();
  }
}
