package dev.logsieve.reader.records;

import dev.logsieve.reader.files.Fingerprint;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How far an incremental load got in one split of a file, or in one member of an archive.
 *
 * @param content the place of the member in its archive, or 0
 * @param end the offset after the last record that was taken, or 0
 * @param lastStart the start of that record's line or document, or 0
 * @param waitingFrom the same for the first record that is not whole yet, or {@link #NOTHING_WAITS}
 * @param length of all its bytes, if they are compressed; otherwise 0
 * @param fingerprint of all that is now loaded of compressed bytes, if reading them could tell. It
 *     saves unpacking them again.
 */
public record Reached(
    int content,
    long end,
    long lastStart,
    long waitingFrom,
    long length,
    @Nullable Fingerprint fingerprint)
    implements Serializable {
  public static final long NOTHING_WAITS = Long.MAX_VALUE;

  /** For two splits of a plain file. */
  public Reached and(Reached other) {
    return new Reached(
        content,
        Math.max(end, other.end),
        Math.max(lastStart, other.lastStart),
        Math.min(waitingFrom, other.waitingFrom),
        0,
        null);
  }

  public boolean isWaiting() {
    return waitingFrom != NOTHING_WAITS;
  }
}
