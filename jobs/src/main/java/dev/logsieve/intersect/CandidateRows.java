package dev.logsieve.intersect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.intersect.keys.Match;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.spark.SparkInternals;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Makes the rows of {@link CandidateProjection} for one record after another, with no needless
 * repeat.
 */
final class CandidateRows {
  private static final int RECENT_ROWS = 4096;
  private static final int LONGEST_RECENT_KEY = 512;

  private final Emit emit;
  private final boolean withKeys;
  private final boolean severalKeys;
  private final boolean dropsMatches;
  private final long firstId;
  private final Consumer<InternalRow> out;

  /**
   * Rows that this split has lately handed on. Where the result is a set, dropping their repeats
   * keeps one very popular URL from swamping the reducer that gets it.
   */
  private final InternalRow[] recent = new InternalRow[RECENT_ROWS];

  private final Slice view = new Slice();
  private FilterBatch.Held record = new FilterBatch.Held();

  /** Two keys of one record, or two addresses of one key, may share a join key. */
  private Set<List<UTF8String>> ofRecord = Set.of();

  private byte @Nullable [] line;
  private boolean any;

  CandidateRows(
      IntersectJob.Matching matching, boolean isExact, int split, Consumer<InternalRow> out) {
    this.emit = matching.emit();
    this.withKeys = emit == Emit.MATCHES || (emit == Emit.KEYS && matching.match() != Match.EXACT);
    this.severalKeys = !matching.key().arrays().isEmpty() || matching.match() == Match.ADDRESS;
    this.dropsMatches = isExact;
    this.firstId = (long) split << 40;
    this.out = out;
  }

  void begin(FilterBatch.Held next) {
    record = next;
    line = null;
    any = false;
  }

  /** The filter has passed one of a key's join keys. */
  void add(Slice key, Slice joinKey) {
    boolean first = !any;
    any = true;
    if (dropsMatches) {
      return;
    }
    UTF8String joined = UTF8String.fromBytes(joinKey.copy());
    UTF8String shown = withKeys ? UTF8String.fromBytes(key.copy()) : null;
    if (severalKeys) {
      ofRecord = first ? new HashSet<>() : ofRecord;
      if (!ofRecord.add(Arrays.asList(joined, shown))) {
        return;
      }
    }
    switch (emit) {
      case RECORDS, UNMATCHED_RECORDS ->
          out.accept(
              row(
                  firstId + record.number,
                  joined,
                  null,
                  first ? record.line.view(view).copy() : null));
      case MATCHES -> {
        // Going through a String puts U+FFFD for bytes that are not UTF-8.
        line = line == null ? record.line.view(view).toString().getBytes(UTF_8) : line;
        out.accept(row(null, joined, shown, line));
      }
      case ENTRY_COUNTS -> out.accept(row(null, joined, null, null));
      case KEYS, ENTRIES, UNMATCHED_ENTRIES ->
          addUnlessRecent(row(null, joined, shown, null), withKeys ? key : joinKey);
    }
  }

  private void addUnlessRecent(InternalRow row, Slice key) {
    int slot =
        (int) (BloomFilter.hash(key) + row.getUTF8String(CandidateProjection.JOIN_KEY).numBytes())
            & (RECENT_ROWS - 1);
    if (!row.equals(recent[slot])) {
      out.accept(row);
      if (key.length() <= LONGEST_RECENT_KEY) {
        recent[slot] = row;
      }
    }
  }

  /** Says whether the filter passed any join key of the record. */
  boolean end() {
    if (!any && emit == Emit.UNMATCHED_RECORDS) {
      out.accept(new UnlistedLine(firstId + record.number, record.line.view(new Slice())));
    }
    return any;
  }

  private static InternalRow row(
      @Nullable Long id, UTF8String joinKey, @Nullable UTF8String key, byte @Nullable [] line) {
    return SparkInternals.row(id, joinKey, key, line);
  }
}
