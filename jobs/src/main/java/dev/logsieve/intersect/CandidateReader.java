package dev.logsieve.intersect;

import static java.util.Objects.requireNonNull;

import dev.logsieve.intersect.keys.KeyReader;
import dev.logsieve.intersect.keys.Match;
import dev.logsieve.intersect.keys.Probes;
import dev.logsieve.pipeline.error.Secrets;
import dev.logsieve.pipeline.error.Words;
import dev.logsieve.pipeline.input.Lines;
import dev.logsieve.pipeline.json.Rejection;
import dev.logsieve.pipeline.json.Slice;
import dev.logsieve.pipeline.ledger.SplitAccount;
import dev.logsieve.pipeline.record.RowShape;
import dev.logsieve.pipeline.scan.TextViews;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Tests each record's key against the filter, and makes a row for those that may match. */
final class CandidateReader implements RowShape.Reader {
  private static final int RECENT_KEYS = 4096;
  private static final int LONGEST_RECENT_KEY = 512;

  private final CandidateShape shape;
  private final KeyReader keys;
  private final Consumer<InternalRow> rows;
  private final Probes probes;
  private final @Nullable BloomFilter filter;
  private final long firstId;
  private final Object[] values = new Object[4];
  private final InternalRow row = new GenericInternalRow(values);
  private final List<UTF8String> passed = new ArrayList<>();
  private final Slice probe = new Slice();
  private final Slice heldKey = new Slice();

  /**
   * Keys that this split has lately handed on. Where the result is a set, dropping their repeats
   * keeps one very popular URL from swamping the reducer that gets it.
   */
  private final byte[][] recent = new byte[RECENT_KEYS][];

  private final TestQueue queue;
  private final TestQueue.Entry longLine = new TestQueue.Entry();
  private Slice key = new Slice();
  private @Nullable Lines line;
  private long keyless;
  private long passedCount;
  private @Nullable String example;

  CandidateReader(CandidateShape shape, KeyReader keys, int split, Consumer<InternalRow> rows) {
    this.rows = rows;
    this.shape = shape;
    this.keys = keys;
    this.probes = new Probes(shape.match());
    this.filter = shape.filter() == null ? null : shape.filter().value();
    this.queue = new TestQueue(filter);
    this.firstId = (long) split << 40;
  }

  @Override
  public void read(Lines current) throws Rejection {
    key = keys.read(current.bytes());
    line = current;
  }

  @Override
  public void accept() {
    Optional.ofNullable(next()).ifPresent(rows);
  }

  private @Nullable InternalRow next() {
    if (key.isEmpty()) {
      keyless++;
    } else if (example == null) {
      example = Words.printable(Secrets.quotable(key.toString()));
    }
    Lines current = requireNonNull(line);
    boolean waits = current.end() - current.start() <= TestQueue.LONGEST_LINE;
    TestQueue.Entry entry = waits ? queue.vacancy() : longLine;
    entry.key.clear();
    entry.key.append(key);
    if (shape.emit().isRecords()) {
      entry.line.clear();
      entry.line.append(current.bytes(), current.start(), current.end());
      entry.number = current.count();
    }
    if (!waits) {
      return row(entry);
    }
    Slice first = firstProbe(key);
    queue.add(first == null ? 0 : BloomFilter.hash(first));
    return queue.hasTested() ? row(queue.remove()) : null;
  }

  private @Nullable InternalRow drain() {
    queue.test();
    InternalRow next = null;
    while (next == null && queue.hasTested()) {
      next = row(queue.remove());
    }
    return next;
  }

  private @Nullable Slice firstProbe(Slice text) {
    return text.isEmpty() ? null : probes.of(text);
  }

  private @Nullable InternalRow row(TestQueue.Entry entry) {
    passed.clear();
    if (!entry.ruledOut || shape.match() == Match.DOMAIN) {
      findProbes(entry.key.view(heldKey));
    }
    passedCount += passed.isEmpty() ? 0 : 1;
    if (passed.isEmpty() && shape.emit() != Emit.UNMATCHED_RECORDS) {
      return null;
    }
    if (shape.emit().isRecords()) {
      values[CandidateShape.ID] = firstId + entry.number;
      values[CandidateShape.LINE] = entry.line.view(new Slice()).copy();
    } else if (isRepeat(heldKey)) {
      return null;
    } else if (shape.emit() == Emit.KEYS && shape.match() != Match.EXACT) {
      values[CandidateShape.KEY] = TextViews.of(heldKey);
    }
    // No listed probe starts with a space. These match nothing, and spread over the reducers.
    Object[] found =
        passed.isEmpty()
            ? new Object[] {UTF8String.fromString(" " + entry.number % 100_000)}
            : passed.toArray();
    values[CandidateShape.PROBES] = new GenericArrayData(found);
    return row;
  }

  private void findProbes(Slice text) {
    Slice first = firstProbe(text);
    if (first == null) {
      return;
    }
    probe.set(first.bytes(), first.start(), first.end());
    do {
      if (filter == null || filter.mightContain(BloomFilter.hash(probe))) {
        passed.add(TextViews.of(probe));
      }
    } while (probes.advance(probe));
  }

  private boolean isRepeat(Slice text) {
    int slot = (int) (BloomFilter.hash(text) >>> 1) & (RECENT_KEYS - 1);
    byte[] known = recent[slot];
    if (known != null
        && Arrays.equals(known, 0, known.length, text.bytes(), text.start(), text.end())) {
      return true;
    }
    if (text.length() <= LONGEST_RECENT_KEY) {
      recent[slot] = text.copy();
    }
    return false;
  }

  @Override
  public void finish(SplitAccount account) {
    for (InternalRow held = drain(); held != null; held = drain()) {
      rows.accept(held.copy());
    }
    account.tally(CandidateShape.KEYLESS, keyless);
    account.tally(CandidateShape.PASSED, passedCount);
    if (example != null) {
      account.observations().exampleKey(example);
    }
  }
}
