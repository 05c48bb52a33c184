package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.output.record.RunFile;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.collections4.MapUtils;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/** A table's snapshots, and those expired ones that its earlier metadata files still have. */
final class PastSnapshots {
  private final Table table;
  private final Deque<TableMetadata.MetadataLogEntry> earlierMetadata;
  private final Map<Long, Snapshot> known = new HashMap<>();

  PastSnapshots(Table table) {
    TableMetadata metadata = ((HasTableOperations) table).operations().current();
    this.table = table;
    this.earlierMetadata = new ArrayDeque<>(metadata.previousFiles());
    add(metadata);
  }

  private void add(TableMetadata metadata) {
    metadata.snapshots().forEach(snapshot -> known.putIfAbsent(snapshot.snapshotId(), snapshot));
  }

  Optional<Snapshot> byId(long id) {
    return find(() -> Optional.ofNullable(known.get(id)));
  }

  /** The snapshot that a cherry-pick has copied, or else the snapshot itself. */
  Snapshot original(Snapshot snapshot) {
    return Optional.ofNullable(
            MapUtils.getLong(snapshot.summary(), SnapshotSummary.SOURCE_SNAPSHOT_ID_PROP))
        .flatMap(this::byId)
        .map(this::original)
        .orElse(snapshot);
  }

  /** Whether the table still has the load with this record. It is empty if no snapshot can tell. */
  Optional<Boolean> stands(String record) {
    String run = Loads.runOf(record) + "/" + RunFile.NAME;
    return find(() ->
            known.values().stream().filter(load -> Loads.recordOf(load).endsWith(run)).findFirst())
        .flatMap(this::isAncestor);
  }

  /** Reads no more files than it must, the newest first. */
  private Optional<Snapshot> find(Supplier<Optional<Snapshot>> lookup) {
    Optional<Snapshot> found = lookup.get();
    while (found.isEmpty() && !earlierMetadata.isEmpty()) {
      String file = earlierMetadata.removeLast().file();
      if (TableFiles.of(table).exists(file)) {
        add(TableMetadataParser.read(table.io(), file));
        found = lookup.get();
      }
    }
    return found;
  }

  /**
   * Whether the current snapshot descends from this one. It is empty if a snapshot between them is
   * gone.
   */
  private Optional<Boolean> isAncestor(Snapshot snapshot) {
    Set<Long> earlier = new HashSet<>();
    for (Long id = snapshot.parentId();
        id != null;
        id = byId(id).map(Snapshot::parentId).orElse(null)) {
      earlier.add(id);
    }
    for (Long id = table.currentSnapshot().snapshotId(); id != null && !earlier.contains(id); ) {
      if (id == snapshot.snapshotId()) {
        return Optional.of(true);
      }
      Optional<Snapshot> step = byId(id);
      if (step.isEmpty()) {
        return Optional.empty();
      }
      id = step.get().parentId();
    }
    return Optional.of(false);
  }
}
