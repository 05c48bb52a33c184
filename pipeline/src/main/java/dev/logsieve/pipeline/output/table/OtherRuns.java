package dev.logsieve.pipeline.output.table;

import dev.logsieve.reader.files.Entry;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileInfo;
import org.jspecify.annotations.Nullable;

/**
 * Tells which uncommitted files of a table nobody will commit any more. A run's files have its id
 * in their path. On HDFS and the local disk, its {@link WorkFolder} shows whether it is alive. For
 * any other file, only its age can tell.
 */
final class OtherRuns implements AutoCloseable {
  /** Iceberg's own default. */
  private static final Duration LONGEST_RUN = Duration.ofDays(3);

  private final Instant started = Instant.now();
  private final String ownId = UUID.randomUUID().toString();
  private final Set<String> alive = new HashSet<>();
  private final Map<String, WorkFolder> killed = new HashMap<>();
  private final Storage storage;
  private final Optional<Path> workFolders;
  private @Nullable WorkFolder own;

  private OtherRuns(Storage storage, Optional<Path> workFolders) {
    this.storage = storage;
    this.workFolders = workFolders;
  }

  /**
   * Load the table anew after this, since a run that has ended may have committed. A dry run takes
   * no lock, and so goes by age.
   */
  static OtherRuns of(Table table, Storage storage, boolean isDryRun) throws IOException {
    OtherRuns runs =
        new OtherRuns(
            storage,
            TableOutput.onDisk(table.location(), storage)
                .map(location -> Storage.child(location, WorkFolder.PARENT)));
    if (!isDryRun && runs.workFolders.isPresent() && storage.exists(runs.workFolders.get())) {
      for (Entry entry : storage.list(runs.workFolders.get())) {
        runs.probe(entry.name(), new WorkFolder(storage, entry.path()));
      }
    }
    return runs;
  }

  private void probe(String id, WorkFolder folder) {
    try {
      if (folder.hasLock() && folder.tryLock()) {
        killed.put(id, folder);
      } else if (folder.hasLock()) {
        alive.add(id);
      }
    } catch (IOException endedOrPrivate) {
      alive.add(id);
    }
  }

  /** A folder for data files, which the next maintenance empties if this one is killed. */
  String ownDataFolder(Table table) throws IOException {
    if (workFolders.isPresent()) {
      own = new WorkFolder(storage, Storage.child(workFolders.get(), ownId));
      own.create();
    }
    return DataFolder.root(table) + "/" + ownId;
  }

  /** For a file that the table does not name. */
  boolean hasAbandoned(FileInfo file) {
    String path = file.location();
    return alive.stream().noneMatch(path::contains)
        && (path.contains(ownId)
            || killed.keySet().stream().anyMatch(path::contains)
            || Instant.ofEpochMilli(file.createdAtMillis()).isBefore(started.minus(LONGEST_RUN)));
  }

  /**
   * The work folders are the only sign that their runs were killed, so they go after those runs'
   * files.
   */
  void deleteWorkFolders() {
    killed.values().forEach(WorkFolder::close);
    Optional.ofNullable(own).ifPresent(WorkFolder::close);
  }

  @Override
  public void close() {
    killed.values().forEach(WorkFolder::unlock);
    Optional.ofNullable(own).ifPresent(WorkFolder::unlock);
  }
}
