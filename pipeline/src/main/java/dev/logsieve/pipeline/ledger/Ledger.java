package dev.logsieve.pipeline.ledger;

import dev.logsieve.pipeline.output.write.WrittenFile;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.ByteSample;
import dev.logsieve.reader.records.Reached;
import dev.logsieve.reader.scan.Counts;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.commons.collections4.ListUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;

/**
 * The account of a scan, gathered on the driver.
 *
 * <p>An accumulator that adds counts twice whenever Spark reads a split again: in a recomputed map
 * stage, or for a second action. This one is keyed by split, so a repeat replaces. It names the
 * files of the attempt that reported last, so counts, rejects and stored rows always belong
 * together.
 *
 * <p>It is registered with no name, which keeps its value out of Spark's events and UI.
 */
public final class Ledger extends AccumulatorV2<LedgerAccount, Ledger> {
  private static final long serialVersionUID = 1;

  private record Entry(
      int file,
      Counts counts,
      ByteSample rejectedBytes,
      @Nullable Path rejectFile,
      List<Reached> reached,
      Map<String, Long> keptBySource,
      @Nullable BadLine firstReject,
      @Nullable UserException failure)
      implements Serializable {}

  // A heartbeat may serialize a task's copy while the task adds to it. So the maps are concurrent,
  // and the observations are replaced, never changed.
  private final NavigableMap<Integer, Entry> entries = new ConcurrentSkipListMap<>();
  private final NavigableMap<Integer, List<WrittenFile>> filesByTask =
      new ConcurrentSkipListMap<>();
  private volatile Observations observations = new Observations();
  private volatile int changedFile = -1;

  @Override
  public void add(LedgerAccount account) {
    enter(
        account.split().index(),
        new Entry(
            account.split().file(),
            account.counts(),
            account.rejectedBytes(),
            account.rejectFile(),
            account.reached(),
            account.keptBySource(),
            account.observations().badLines().stream().findFirst().orElse(null),
            account.failure()));
    observe(account.observations());
  }

  @Override
  public void merge(AccumulatorV2<LedgerAccount, Ledger> other) {
    observe(other.value().observations);
    other.value().entries.forEach(this::enter);
    filesByTask.putAll(other.value().filesByTask);
    changedFile = Math.max(changedFile, other.value().changedFile);
  }

  private void enter(int split, Entry entry) {
    Entry earlier = entries.put(split, entry);
    if (earlier != null && !earlier.counts.equals(entry.counts)) {
      changedFile = entry.file;
    }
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
    filesByTask.clear();
    changedFile = -1;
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

  /** The place in the listing of a file that gave other counts when it was read again. */
  public OptionalInt changedFile() {
    return changedFile < 0 ? OptionalInt.empty() : OptionalInt.of(changedFile);
  }

  /** Why each file could not be read, by its place in the listing. */
  public SortedMap<Integer, UserException> failures() {
    return byFile(Entry::failure, (first, later) -> first);
  }

  public SortedMap<Integer, Counts> countsByFile() {
    return byFile(Entry::counts, Counts::plus);
  }

  public SortedMap<Integer, BadLine> firstRejects() {
    return byFile(Entry::firstReject, (first, later) -> first);
  }

  private <T> SortedMap<Integer, T> byFile(
      Function<Entry, @Nullable T> value, BinaryOperator<T> merge) {
    SortedMap<Integer, T> merged = new TreeMap<>();
    entries
        .values()
        .forEach(
            entry ->
                Optional.ofNullable(value.apply(entry))
                    .ifPresent(own -> merged.merge(entry.file, own, merge)));
    return merged;
  }

  /** The places in the listing of the files that have no accepted line, and are not text. */
  public List<Integer> binaryFiles() {
    Map<Integer, ByteSample> rejected = byFile(Entry::rejectedBytes, ByteSample::plus);
    entries.values().stream()
        .filter(entry -> entry.counts.accepted() > 0)
        .forEach(entry -> rejected.remove(entry.file));
    rejected.values().removeIf(ByteSample::isText);
    return List.copyOf(rejected.keySet());
  }

  /**
   * How far an incremental load got in each split, by the place of the split's file in the listing.
   */
  public Map<Integer, List<Reached>> reached() {
    return byFile(Entry::reached, ListUtils::union);
  }

  /**
   * In an incremental load, the number of records with each id that were accepted and not excluded.
   */
  public Map<String, Long> keptBySource() {
    return entries.values().stream()
        .flatMap(entry -> entry.keptBySource.entrySet().stream())
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum));
  }

  public Observations observations() {
    return observations;
  }

  /** One file for each split that has rejects, in the order of the splits. */
  public List<Path> rejectFiles() {
    return entries.values().stream().map(Entry::rejectFile).filter(Objects::nonNull).toList();
  }

  /**
   * Records the files in which a task stored its rows. The task is known by the index of its first
   * split.
   */
  public void addFiles(int task, List<WrittenFile> files) {
    filesByTask.put(task, files);
  }

  /** In the order of the input. */
  public List<WrittenFile> files() {
    return filesByTask.values().stream().flatMap(List::stream).toList();
  }
}
