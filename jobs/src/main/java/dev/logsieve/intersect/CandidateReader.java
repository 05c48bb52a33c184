package dev.logsieve.intersect;

import dev.logsieve.pipeline.error.Words;
import dev.logsieve.pipeline.input.Lines;
import dev.logsieve.pipeline.json.Bytes;
import dev.logsieve.pipeline.json.Rejection;
import dev.logsieve.pipeline.json.Slice;
import dev.logsieve.pipeline.ledger.SplitAccount;
import dev.logsieve.pipeline.output.OutputFormat;
import dev.logsieve.pipeline.record.RowShape;
import dev.logsieve.pipeline.scan.TextViews;
import dev.logsieve.pipeline.url.Probes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
  private final Probes probes;
  private final @Nullable BloomFilter filter;
  private final long firstId;
  private final Object[] values = new Object[4];
  private final InternalRow row = new GenericInternalRow(values);
  private final List<UTF8String> passed = new ArrayList<>();
  private final Slice probe = new Slice();

  /**
   * Keys that this split has lately handed on. Where the result is a set, dropping their repeats
   * keeps one very popular URL from swamping the reducer that gets it.
   */
  private final byte[][] recent = new byte[RECENT_KEYS][];

  private Slice key = new Slice();
  private int recentSlot;
  private long keyless;
  private long passedCount;
  private @Nullable String example;

  CandidateReader(CandidateShape shape, KeyReader keys, int split) {
    this.shape = shape;
    this.keys = keys;
    this.probes = new Probes(shape.match());
    this.filter = shape.filter() == null ? null : shape.filter().value();
    this.firstId = (long) split << 40;
  }

  @Override
  public @Nullable InternalRow read(Lines line) throws Rejection {
    key = keys.read(line.bytes());
    recentSlot = -1;
    findProbes();
    if (passed.isEmpty() && shape.emit() != Emit.UNMATCHED_RECORDS) {
      return null;
    }
    if (shape.emit().isRecords()) {
      values[CandidateShape.ID] = firstId + line.count();
      values[CandidateShape.LINE] = Arrays.copyOfRange(line.bytes(), line.start(), line.end());
    } else if (isRecent()) {
      return null;
    } else if (shape.emit() == Emit.KEYS) {
      values[CandidateShape.KEY] = keyToWrite();
    }
    // No listed probe starts with a space. These match nothing, and spread over the reducers.
    Object[] found =
        passed.isEmpty()
            ? new Object[] {UTF8String.fromString(" " + line.count() % 100_000)}
            : passed.toArray();
    values[CandidateShape.PROBES] = new GenericArrayData(found);
    return row;
  }

  private void findProbes() {
    passed.clear();
    Slice first = key.isEmpty() ? null : probes.of(key);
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

  private boolean isRecent() {
    int slot = (int) (BloomFilter.hash(key) >>> 1) & (RECENT_KEYS - 1);
    byte[] known = recent[slot];
    if (known != null
        && Arrays.equals(known, 0, known.length, key.bytes(), key.start(), key.end())) {
      return true;
    }
    recentSlot = key.length() <= LONGEST_RECENT_KEY ? slot : -1;
    return false;
  }

  /** In a text file a key must stay one line, so a break inside it is written as a URL would. */
  private UTF8String keyToWrite() {
    if (shape.format() == OutputFormat.TEXT
        && Bytes.findControl(key.bytes(), key.start(), key.end()) < key.end()) {
      return UTF8String.fromString(key.toString().replace("\n", "%0A").replace("\r", "%0D"));
    }
    return TextViews.of(key);
  }

  @Override
  public void accept() {
    if (key.isEmpty()) {
      keyless++;
    } else if (example == null) {
      example = Words.printable(key.toString());
    }
    passedCount += passed.isEmpty() ? 0 : 1;
    if (recentSlot >= 0) {
      recent[recentSlot] = key.copy();
    }
  }

  @Override
  public void finish(SplitAccount account) {
    account.tally(CandidateShape.KEYLESS, keyless);
    account.tally(CandidateShape.PASSED, passedCount);
    if (example != null) {
      account.observations().exampleKey(example);
    }
  }
}
