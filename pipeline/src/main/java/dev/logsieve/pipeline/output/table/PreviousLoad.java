package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.output.record.RunFile;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.collections4.IterableUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Finds the load that a check compares a run with: the last one that was committed, and was not
 * rolled back.
 *
 * <p>The table's snapshots decide, also those that only its earlier metadata files still have.
 * Where those are gone too, the rows decide. The mark of success beside a record is not enough,
 * since it outlives a rollback, and a run may be killed before it writes the mark.
 */
final class PreviousLoad {
  private static final Comparator<String> BY_TIME = Comparator.comparing(Loads::runOf);

  private final Loads loads;
  private final boolean isIncremental;

  /** The current snapshot and its ancestors, newest first. */
  private final List<Snapshot> history;

  private PreviousLoad(Loads loads, boolean isIncremental) {
    this.loads = loads;
    this.isIncremental = isIncremental;
    this.history = IterableUtils.toList(SnapshotUtil.currentAncestors(loads.table()));
  }

  /** In a table that is loaded by date, it is a load of the nearest earlier date. */
  static Optional<RunFile> of(Loads loads, boolean isIncremental) throws IOException {
    return new PreviousLoad(loads, isIncremental).find();
  }

  private Optional<RunFile> find() throws IOException {
    // Of equal dates, the first is the newest.
    Comparator<String> byDate =
        Comparator.comparing(record -> isIncremental ? loads.date() : Loads.dateOf(record));
    PastSnapshots snapshots = new PastSnapshots(loads.table());
    Optional<Snapshot> known =
        history.stream()
            .map(snapshots::original)
            .filter(snapshot -> Loads.isAnyLoad(snapshot) && isEarlier(Loads.recordOf(snapshot)))
            .max(Comparator.comparing(Loads::recordOf, byDate));
    if (history.isEmpty() || (known.isPresent() && isIncremental)) {
      return record(known);
    }
    Set<String> files = new TreeSet<>(TableFiles.of(loads.table()).list(loads.root()).toList());
    List<String> records =
        files.stream()
            .filter(file -> file.endsWith("/" + RunFile.NAME) && isEarlier(file))
            .sorted(byDate.thenComparing(BY_TIME).reversed())
            .toList();
    for (String record : records) {
      if (known.isPresent() && byDate.compare(record, Loads.recordOf(known.get())) <= 0) {
        break;
      }
      Optional<Boolean> stands = snapshots.stands(record);
      if (stands.isPresent() ? stands.get() : hasItsRows(record, records, files)) {
        return loads.read(record);
      }
    }
    return record(known);
  }

  private boolean isEarlier(String record) {
    return isIncremental || Loads.dateOf(record).isBefore(loads.date());
  }

  private Optional<RunFile> record(Optional<Snapshot> load) throws IOException {
    return load.isEmpty() ? Optional.empty() : Optional.of(loads.record(load.get()));
  }

  /**
   * After a compaction the load's own files are gone. It was then rolled back if its date has as
   * many rows as at some time before it.
   */
  private boolean hasItsRows(String record, List<String> records, Set<String> files)
      throws IOException {
    LocalDate date = Loads.dateOf(record);
    DateState now = DateState.of(new Loads(loads.name(), loads.table(), date), history.get(0));
    RunFile run = loads.read(record).orElseThrow();
    if (!Collections.disjoint(now.files(), run.dataFileNames())) {
      return true;
    }
    Set<Long> earlierCounts = new HashSet<>(Set.of(0L));
    long rows = 0;
    for (String other :
        records.stream().sorted(BY_TIME).takeWhile(each -> !each.equals(record)).toList()) {
      if (Loads.dateOf(other).equals(date) && isMarked(other, files)) {
        rows = after(rows, loads.read(other).orElseThrow());
        earlierCounts.add(rows);
      }
    }
    return !earlierCounts.contains(now.rows())
        && (isMarked(record, files) || now.rows() == after(rows, run));
  }

  /** The number of a date's rows after a load. */
  private long after(long rows, RunFile load) {
    return (isIncremental ? rows : 0) + load.rows();
  }

  private static boolean isMarked(String record, Set<String> files) {
    return files.contains(StringUtils.removeEnd(record, RunFile.NAME) + RunFile.SUCCESS);
  }
}
