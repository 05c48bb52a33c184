package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.collections4.IterableUtils;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.PropertyUtil;

/**
 * The upkeep of one table. Each step is one commit or deletes only what nothing names, so a run
 * that is killed leaves a whole table, and the next one does the rest.
 */
final class Maintenance {
  private static final int ATTEMPTS = 5;

  private final TableName name;
  private final TableCatalog catalog;
  private final Upkeep upkeep;
  private final Engine engine;
  private final Consumer<String> out;

  private Maintenance(
      TableName name, TableCatalog catalog, Upkeep upkeep, Engine engine, Consumer<String> out) {
    this.name = name;
    this.catalog = catalog;
    this.upkeep = upkeep;
    this.engine = engine;
    this.out = out;
  }

  static void run(
      TableName name, Upkeep upkeep, Storage storage, Supplier<Engine> engine, Consumer<String> out)
      throws IOException {
    try (TableCatalog catalog = new TableCatalog(name, storage)) {
      Table table = catalog.loadOwn();
      if (!PropertyUtil.propertyAsBoolean(table.properties(), TableProperties.GC_ENABLED, true)) {
        throw UserException.usage(
            name + " has gc.enabled=false, so none of its files may be deleted.",
            "Unset that property if no other table shares its files.");
      }
      Optional<Retention> retention =
          upkeep
              .keep()
              .map(
                  keep ->
                      Retention.of(name, table, keep, upkeep.timeColumn(), upkeep.times().zone()));
      Retype.check(table, upkeep.retype());
      new Maintenance(name, catalog, upkeep, engine.get(), out).run(retention, storage);
    }
  }

  private Table table() {
    return catalog.loadOwn();
  }

  private void run(Optional<Retention> retention, Storage storage) throws IOException {
    if (!upkeep.isDryRun()) {
      TableOutput.retrying(() -> new RecordsFolder(name, table()).establish(storage));
      IncrementalMode.recover(name, table());
    }
    try (OtherRuns runs = OtherRuns.of(table(), storage, upkeep.isDryRun())) {
      if (retention.isPresent()) {
        deleteOld(retention.get(), runs);
      }
      if (!upkeep.retype().isEmpty()) {
        retype(runs);
      }
      compact();
      OrphanFiles orphans = new OrphanFiles(name, this::table, engine, runs);
      expireSnapshots(orphans);
      OrphanFiles.Found found = orphans.find();
      if (!upkeep.isDryRun()) {
        orphans.delete(found);
      }
      say("Removed", "remove", Messages.count(found.abandoned().size(), "orphan file") + ".");
      found
          .otherTable()
          .ifPresent(
              file ->
                  out.accept(
                      "Other files are left alone, since another table shares the location, or did."
                          + " If it was dropped, delete its metadata files, such as "
                          + Secrets.mask(file)));
      if (upkeep.erases() && !upkeep.isDryRun()) {
        reportWhatStays(found);
      }
    }
  }

  private void say(String done, String toDo, String what) {
    out.accept((upkeep.isDryRun() ? "Would " + toDo : done) + " " + what);
  }

