package dev.logsieve.reader.records;

import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.Progress;
import dev.logsieve.reader.files.Tail;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the records of one content that an incremental load takes: those that are whole now, and
 * were not before.
 */
final class Resumption {
  private final int index;
  private final Progress before;
  private final RecordForm form;
  private final Content content;
  private final RecordSample.Builder sample = new RecordSample.Builder();
  private final @Nullable Tail tail;
  private long end;
  private long lastStart;
  private long waitingFrom = Reached.NOTHING_WAITS;

  Resumption(int index, Progress before, RecordForm form, Content source) {
    this.form = form;
    this.index = index;
    this.before = before;
    this.tail = source.isPlain() ? null : new Tail(source.bytes(), 0);
    this.content = tail == null ? source : source.with(tail);
  }

  /** The records must be read from this. */
  Content content() {
    return content;
  }

  /**
   * {@code isFinal} says that no byte can follow the content's end, as in a whole compressed file.
   */
  boolean takes(JsonRecord record, Framing framing, boolean isFinal) {
    if (framing.isUnfinished() || (!isFinal && framing.mayGoOn())) {
      waitingFrom = Math.min(waitingFrom, record.splitOffset());
      return false;
    }
    if (framing.lastPart() < before.loaded()) {
      return false;
    }
    end = Math.max(end, framing.recordEnd());
    lastStart = record.splitOffset();
    sample.offer(record, framing.recordEnd());
    return true;
  }

  /** {@code wasCut} says that compressed bytes ended too early, perhaps between two records. */
  Reached finish(boolean wasCut) {
    long waiting = wasCut ? 0 : waitingFrom;
    Reached reached = new Reached(index, end, lastStart, waiting, sample.build(), null);
    if (tail == null || !tail.has(Math.min(reached.limit(before), tail.offset()))) {
      return reached;
    }
    return new Reached(
        index,
        end,
        lastStart,
        waiting,
        reached.sample(),
        tail.fingerprint(reached.limit(before), reached.bracketsFrom(before, form)));
  }
}
