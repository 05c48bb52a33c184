package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.error.Cleanup;
import dev.logsieve.pipeline.output.IncrementalLoad;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;

/** Appends rows, together with the list of the files that they came from. */
final class IncrementalMode implements LoadMode, IncrementalLoad {
  private final TableOutput output;

  /** The list by which the run chose what to read. */
  private String base = "";

  /** The run's own list, which follows the base. */
  private String list = "";

  private List<LoadedFile> added = List.of();

  IncrementalMode(TableOutput output) {
    this.output = output;
  }

  @Override
  public List<LoadedFile> loadedFiles() {
    Optional<Table> table = output.load();
    table.map(output::loads).ifPresent(IncrementalMode::checkNotByDate);
    base = table.map(found -> ListPointer.current(output.table(), found)).orElse("");
    list = FileLists.after(base);
    return table.map(found -> new FileLists(output.table(), found).read(base)).orElse(List.of());
  }

  private static void checkNotByDate(Loads loads) {
    if (!ListPointer.isIncremental(loads.table()) && loads.hasAny()) {
      throw UserException.usage(
          loads.name() + " is loaded by date, so it has no list of its files for --incremental.",
          "Leave out --incremental, or name a new table.");
    }
  }

  @Override
  public void addToCommit(List<LoadedFile> entries) {
    added = entries;
  }

  /**
   * Only properties change, so there is no snapshot. If another run comes first, a later one finds
   * the same files again.
   */
  @Override
  public void commitWithoutRows(List<LoadedFile> entries) throws IOException {
    Table table = base.isEmpty() ? null : output.load().orElse(null);
    if (table == null
        || !ListPointer.current(output.table(), table).equals(base)
        || (entries.isEmpty() && ListPointer.isSet(table, base))) {
      return;
    }
    BaseTransaction change = (BaseTransaction) table.newTransaction();
    if (!entries.isEmpty()) {
      new FileLists(output.table(), table).write(list, base, entries);
    }
    ListPointer.set(change, entries.isEmpty() ? base : list);
    Cleanup.attempt(
        "note the skipped files in " + output.name(),
        () -> change.underlyingOps().commit(change.startMetadata(), change.currentMetadata()));
  }

  @Override
  public void stage(Table table, TableCommitter committer) throws IOException {
    FileLists lists = new FileLists(output.table(), table);
    committer.unlessCommitted(() -> lists.delete(list));
    lists.write(list, base, added);
    lists.rivalsOf(list).forEach(rival -> committer.onceCommitted(() -> lists.delete(rival)));
  }

  @Override
  public long check(Loads loads) {
    checkNotByDate(loads);
    if (!ListPointer.current(loads.name(), loads.table()).equals(base)) {
      throw UserException.environment(
          "Another run has loaded "
              + loads.name()
              + " meanwhile, or it was rolled back. This run committed nothing to it.",
          "Run again to load what is still missing.");
    }
    return 0;
  }

  @Override
  public void apply(Transaction change, Loads loads, TableCommitter.Load load) {
    AppendFiles append = change.newAppend();
    load.files().forEach(append::appendFile);
    load.summary().forEach(append::set);
    append.set(ListPointer.LIST, list).commit();
    ListPointer.set(change, list);
  }
}
