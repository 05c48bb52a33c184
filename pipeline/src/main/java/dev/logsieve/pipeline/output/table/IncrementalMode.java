package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Cleanup;
import dev.logsieve.pipeline.output.IncrementalLoad;
import dev.logsieve.pipeline.output.record.Beginning;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.rows.SourceColumn;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.collections4.MapUtils;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * Appends rows, together with the list of the files that they came from. A reload also deletes rows
 * in the same snapshot.
 */
final class IncrementalMode implements LoadMode, IncrementalLoad {
  private final TableOutput output;
  private final Set<String> forms = new HashSet<>();
  private boolean isRepair;

  /** The table when the run chose what to read, if there was one. */
  private Optional<Table> found = Optional.empty();

  /** The part of the list that fitted the table then. */
  private String current = "";

  /** The part that the run's own follows. It is the current one, unless the list was lost. */
  private String base = "";

  private boolean isLost;
  private String list = "";
  private List<LoadedFile> added = List.of();
  private @Nullable RowDeletion deletion;
  private List<DataFile> keptRows = List.of();

  IncrementalMode(TableOutput output) {
    this.output = output;
  }

  @Override
  public void begin(boolean repairs) {
    isRepair = repairs;
    found = output.load();
    found.map(output::loads).ifPresent(IncrementalMode::checkNotByDate);
    current = found.map(this::currentList).orElse("");
    isLost = found.filter(table -> ListPointer.isLost(output.table(), table)).isPresent();
    follow(current);
  }

  private void follow(String previous) {
    base = previous;
    list = FileLists.after(previous);
  }

  private String currentList(Table table) {
    return ListPointer.current(output.table(), table, isRepair);
  }

  private FileLists lists(Table table) {
    return FileLists.of(output.table(), table);
  }

  private static void checkNotByDate(Loads loads) {
    if (!ListPointer.isIncremental(loads.table()) && loads.hasAny()) {
      throw UserException.usage(
          loads.name() + " is loaded by date, so it has no list of its files for --incremental.",
          "Leave out --incremental, or name a new table.");
    }
  }

  @Override
  public boolean replaceLostList() {
    try {
      checkNotLost();
      found.ifPresent(table -> lists(table).verify(base));
      return false;
    } catch (UserException lost) {
      isLost = false;
      follow("");
      return true;
    }
  }

  private void checkNotLost() {
    if (isLost) {
      throw UserException.data(
          "Cannot tell which files "
              + output.table()
              + " has: its rows have a _source, but it has no list of files. Nothing was loaded.",
          "Run once with only the files that it has as --input, and name them all with"
              + " --mark-loaded.");
    }
  }

  @Override
  public boolean exists() {
    return found.isPresent();
  }

  @Override
  public Set<String> forms() {
    return forms;
  }

  @Override
  public List<LoadedFile> byPath(Set<String> paths) throws IOException {
    return search(new ListIndex.ByPath(paths));
  }

  @Override
  public List<LoadedFile> contents(Set<Long> keys, Collection<Beginning> beginnings)
      throws IOException {
    return search(new ListIndex.ByContent(keys, beginnings));
  }

  private List<LoadedFile> search(ListIndex.Search search) throws IOException {
    checkNotLost();
    return found.isEmpty() ? List.of() : lists(found.get()).search(base, search, forms);
  }

  @Override
  public Map<String, Long> deleteInCommit(Supplier<Engine> engine, Set<String> ids)
      throws IOException {
    deletion = null;
    if (ids.isEmpty()) {
      return Map.of();
    }
    Table table = output.load().orElseThrow();
    if (table.schema().findField(SourceColumn.ID) == null) {
      throw UserException.usage(
          output.table()
              + " has no column "
              + SourceColumn.ID
              + ", so the rows of a file cannot be found. Nothing was loaded.",
          "Use --mark-loaded to keep those rows, or load the files into a new table.");
    }
    deletion = RowDeletion.find(engine.get(), table, ids);
    return deletion.rows();
  }

