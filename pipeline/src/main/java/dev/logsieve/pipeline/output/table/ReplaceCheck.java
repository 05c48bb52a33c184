package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.collections4.IterableUtils;
import org.apache.commons.collections4.ListUtils;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Decides whether a run may replace one date of a table. Another writer may have erased or
 * corrected rows since they were loaded, and a rerun would undo that. So it needs --overwrite
 * unless the date is certainly unchanged.
 */
record ReplaceCheck(Loads loads, RerunRule rule) {
  /** Returns the number of rows that the run would replace. */
  long check() throws IOException {
    Snapshot current = loads.table().currentSnapshot();
    if (current == null) {
      return 0;
    }
    DateState now = DateState.of(loads, current);
    List<Snapshot> history = IterableUtils.toList(SnapshotUtil.currentAncestors(loads.table()));
    int load = ListUtils.indexOf(history, loads::isLoad);
    if (load < 0) {
      checkWithNoSnapshot(now);
    } else if (rule.replace() != RerunRule.Replace.ANY) {
      if (!now.equals(DateState.of(loads, history.get(load)))
          && wasEdited(history.subList(0, load + 1))) {
        throw needsOverwrite(
            "Another writer has changed " + loads + " since logsieve loaded it.", now);
      }
      checkRule(loads.record(history.get(load)), now);
    }
    return now.rows();
  }

  /** Any run may replace an empty result. */
  private void checkRule(RunFile earlier, DateState now) {
    if (now.rows() > 0) {
      rule.check(loads.toString(), earlier);
    }
  }

  /**
   * Whether any snapshot but a compaction changed the date. The newest comes first, and the load
   * last.
   */
  private boolean wasEdited(List<Snapshot> snapshots) throws IOException {
    for (int index = 0; index < snapshots.size() - 1; index++) {
      Snapshot snapshot = snapshots.get(index);
      if (!Loads.isAnyLoad(snapshot)
          && !DataOperations.REPLACE.equals(snapshot.operation())
          && !DateState.of(loads, snapshot).equals(DateState.of(loads, snapshots.get(index + 1)))) {
        return true;
      }
    }
    return false;
  }

  /** The date was never loaded, or its load was rolled back, or that snapshot has expired. */
  private void checkWithNoSnapshot(DateState now) throws IOException {
    Optional<String> last = loads.lastRecord();
    if (now.files().isEmpty()) {
      if (last.isEmpty()
          || areAllRolledBack(last.get())
          || loads.read(last.get()).filter(run -> run.rows() == 0).isPresent()) {
        return;
      }
    } else {
      List<String> records = loads.records();
      if (last.isEmpty() && records.isEmpty()) {
        throw foreign(now);
      }
      for (String record : records) {
        Optional<RunFile> run =
            loads.read(record).filter(found -> found.dataFileNames().equals(now.files()));
        if (run.isPresent()) {
          checkRule(run.get(), now);
          return;
        }
      }
    }
    if (rule.replace() != RerunRule.Replace.ANY) {
      throw needsOverwrite(
          "The files of "
              + loads
              + " are no longer those that logsieve loaded. The snapshots that would tell an edit"
              + " from a compaction have expired.",
          now);
    }
  }

  /**
   * Whether every load of the date is on a line of snapshots that the table has left. If an earlier
   * one stands, its rows were deleted.
   */
  private boolean areAllRolledBack(String lastRecord) {
    PastSnapshots snapshots = new PastSnapshots(loads.table());
    return Stream.concat(Stream.of(lastRecord), loads.committedRecords().stream())
        .allMatch(record -> snapshots.stands(record).equals(Optional.of(false)));
  }

  private static UserException needsOverwrite(String problem, DateState now) {
    return UserException.usage(
        problem,
        "Add --overwrite to load it again"
            + (now.rows() > 0 ? ", in place of its " + Messages.count(now.rows(), "row") : "")
            + ". That undoes any update, and brings back any rows that were deleted.");
  }

  private UserException foreign(DateState now) {
    return UserException.usage(
        loads + " holds " + Messages.count(now.rows(), "row") + " that logsieve did not write.",
        "It replaces only dates that it has loaded. Choose another date, or run DELETE FROM "
            + loads.name()
            + " WHERE "
            + TableLayout.LOAD_DATE
            + " = DATE'"
            + loads.date()
            + "'.");
  }
}
