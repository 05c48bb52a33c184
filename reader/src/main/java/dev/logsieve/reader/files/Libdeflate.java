package dev.logsieve.reader.files;

import com.fulcrumgenomics.jlibdeflate.DecompressionResult;
import com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateException;
import java.util.Optional;

/** Every call of the optional library. Without the library, this class cannot be loaded. */
final class Libdeflate {
  /** The two lengths of a gzip member. */
  record Member(int compressed, int inflated) {}

  private Libdeflate() {}

  /** Throws a LinkageError if the native code does not load. */
  static void load() {
    new LibdeflateDecompressor().close();
  }

  /** Inflates the member at {@code start}. It is empty if the member is damaged or does not fit. */
  static Optional<Member> inflate(byte[] source, int start, int length, byte[] target) {
    try (LibdeflateDecompressor library = new LibdeflateDecompressor()) {
      DecompressionResult result =
          library.gzipDecompressEx(source, start, length, target, 0, target.length);
      return Optional.of(new Member(result.inputBytesConsumed(), result.outputBytesProduced()));
    } catch (LibdeflateException refused) {
      return Optional.empty();
    }
  }
}
