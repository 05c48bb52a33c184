package dev.logsieve.reader.records;

import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.files.Progress;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How far an incremental load got in one split of a file, or in one member of an archive.
 *
 * @param content the place of the member in its archive, or 0
 * @param end the offset after the last record that was taken, or 0
 * @param lastStart the start of that record's line or document, or 0
 * @param waitingFrom the same for the first record that is not whole yet, or {@link #NOTHING_WAITS}
 * @param sample of the records that were taken
 * @param fingerprint of all that is now loaded of compressed bytes, if reading them could tell. It
 *     saves unpacking them again.
 */
public record Reached(
    int content,
    long end,
    long lastStart,
    long waitingFrom,
    RecordSample sample,
    @Nullable Fingerprint fingerprint)
    implements Serializable {
  public static final long NOTHING_WAITS = Long.MAX_VALUE;

  /** For a content in which there was nothing to read. */
  public static final Reached NOTHING =
      new Reached(0, 0, 0, NOTHING_WAITS, RecordSample.EMPTY, null);

  /** For two splits of a plain file. */
  public Reached and(Reached other) {
    return new Reached(
        content,
        Math.max(end, other.end),
        Math.max(lastStart, other.lastStart),
        Math.min(waitingFrom, other.waitingFrom),
        sample.and(other.sample),
        null);
  }

  public boolean isWaiting() {
    return waitingFrom != NOTHING_WAITS;
  }

  /** The offset up to which the content now counts as loaded, or {@link Long#MAX_VALUE} for all. */
  public long limit(Progress before) {
    return isWaiting() || recordsEnd(before) == 0 ? recordsEnd(before) : Long.MAX_VALUE;
  }

  /**
   * The offset after which closing brackets do not count as loaded, since a document may gain
   * records before them.
   */
  public long bracketsFrom(Progress before, RecordForm form) {
    return form instanceof RecordForm.JsonPath ? recordsEnd(before) : Long.MAX_VALUE;
  }

  private long recordsEnd(Progress before) {
    return Math.max(end, before.loaded());
  }
}
