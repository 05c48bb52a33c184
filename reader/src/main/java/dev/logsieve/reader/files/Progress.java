package dev.logsieve.reader.files;

import java.io.Serializable;

/**
 * How much of one file, or of one member of an archive, earlier runs have loaded. Both offsets are
 * in uncompressed bytes.
 *
 * @param resume the start of a line or a document, from which reading finds every record that is
 *     still to be loaded
 * @param loaded the records that lie before this were loaded
 * @param source the id that its rows and rejects get
 */
public record Progress(long resume, long loaded, String source) implements Serializable {
  /** For a member that has nothing to load. */
  public static final Progress ALL = new Progress(0, Long.MAX_VALUE, "");

  public static Progress none(String source) {
    return new Progress(0, 0, source);
  }
}
