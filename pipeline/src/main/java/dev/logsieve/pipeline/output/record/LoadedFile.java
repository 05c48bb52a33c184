package dev.logsieve.pipeline.output.record;

import dev.logsieve.reader.files.Fingerprint;

/**
 * One entry in a table's list of what was loaded: a file, or a member of an archive, as one run
 * found it.
 *
 * @param size the whole file's stored length. With {@code modified}, it lets a later run skip the
 *     file unopened.
 * @param isWaiting whether it has more after what is loaded, which is not a whole record yet
 * @param resume as {@link Progress#resume}
 * @param loaded how much of it the table has, through this file or through another with the same
 *     content
 */
public record LoadedFile(
    String path,
    String member,
    long size,
    long modified,
    Beginning beginning,
    Status status,
    boolean isWaiting,
    long resume,
    Fingerprint loaded) {
  /** What a run did with a file. */
  public enum Status {
    NEW,
    CONTINUED,
    REPEATED,
    /** Nothing of it was loaded. */
    WAITING
  }

  /**
   * What two files must share if one is to continue or repeat the other.
   *
   * @param folderColumns the values of the folder columns
   * @param firstRecord its hash
   * @param head the hash of the first {@link #HEAD_BYTES}, or 0 if it has fewer
   */
  public record Beginning(String folderColumns, long firstRecord, long head) {
    public static final int HEAD_BYTES = 4096;

    /** Returns the beginning of a copy that is shorter than a head. */
    public Beginning withoutHead() {
      return new Beginning(folderColumns, firstRecord, 0);
    }
  }

  public String name() {
    return path + member;
  }
}
