package dev.logsieve.reader.files;

import dev.logsieve.reader.error.Secrets;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * The lines of a file that start in a range of its bytes.
 *
 * @param index its place among the splits of the scan
 * @param file its file's place in the listing
 * @param fileLength the stored length of the whole file, as it was listed
 * @param end {@link #TO_THE_END} for a file that is read whole. A compressed file is read whole
 *     whatever this says.
 * @param bytes the stored bytes that it covers
 * @param progress as {@link InputFile#progress}
 */
public record Split(
    int index,
    int file,
    Path path,
    long fileLength,
    long start,
    long end,
    long bytes,
    List<Progress> progress)
    implements Serializable {
  public static final long TO_THE_END = Long.MAX_VALUE;

  /** All of a file, outside any scan. */
  public static Split whole(InputFile file) {
    return of(file, 0, TO_THE_END);
  }

  /** A range of a file, outside any scan. */
  public static Split of(InputFile file, long start, long end) {
    return new Split(
        0,
        0,
        file.path(),
        file.length(),
        start,
        end,
        Math.min(end, file.length()) - start,
        file.progress());
  }

  /**
   * In an incremental load, the file is read only up to its listed length, and may end in the
   * middle of a record or of a compressed block.
   */
  public boolean isIncremental() {
    return !progress.isEmpty();
  }

  /** What input_file_name() gives for it. */
  public String uri() {
    return Secrets.mask(path.toUri().toString()).replaceFirst("^file:/+", "file:///");
  }
}
