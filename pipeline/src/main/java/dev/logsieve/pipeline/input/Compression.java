package dev.logsieve.pipeline.input;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.lang3.StringUtils;

/** How a file is packed, going by its name. Each decoder notices a file that was cut short. */
public enum Compression {
  NONE,
  GZIP,
  BZIP2,
  ZSTD;

  private static final int BUFFER_BYTES = 1 << 16;

  static Compression of(String name) {
    return switch (StringUtils.substringAfterLast(name, '.').toLowerCase(Locale.ROOT)) {
      case "gz" -> GZIP;
      case "bz2" -> BZIP2;
      case "zst" -> ZSTD;
      default -> NONE;
    };
  }

  InputStream decode(InputStream packed) throws IOException {
    return switch (this) {
      case NONE -> packed;
      // The JDK's gzip stream takes a cut in a later member's header for the end of the file.
      case GZIP ->
          new GzipCompressorInputStream(new BufferedInputStream(packed, BUFFER_BYTES), true);
      case BZIP2 ->
          new BZip2CompressorInputStream(new BufferedInputStream(packed, BUFFER_BYTES), true);
      case ZSTD -> new ZstdFrames(packed);
    };
  }
}
