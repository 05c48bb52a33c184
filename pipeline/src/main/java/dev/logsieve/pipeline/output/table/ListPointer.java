package dev.logsieve.pipeline.output.table;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.rows.SourceColumn;
import java.util.Optional;
import org.apache.commons.collections4.IterableUtils;
import org.apache.commons.collections4.MapUtils;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Says which of the {@link FileLists} describes a table's current snapshot.
 *
 * <p>A load names its list in its snapshot's summary, which follows a rollback but expires. It also
 * sets two table properties, the list and the id of the snapshot that it describes. Those outlive
 * the snapshot, but ignore a rollback. So this walks back from the current snapshot to the first
 * one that either of them knows. Where a snapshot on the way has expired, the table's earlier
 * metadata files still have it.
 */
final class ListPointer {
  static final String LIST = "logsieve.loaded-files";
  private static final String SNAPSHOT = LIST + ".snapshot";

  private final TableName name;
  private final Table table;
  private final PastSnapshots snapshots;
  private final boolean isRepair;

  private ListPointer(TableName name, Table table, boolean isRepair) {
    this.isRepair = isRepair;
    this.name = name;
    this.table = table;
    this.snapshots = new PastSnapshots(table);
  }

  /**
   * The list's name, or the empty text if the current snapshot has no incremental load. If that
   * cannot be told, it throws, or with {@code isRepair} gives the list that was stored last.
   */
  static String current(TableName name, Table table, boolean isRepair) {
    return new ListPointer(name, table, isRepair).find();
  }

  /**
   * Whether the table has rows from incremental loads but no trace of their list, as a copy of such
   * a table does.
   */
  static boolean isLost(TableName name, Table table) {
    return table.currentSnapshot() != null
        && table.schema().findField(SourceColumn.ID) != null
        && !isIncremental(table)
        && !new RecordsFolder(name, table).isNamed();
  }

  static boolean isIncremental(Table table) {
    return table.properties().containsKey(LIST)
        || IterableUtils.matchesAny(table.snapshots(), snapshot -> !listOf(snapshot).isEmpty());
  }

  /**
   * Whether this list is the one that was stored last, and its load is not known to be rolled back.
   */
  static boolean isLatestLoad(Table table, String list) {
    Long id = MapUtils.getLong(table.properties(), SNAPSHOT);
    return list.equals(table.properties().get(LIST))
        && id != null
        && table.currentSnapshot() != null
        && (table.snapshot(id) == null || SnapshotUtil.isAncestorOf(table, id));
  }

  private static String listOf(Snapshot snapshot) {
    return MapUtils.getString(snapshot.summary(), LIST, "");
  }

  /** Whether the properties already say that this list describes the current snapshot. */
  static boolean isSet(Table table, String list) {
    return list.equals(table.properties().get(LIST))
        && String.valueOf(table.currentSnapshot().snapshotId())
            .equals(table.properties().get(SNAPSHOT));
  }

  /** Records that the list describes the transaction's newest snapshot. */
  static void set(Transaction change, String list) {
    change
        .updateProperties()
        .set(LIST, list)
        .set(SNAPSHOT, String.valueOf(change.table().currentSnapshot().snapshotId()))
        .commit();
  }

  /**
   * Stores which list describes the current snapshot, so that earlier ones may expire. It throws
   * CommitFailedException if another writer came first.
   */
  static void pointAtCurrentSnapshot(TableName name, Table table) {
    String list =
        isIncremental(table) && table.currentSnapshot() != null ? current(name, table, false) : "";
    if (!list.isEmpty() && !isSet(table, list)) {
      BaseTransaction change = TableCatalog.begin(table);
      set(change, list);
      TableCatalog.commitOnce(change);
    }
  }

  private String find() {
    if (table.currentSnapshot() == null
        || (!isIncremental(table) && !FileLists.of(name, table).anyExists())) {
      return "";
    }
    long oldest = 0;
    for (Long id = table.currentSnapshot().snapshotId(); id != null; ) {
      if (id.toString().equals(table.properties().get(SNAPSHOT))
          && table.properties().containsKey(LIST)) {
        return requireNonNull(table.properties().get(LIST));
      }
      Snapshot snapshot = snapshots.byId(id).orElse(null);
      if (snapshot == null) {
        return cannotTell("the snapshots that would show a rollback have expired");
      }
      if (!listOf(snapshot).isEmpty()) {
        return listOf(snapshot);
      }
      if (!listOf(snapshots.original(snapshot)).isEmpty()) {
        throw UserException.data(
            "A load of "
                + name
                + " was cherry-picked, so its list of files no longer fits its rows. Nothing was"
                + " loaded.",
            "Roll the table back to the snapshot before the cherry-pick. The next run then loads"
                + " the rest.");
      }
      oldest = id;
      id = snapshot.parentId();
    }
    return !isIncremental(table) || precedesLastLoad(oldest)
        ? ""
        : cannotTell("its rows were replaced, as by CREATE OR REPLACE TABLE");
  }

  /**
   * Whether the last load descends from this snapshot. The table was then rolled back to before its
   * first load.
   */
  private boolean precedesLastLoad(long snapshot) {
    Long id = MapUtils.getLong(table.properties(), SNAPSHOT);
    while (id != null && id != snapshot) {
      id = snapshots.byId(id).map(Snapshot::parentId).orElse(null);
    }
    return id != null;
  }

  private String cannotTell(String cause) {
    if (isRepair) {
      return Optional.ofNullable(table.properties().get(LIST))
          .orElseGet(
              () ->
                  IterableUtils.toList(table.snapshots()).stream()
                      .map(ListPointer::listOf)
                      .filter(list -> !list.isEmpty())
                      .reduce("", (earlier, later) -> later));
    }
    throw UserException.data(
        "Cannot tell which files " + name + " has, since " + cause + ". Nothing was loaded.",
        "If it has all that was loaded, run once with --reload and any one loaded file, or with"
            + " --mark-loaded and one that has not grown since. If it lacks the rows of some files,"
            + " name those with --reload, and add --overwrite.");
  }
}
