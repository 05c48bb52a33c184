package dev.logsieve.reader.files;

import java.io.Serializable;

/**
 * How much of one file, or of one member of an archive, earlier runs have loaded. Both are offsets
 * in uncompressed bytes.
 *
 * @param resume the start of a line or a document, from which reading finds every record that is
 *     still to be loaded
 * @param loaded the records that lie before this were loaded
 */
public record Progress(long resume, long loaded) implements Serializable {
  public static final Progress NONE = new Progress(0, 0);

  /** For a member that has nothing to load. */
  public static final Progress ALL = new Progress(0, Long.MAX_VALUE);
}
