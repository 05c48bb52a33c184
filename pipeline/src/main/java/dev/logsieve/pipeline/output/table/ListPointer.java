package dev.logsieve.pipeline.output.table;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import org.apache.commons.collections4.IterableUtils;
import org.apache.commons.collections4.MapUtils;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;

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

  private ListPointer(TableName name, Table table) {
    this.name = name;
    this.table = table;
    this.snapshots = new PastSnapshots(table);
  }

  /** The list's name, or the empty text if the current snapshot has no incremental load. */
  static String current(TableName name, Table table) {
    return new ListPointer(name, table).find();
  }

  static boolean isIncremental(Table table) {
    return table.properties().containsKey(LIST)
        || IterableUtils.matchesAny(table.snapshots(), snapshot -> !listOf(snapshot).isEmpty());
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

  private String find() {
    if (table.currentSnapshot() == null
        || (!isIncremental(table) && !new FileLists(name, table).anyExists())) {
      return "";
    }
    for (Long id = table.currentSnapshot().snapshotId(); id != null; ) {
      if (id.toString().equals(table.properties().get(SNAPSHOT))
          && table.properties().containsKey(LIST)) {
        return requireNonNull(table.properties().get(LIST));
      }
      Snapshot snapshot = snapshots.byId(id).orElseThrow(this::cannotTell);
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
      id = snapshot.parentId();
    }
    return "";
  }

  private UserException cannotTell() {
    return UserException.data(
        "Cannot tell which files "
            + name
            + " has, since the snapshots that would show a rollback have expired. Nothing was"
            + " loaded.",
        ("If no load was rolled back, run ALTER TABLE %s SET TBLPROPERTIES ('%s' = '%d')."
                + " Otherwise also set '%s' to the name, without its ending, of the last file in"
                + " %s whose load still stands.")
            .formatted(
                name,
                SNAPSHOT,
                table.currentSnapshot().snapshotId(),
                LIST,
                Secrets.mask(new FileLists(name, table).folder())));
  }
}