  /** Does a step again if a load has changed the same files meanwhile. */
  private void beside(String step, IORunnable work) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        engine.describing(
            "maintain: " + step,
            () -> {
              work.run();
              return true;
            });
        return;
      } catch (Exception failure) {
        boolean isConflict =
            Stream.of(ValidationException.class, CommitFailedException.class)
                .anyMatch(type -> ExceptionUtils.indexOfType(failure, type) >= 0);
        if (!isConflict) {
          throw failure;
        }
        if (attempt == ATTEMPTS) {
          throw UserException.environment(
              "Could not " + step + " " + name + ": " + catalog.describe(failure),
              "The table is whole. If another writer keeps changing it, run again later.");
        }
      }
    }
  }

  private void deleteOld(Retention retention, OtherRuns runs) throws IOException {
    beside(
        "delete the old rows of",
        () -> {
          long rows = retention.countRows(engine.spark());
          if (rows > 0 && !upkeep.isDryRun()) {
            retention.deleteRows(engine.spark());
          }
          say("Deleted", "delete", Messages.count(rows, "row") + " " + retention.describe() + ".");
        });
    Table table = table();
    List<String> records = retention.oldRecords(table, runs);
    if (!upkeep.isDryRun()) {
      retention.deleteRecords(table, records);
    }
    say(
        "Deleted",
        "delete",
        Messages.count(records.size(), "file") + " of older records and rejects.");
  }

  private void retype(OtherRuns runs) throws IOException {
    if (upkeep.isDryRun()) {
      say("", "rewrite", "every data file, for " + Schemas.ddl(upkeep.retype()) + ".");
      return;
    }
    Retype retype = new Retype(engine, upkeep, runs.ownDataFolder(table()));
    TableOutput.retrying(() -> retype.attempt(this::table));
    out.accept("Retyped " + Schemas.ddl(upkeep.retype()) + ". " + retype.describe());
  }

  private void compact() throws IOException {
    beside(
        "compact",
        () -> {
          Compaction compaction = new Compaction(table(), upkeep.erases());
          int files = upkeep.isDryRun() ? compaction.countFiles() : compaction.run(engine.spark());
          say("Compacted", "compact", Messages.count(files, "data file") + ".");
        });
    if (!upkeep.isDryRun()) {
      beside(
          "rewrite the manifests of",
          () -> new Compaction(table(), upkeep.erases()).rewriteManifests());
    }
  }

  private void expireSnapshots(OrphanFiles orphans) throws IOException {
    Table table = table();
    List<Snapshot> expiring = expiring(table);
    if (!upkeep.isDryRun() && !expiring.isEmpty()) {
      // Loads learn two things from old snapshots. Both are stored elsewhere first.
      ReplaceCheck.vouchForUnchangedDates(name, table);
      TableOutput.retrying(() -> ListPointer.pointAtCurrentSnapshot(name, table()));
      orphans.noteFilesOfOldSnapshots(table);
      ExpireSnapshots expiry = table().expireSnapshots();
      expiring.forEach(snapshot -> expiry.expireSnapshotId(snapshot.snapshotId()));
      expiry.expireOlderThan(0).commit();
    }
    say("Expired", "expire", Messages.count(expiring.size(), "snapshot") + ".");
  }

  /** A branch's own retention would win over any age, so an erasure names the snapshots itself. */
  private List<Snapshot> expiring(Table table) {
    if (upkeep.erases()) {
      return IterableUtils.toList(table.snapshots()).stream()
          .filter(
              snapshot ->
                  table.refs().values().stream()
                      .noneMatch(ref -> ref.snapshotId() == snapshot.snapshotId()))
          .toList();
    }
    ExpireSnapshots expiry = table.expireSnapshots();
    upkeep
        .keepHistory()
        .ifPresent(age -> expiry.expireOlderThan(Instant.now().minus(age).toEpochMilli()));
    return expiry.apply();
  }

  private void reportWhatStays(OrphanFiles.Found orphans) {
    if (!orphans.young().isEmpty()) {
      out.accept(
          "These data files are in no snapshot, but may belong to a writer that is still running. A"
              + " run in three days removes them: "
              + Messages.some(orphans.young(), 10));
    }
    Set<String> refs = new TreeSet<>(table().refs().keySet());
    refs.remove(SnapshotRef.MAIN_BRANCH);
    if (!refs.isEmpty()) {
      throw UserException.data(
          "These tags or branches of "
              + name
              + " may still have deleted rows: "
              + Messages.some(refs, 10)
              + ".",
          "Remove them with logsieve sql and ALTER TABLE ... DROP TAG or DROP BRANCH, and run"
              + " again.");
    }
  }
}
