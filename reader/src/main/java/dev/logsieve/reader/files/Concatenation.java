package dev.logsieve.reader.files;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.function.IOFunction;

/** The members of a compressed file, one after another. Zeros after a member are padding. */
final class Concatenation extends BlockStream {
  private final BufferedInputStream source;
  private final IOFunction<InputStream, InputStream> decoder;
  private InputStream member;

  /** {@code decoder} reads one member, and leaves its source at the byte after it. */
  Concatenation(BufferedInputStream source, IOFunction<InputStream, InputStream> decoder)
      throws IOException {
    this.source = source;
    this.decoder = decoder;
    this.member = decoder.apply(source);
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    int count = member.read(target, offset, length);
    while (count < 0) {
      member = nullInputStream();
      if (!skipPadding(source)) {
        break;
      }
      member = nextMember();
      count = member.read(target, offset, length);
    }
    return count;
  }

  private InputStream nextMember() throws IOException {
    try {
      return decoder.apply(source);
    } catch (IOException other) {
      throw new IOException(
          "what follows its compressed data is not more of it: " + other.getMessage(), other);
    }
  }

  /** Says whether anything follows. The stream must support marks. */
  private static boolean skipPadding(InputStream source) throws IOException {
    int next;
    do {
      source.mark(1);
      next = source.read();
    } while (next == 0);
    source.reset();
    return next > 0;
  }

  @Override
  public void close() throws IOException {
    try (source) {
      member.close();
    }
  }
}
