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
  private final Content content;
  private final @Nullable Tail tail;
  private long end;
  private long lastStart;
  private long waitingFrom = Reached.NOTHING_WAITS;

  Resumption(int index, Progress before, Content source) {
    this.index = index;
    this.before = before;
    this.tail = source.isPlain() ? null : new Tail(source.bytes(), 0);
    this.content = tail == null ? source : source.with(tail);
  }

  /** The records must be read from this. */
  Content content() {
    return content;
  }

  boolean takes(JsonRecord record, Framing framing) {
    if (framing.isUnfinished()) {
      waitingFrom = Math.min(waitingFrom, record.splitOffset());
      return false;
    }
    if (framing.lastPart() < before.loaded()) {
      return false;
    }
    end = Math.max(end, framing.recordEnd());
    lastStart = record.splitOffset();
    return true;
  }

  /** {@code wasCut} says that compressed bytes ended too early, perhaps between two records. */
  Reached finish(boolean wasCut) {
    long waiting = wasCut ? 0 : waitingFrom;
    if (tail == null) {
      return new Reached(index, end, lastStart, waiting, 0, null);
    }
    long loaded = waiting == Reached.NOTHING_WAITS ? tail.offset() : Math.max(end, before.loaded());
    return new Reached(
        index,
        end,
        lastStart,
        waiting,
        tail.offset(),
        tail.has(loaded) ? tail.fingerprint(tail.withoutLineEnd(loaded)) : null);
  }
}
