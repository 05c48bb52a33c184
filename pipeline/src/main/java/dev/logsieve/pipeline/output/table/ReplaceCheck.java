package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Parallel;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.collections4.IterableUtils;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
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
      // Without its records, the date may have expired.
      if (last.isEmpty()
          || (!loads.records().isEmpty() && areAllRolledBack(last.get()))
          || loads.read(last.get()).filter(run -> run.rows() == 0).isPresent()) {
        return;
      }
    } else {
      if (last.isEmpty() && loads.records().isEmpty()) {
        throw foreign(now);
      }
      Optional<String> standing = unchangedLoad(loads, now);
      Optional<RunFile> run = standing.isPresent() ? loads.read(standing.get()) : Optional.empty();
      if (run.isPresent()) {
        checkRule(run.get(), now);
        return;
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
   * Marks each date that has been compacted but not edited since its load, while the snapshots can
   * still show that.
   */
  static void vouchForUnchangedDates(TableName name, Table table) throws IOException {
    if (ListPointer.isIncremental(table) || table.currentSnapshot() == null) {
      return;
    }
    TableFiles files = TableFiles.of(table);
    Set<LocalDate> dates =
        files
            .list(new RecordsFolder(name, table).path())
            .filter(file -> file.endsWith("/" + RunFile.NAME))
            .map(Loads::dateOf)
            .collect(Collectors.toSet());
    Parallel.forEach(
        dates,
        date -> {
          Loads loads = new Loads(name, table, date);
          DateState now = DateState.of(loads, table.currentSnapshot());
          if (!now.files().isEmpty() && loadWith(loads, now).isEmpty()) {
            Optional<String> record = unchangedLoad(loads, now);
            if (record.isPresent()) {
              files.write(
                  StringUtils.removeEnd(loads.placeOf(record.get()), RunFile.NAME) + mark(now),
                  new byte[0]);
            }
          }
        });
  }

  /**
   * The name of a file beside a run's record, which says that these files have just that run's
   * rows.
   */
  private static String mark(DateState state) {
    return "_compacted-" + DigestUtils.sha256Hex(String.join("\n", new TreeSet<>(state.files())));
  }

  /** The record of the load that wrote these files, or whose rows they are known to have. */
  private static Optional<String> loadWith(Loads loads, DateState state) throws IOException {
    String mark = mark(state);
    List<String> files = TableFiles.of(loads.table()).list(loads.folder()).toList();
    Optional<String> marked =
        files.stream()
            .filter(file -> file.endsWith("/" + mark))
            .map(file -> StringUtils.removeEnd(file, mark) + RunFile.NAME)
            .findFirst();
    for (String file : marked.isEmpty() ? files : List.<String>of()) {
      if (file.endsWith("/" + RunFile.NAME)
          && loads
              .read(file)
              .filter(run -> run.dataFileNames().equals(state.files()))
              .isPresent()) {
        return Optional.of(file);
      }
    }
    return marked;
  }

  /**
   * The record of the load whose rows the date has, if only compactions have touched them since.
   */
  private static Optional<String> unchangedLoad(Loads loads, DateState now) throws IOException {
    DateState state = now;
    Optional<String> record = loadWith(loads, state);
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(loads.table())) {
      Snapshot parent =
          snapshot.parentId() == null ? null : loads.table().snapshot(snapshot.parentId());
      if (record.isPresent() || parent == null || loads.isLoad(snapshot)) {
        break;
      }
      DateState before = Loads.isAnyLoad(snapshot) ? state : DateState.of(loads, parent);
      if (!before.equals(state)) {
        if (!DataOperations.REPLACE.equals(snapshot.operation())) {
          break;
        }
        state = before;
        record = loadWith(loads, state);
      }
    }
    return record;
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
