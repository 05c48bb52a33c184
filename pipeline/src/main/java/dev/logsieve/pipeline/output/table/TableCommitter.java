package dev.logsieve.pipeline.output.table;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.error.Cleanup;
import dev.logsieve.pipeline.output.Committer;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The one snapshot that adds a run's rows to a table.
 *
 * <p>Iceberg's own commit takes some lost replies for conflicts. It then retries, and deletes the
 * manifests of the snapshot that landed. So this has Iceberg only prepare the new metadata, and
 * sends that to the catalog itself. The catalog accepts it only if the table is still as it was
 * checked. After an error, this reloads the table to see whether the commit succeeded.
 */
final class TableCommitter implements Committer {
  private final TableOutput output;
  private final LoadMode mode;
  private final WorkFolder workFolder;

  /** Steps that delete the run's files in the table. An abort runs them from another thread. */
  private final List<IORunnable> rollback = new CopyOnWriteArrayList<>();

  private final List<IORunnable> tidying = new ArrayList<>();
  private @Nullable Load sealed;
  private long replacedRows;

  /** The current snapshot at the last attempt. */
  private @Nullable Snapshot base;

  private volatile boolean mayHaveLanded;

  /**
   * A sealed result.
   *
   * @param table as it was when the files were written
   * @param record the location of the run's _run.json
   * @param properties those of the table that the commit sets
   */
  record Load(
      Table table,
      List<DataFile> files,
      String record,
      Map<String, String> summary,
      Map<String, String> properties) {}

  TableCommitter(TableOutput output, LoadMode mode, Storage storage, Path workFolder) {
    this.output = output;
    this.mode = mode;
    this.workFolder = new WorkFolder(storage, workFolder);
  }

  void open() throws IOException {
    workFolder.create();
  }

  void deleteUnlessCommitted(Table table, String folder) {
    unlessCommitted(() -> TableFiles.of(table).deleteFolder(folder));
  }

  void unlessCommitted(IORunnable step) {
    rollback.add(step);
  }

  /** For tidying that the commit makes safe. */
  void onceCommitted(IORunnable step) {
    tidying.add(step);
  }

  void take(Load load) {
    sealed = load;
  }

  private Load sealed() {
    return requireNonNull(sealed);
  }

  @Override
  public void prepare() throws IOException {
    check(current());
  }

  /** Throws unless the table still fits the files, and the run may still be committed. */
  private void check(Loads loads) throws IOException {
    for (Types.NestedField field :
        TypeUtil.indexById(sealed().table.schema().asStruct()).values()) {
      Type type = loads.table().schema().findType(field.fieldId());
      if (type == null || !SchemaChange.fits(field.type(), type)) {
        throw UserException.environment(
            "The columns of " + loads.name() + " were replaced or dropped during the run.",
            "Run again.");
      }
    }
    replacedRows = mode.check(loads);
  }

  /**
   * Loads the table anew, since the metadata file that an older object knows may have been deleted.
   */
  private Loads current() {
    return output.loads(
        output
            .load()
            .filter(table -> table.uuid().equals(sealed().table.uuid()))
            .orElseThrow(
                () ->
                    UserException.usage(
                        "The table of " + output + " was dropped or renamed during the run.",
                        "Run again.")));
  }

  @Override
  public void commit() throws IOException {
    try {
      TableOutput.retrying(this::attempt);
    } catch (RuntimeException failure) {
      if (mayHaveLanded) {
        throw UserException.environment(
            "The catalog did not say whether "
                + output
                + " was committed: "
                + output.describe(failure),
            "It has all the old rows or all the new, and no file was deleted. Running again is"
                + " safe.");
      }
      throw UserException.behind(failure)
          .orElseGet(
              () ->
                  UserException.environment(
                      "Could not commit " + output + ": " + output.describe(failure),
                      "Its rows are as they were. Fix that, and run again."));
    }
    output.committed(sealed());
    tidying.forEach(step -> Cleanup.attempt("delete the old rejects of " + output.name(), step));
    TableFiles files = TableFiles.of(sealed().table);
    Cleanup.attempt(
        "mark the run as committed",
        () ->
            files.write(
                StringUtils.removeEnd(sealed().record, RunFile.NAME) + RunFile.SUCCESS,
                new byte[0]));
    Cleanup.attempt(
        "delete an old failure report",
        () -> files.io().deleteFile(output.loads(sealed().table).reportFile()));
  }

  private void attempt() throws IOException {
    Loads before = current();
    if (before.has(sealed().record)) {
      return;
    }
    // An earlier attempt that is still on its way cannot land once the table has another snapshot.
    mayHaveLanded &= Objects.equals(base, before.table().currentSnapshot());
    base = before.table().currentSnapshot();
    check(before);
    BaseTransaction change = newMetadata(before);
    TableCatalog.checkIsCurrent(change, current().table());
    boolean wasInDoubt = mayHaveLanded;
    mayHaveLanded = true;
    try {
      TableCatalog.commitOnce(change);
    } catch (Exception failure) {
      if (current().has(sealed().record)) {
        return;
      }
      // The catalog definitely refused, for example for lack of permission. A reported conflict may
      // be a commit whose reply was lost.
      if (failure instanceof CleanableFailure && !(failure instanceof CommitFailedException)) {
        mayHaveLanded = wasInDoubt;
      }
      throw failure instanceof RuntimeException unchecked
          ? unchecked
          : new CommitStateUnknownException(failure);
    }
  }

  /** Writes the manifests, and commits nothing. */
  private BaseTransaction newMetadata(Loads loads) {
    BaseTransaction change = TableCatalog.begin(loads.table());
    mode.apply(change, loads, sealed());
    UpdateProperties properties = change.updateProperties();
    sealed().properties.forEach(properties::set);
    properties.commit();
    return change;
  }

  @Override
  public void close() {
    workFolder.close();
    if (!mayHaveLanded) {
      rollback.forEach(step -> Cleanup.attempt("delete the run's files in " + output.name(), step));
    }
  }

  @Override
  public String toString() {
    return output.toString();
  }

  long replacedRows() {
    return replacedRows;
  }
}
