package dev.logsieve.pipeline.ledger;

import java.io.Serializable;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.ToLongFunction;
import org.apache.hadoop.fs.Path;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;

/**
 * The account of a scan, gathered on the driver.
 *
 * <p>An accumulator that adds counts twice whenever Spark reads a split again: in a recomputed map
 * stage, or for a second action. This one is keyed by split, so a repeat replaces. Each entry names
 * the reject file of the attempt that made it, so counts and rejects always belong together.
 *
 * <p>It is registered with no name, which keeps its value out of Spark's events and UI.
 */
public final class Ledger extends AccumulatorV2<SplitAccount, Ledger> {
  private static final long serialVersionUID = 1;

  private record Entry(Counts counts, @Nullable Path rejectFile) implements Serializable {}

  // A heartbeat may serialize a task's copy while the task adds to it. So the map is concurrent,
  // and the observations are replaced, never changed.
  private final NavigableMap<Integer, Entry> entries = new ConcurrentSkipListMap<>();
  private volatile Observations observations = new Observations();

  @Override
  public void add(SplitAccount account) {
    entries.put(account.split(), new Entry(account.counts(), account.rejectFile()));
    observe(account.observations());
  }

  @Override
  public void merge(AccumulatorV2<SplitAccount, Ledger> other) {
    observe(other.value().observations);
    entries.putAll(other.value().entries);
  }

  private void observe(Observations more) {
    Observations both = new Observations();
    both.absorb(observations);
    both.absorb(more);
    observations = both;
  }

  @Override
  public boolean isZero() {
    return entries.isEmpty();
  }

  @Override
  public Ledger copy() {
    Ledger copy = new Ledger();
    copy.merge(this);
    return copy;
  }

  @Override
  public Ledger copyAndReset() {
    return new Ledger();
  }

  @Override
  public void reset() {
    entries.clear();
    observations = new Observations();
  }

  @Override
  public Ledger value() {
    return this;
  }

  public boolean hasReported(int split) {
    return entries.containsKey(split);
  }

  public Counts total() {
    return entries.values().stream().map(Entry::counts).reduce(Counts.NONE, Counts::plus);
  }

  /** One count over all splits, cheap enough to poll. */
  public long sum(ToLongFunction<Counts> count) {
    return entries.values().stream().map(Entry::counts).mapToLong(count).sum();
  }

  public Observations observations() {
    return observations;
  }

  /** One file for each split that has rejects, in the order of the splits. */
  public List<Path> rejectFiles() {
    return entries.values().stream().map(Entry::rejectFile).filter(Objects::nonNull).toList();
  }
}
