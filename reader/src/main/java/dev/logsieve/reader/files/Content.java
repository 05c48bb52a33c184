package dev.logsieve.reader.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/**
 * The uncompressed bytes of a file, or of one member of an archive, and the range of them that is
 * to be read.
 *
 * @param name as messages show it. A member's is {@code ARCHIVE!/MEMBER}.
 * @param bytes stands at {@link #openingOffset} of {@code start}
 * @param reopen opens the bytes anew at an offset. It is null unless the file is plain, and then
 *     {@code start} is 0.
 */
public record Content(
    String name,
    InputStream bytes,
    long start,
    long end,
    @Nullable IOFunction<Long, InputStream> reopen) {
  /**
   * How many bytes before a range are read, to tell whether a line or a document starts with the
   * range.
   */
  public static final int LOOK_BEHIND = 3;

  public static Content whole(String name, InputStream bytes) {
    return new Content(name, bytes, 0, Split.TO_THE_END, null);
  }

  public static long openingOffset(long start) {
    return Math.max(0, start - LOOK_BEHIND);
  }

  public boolean isPlain() {
    return reopen != null;
  }

  /** Returns this range of other bytes, such as these in another encoding. */
  public Content with(InputStream converted) {
    return new Content(name, converted, start, end, reopen);
  }

  /** The range from {@code earlier} up to this one's start. The caller closes its bytes. */
  public Content before(long earlier) throws IOException {
    return new Content(
        name, requireNonNull(reopen).apply(openingOffset(earlier)), earlier, start, reopen);
  }
}
