package dev.logsieve.intersect;

import static java.util.Objects.requireNonNull;

import dev.logsieve.intersect.keys.JoinKeys;
import dev.logsieve.intersect.keys.KeyProfile;
import dev.logsieve.intersect.keys.KeyReader;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.SplitAccount;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tests each record's join keys against the filter, and hands on those that may be listed. */
final class CandidateReader implements Projection.Reader {
  private final CandidateProjection projection;
  private final KeyReader keys;
  private final CandidateRows rows;
  private final JoinKeys joinKeys;
  private final BitSet shapes;
  private final boolean keepsLines;
  private final @Nullable KeyFilter filter;
  private final @Nullable FilterBatch batch;
  private final Consumer<Slice> hasher = this::hash;
  private final FilterBatch.Held unbatched = new FilterBatch.Held();
  private FilterBatch.Held record = unbatched;

  private long keyless;
  private long passed;
  private long nonAddresses;
  private String example = "";

  CandidateReader(CandidateProjection projection, KeyReader keys, CandidateRows rows) {
    Emit emit = projection.matching().emit();
    this.projection = projection;
    this.keys = keys;
    this.rows = rows;
    this.joinKeys = new JoinKeys(projection.matching().match());
    this.shapes = projection.shapes();
    this.keepsLines = emit.isRecords() || emit == Emit.MATCHES;
    this.filter = projection.filter() == null ? null : projection.filter().value();
    this.batch = filter == null ? null : new FilterBatch(filter.bloom);
  }

  @Override
  public void read(JsonRecord current) throws Rejection {

    record =
        batch != null && current.end() - current.start() <= FilterBatch.LONGEST_LINE
            ? batch.next()
            : unbatched;
    keys.read(current.bytes(), record.keys);

    if (record.keys.count() == 0) {
      keyless++;
    } else if (example.isEmpty()) {
      example = KeyProfile.quote(record.keys.get(0));
    }
    if (keepsLines) {

      record.line.clear();
      record.line.append(current.bytes(), current.start(), current.end());
      record.number = current.count();
    }
    for (int index = 0; index < record.keys.count(); index++) {
      joinKeys.forEach(record.keys.get(index), shapes, hasher);
      if (joinKeys.lackedAddress() && nonAddresses++ == 0) {
        projection.nonAddresses().addExample(KeyProfile.quote(record.keys.get(index)));
      }
    }
    if (batch == null || record == unbatched) {
      record.mayMatch = true;
      handOn(record);
    } else if (batch.add()) {
      batch.flush(this::handOn);
    }
  }

  private void hash(Slice joinKey) {
    if (record != unbatched && shapes.get(joinKeys.shape(joinKey))) {
      requireNonNull(batch).addHash(BloomFilter.hash(joinKey));
    }
  }

  /** Few records get this far, so their join keys are worked out again and not kept. */
  private void handOn(FilterBatch.Held tested) {
    rows.begin(tested);
    for (int index = 0; tested.mayMatch && index < tested.keys.count(); index++) {
      Slice key = tested.keys.get(index);
      joinKeys.forEach(
          key,
          shapes,
          joinKey -> {
            if (shapes.get(joinKeys.shape(joinKey)) && (filter == null || filter.passes(joinKey))) {
              rows.add(key, joinKey);
            }
          });
    }
    passed += rows.end() ? 1 : 0;
  }

  @Override
  public void finish(SplitAccount account) {
    if (batch != null) {
      batch.flush(this::handOn);
    }
    account.tally(CandidateProjection.KEYLESS, keyless);
    account.tally(CandidateProjection.PASSED, passed);
    account.tally(CandidateProjection.NON_ADDRESSES, nonAddresses);
    projection.profile().addExample(example);
  }
}