  /** An older schema shows that the column was dropped and added again. */
  @Override
  public boolean hasLostSources() throws IOException {
    Table table = output.load().orElseThrow();
    int now = table.schema().findField(SourceColumn.ID).fieldId();
    return table.schemas().values().stream()
            .map(schema -> schema.findField(SourceColumn.ID))
            .anyMatch(field -> field != null && field.fieldId() != now)
        && FileRewrite.plan(table.newScan().includeColumnStats()).stream()
            .anyMatch(task -> !MapUtils.emptyIfNull(task.file().columnSizes()).containsKey(now));
  }

  @Override
  public void addToCommit(List<LoadedFile> entries) {
    added = entries;
  }

  /**
   * Only properties change, and if another run comes first, a later one finds the same files again.
   * A repair makes a snapshot, so that it can be rolled back, and must not fail.
   */
  @Override
  public void commitWithoutRows(List<LoadedFile> entries) throws IOException {
    if (found.isEmpty() || (base.isEmpty() && !isRepair)) {
      return;
    }
    if (isRepair) {
      TableOutput.retrying(() -> commitRepair(entries));
      return;
    }
    Table table = output.load().orElse(null);
    if (table == null
        || !currentList(table).equals(current)
        || (entries.isEmpty() && ListPointer.isSet(table, base))) {
      return;
    }
    if (!entries.isEmpty()) {
      lists(table).write(list, base, entries);
    }

    Cleanup.attempt(
        "note the skipped files in " + output.name(),
        () -> {
          BaseTransaction change = TableCatalog.begin(table);
          ListPointer.set(change, entries.isEmpty() ? base : list);
          TableCatalog.commitOnce(change);
        });
  }

  private void commitRepair(List<LoadedFile> entries) throws IOException {
    Table table = output.withRecords();
    if (currentList(table).equals(list)) {
      return;
    }
    check(output.loads(table));
    lists(table).write(list, base, entries);
    BaseTransaction change = TableCatalog.begin(table);
    change.newAppend().set(ListPointer.LIST, list).commit();
    ListPointer.set(change, list);
    TableCatalog.commitOnce(change);
  }

  private static RejectDeletion rejects(TableName name, Table table) {
    return new RejectDeletion(TableFiles.of(table), new RecordsFolder(name, table).path());
  }

  /** Finishes a reload that was killed after its commit. */
  static void recover(TableName name, Table table) throws IOException {
    String last = table.properties().get(ListPointer.LIST);
    if (last != null && ListPointer.isLatestLoad(table, last)) {
      rejects(name, table).finish(last);
    }
  }

  @Override
  public void stage(Engine engine, Table table, String run, TableCommitter committer)
      throws IOException {
    FileLists lists = lists(table);
    committer.unlessCommitted(() -> lists.delete(list));
    lists.write(list, base, added);
    RowDeletion rows = deletion;
    if (rows != null) {
      keptRows = rows.writeOtherRows(engine, table, DataFolder.location(output.loads(table), run));
      RejectDeletion rejects = rejects(output.table(), table);
      committer.unlessCommitted(() -> rejects.cancel(list));
      rejects.announce(list, run, rows.ids());
      committer.onceCommitted(() -> rejects.finish(list));
    }
  }

  @Override
  public long check(Loads loads) {
    checkNotByDate(loads);
    if (!currentList(loads.table()).equals(current)) {
      throw conflict(
          "Another run has loaded " + loads.name() + " meanwhile, or it was rolled back.");
    }
    return deletion == null ? 0 : deletion.rowCount();
  }

  private static UserException conflict(String cause) {
    return UserException.environment(
        cause + " This run committed nothing to it.", "Run the same command again.");
  }

  @Override
  public void apply(Transaction change, Loads loads, TableCommitter.Load load) {
    SnapshotUpdate<?> update;
    if (deletion == null) {
      AppendFiles append = change.newAppend();
      load.files().forEach(append::appendFile);
      update = append;
    } else {
      OverwriteFiles overwrite = deletion.overwrite(change);
      ListUtils.union(load.files(), keptRows).forEach(overwrite::addFile);
      update = overwrite;
    }
    load.summary().forEach(update::set);
    update.set(ListPointer.LIST, list);
    try {
      update.commit();
    } catch (ValidationException raced) {
      throw conflict(
          "Another writer has changed the rows to reload in " + loads.name() + " meanwhile.");
    }
    ListPointer.set(change, list);
  }
}
