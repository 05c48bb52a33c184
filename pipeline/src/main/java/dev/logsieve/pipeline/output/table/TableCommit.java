package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The one snapshot that replaces a date's rows.
 *
 * <p>Iceberg's own commit takes some lost replies for conflicts. It then retries, and deletes the
 * manifests of the snapshot that landed. So this has Iceberg only prepare the new metadata, and
 * sends that to the catalog itself. The catalog accepts it only if the table is still as it was
 * checked, and after any error the table says what happened.
 */
final class TableCommit {
  private final TableOutput output;
  private final RerunRule rule;
  private final UUID tableId;
  private final Schema schema;
  private final List<DataFile> files;
  private final String record;
  private final Map<String, String> summary;
  private long replacedRows;

  /** The current snapshot at the last attempt. */
  private @Nullable Snapshot base;

  private volatile boolean mayHaveLanded;

  /**
   * The files were written for this table and schema. {@code record} is the location of the run's
   * _run.json.
   */
  TableCommit(
      TableOutput output,
      RerunRule rule,
      Table table,
      Schema schema,
      List<DataFile> files,
      String record,
      Map<String, String> summary) {
    this.output = output;
    this.rule = rule;
    this.tableId = table.uuid();
    this.schema = schema;
    this.files = files;
    this.record = record;
    this.summary = summary;
  }

  /** Throws unless the table still fits the files, and its date may still be replaced. */
  void check() throws IOException {
    check(current());
  }

  private void check(Loads loads) throws IOException {
    for (Types.NestedField field : TypeUtil.indexById(schema.asStruct()).values()) {
      Type type = loads.table().schema().findType(field.fieldId());
      if (type == null
          || (type.isNestedType()
              ? type.typeId() != field.type().typeId()
              : !SchemaMatch.fits(field.type(), type))) {
        throw UserException.usage(
            "The columns of " + loads.name() + " were replaced or dropped during the run.",
            "Run again.");
      }
    }
    replacedRows = new ReplaceCheck(loads, rule).check();
  }

  /**
   * It is loaded anew, since the metadata file that an older object knows may have been deleted.
   */
  private Loads current() {
    return output.loads(
        output
            .load()
            .filter(table -> table.uuid().equals(tableId))
            .orElseThrow(
                () ->
                    UserException.usage(
                        "The table of " + output + " was dropped or renamed during the run.",
                        "Run again.")));
  }

  void run() throws IOException {
    try {
      output.retrying(this::attempt);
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
  }

  private void attempt() throws IOException {
    Loads before = current();
    if (before.has(record)) {
      return;
    }
    // An earlier attempt that is still on its way cannot land once the table has another snapshot.
    mayHaveLanded &= Objects.equals(base, before.table().currentSnapshot());
    base = before.table().currentSnapshot();
    check(before);
    BaseTransaction change = prepare(before);
    // A Hadoop catalog would accept a stale commit if the metadata files after it had been deleted
    // meanwhile.
    if (!metadataFile(current().table()).equals(change.startMetadata().metadataFileLocation())) {
      throw new CommitFailedException("another writer keeps changing it");
    }
    boolean wasInDoubt = mayHaveLanded;
    mayHaveLanded = true;
    try {
      change.underlyingOps().commit(change.startMetadata(), change.currentMetadata());
    } catch (Exception failure) {
      if (current().has(record)) {
        return;
      }
      // Such as a missing permission. A conflict may be a lost reply in disguise.
      if (failure instanceof CleanableFailure && !(failure instanceof CommitFailedException)) {
        mayHaveLanded = wasInDoubt;
      }
      throw failure instanceof RuntimeException unchecked
          ? unchecked
          : new CommitStateUnknownException(failure);
    }
  }

  /** Writes the manifests, and commits nothing. */
  private BaseTransaction prepare(Loads loads) {
    Transaction change = loads.table().newTransaction();
    OverwriteFiles overwrite = change.newOverwrite().overwriteByRowFilter(loads.rows());
    files.forEach(overwrite::addFile);
    summary.forEach(overwrite::set);
    overwrite.commit();
    change
        .updateProperties()
        .set(loads.lastLoadKey(), new Path(record).getParent().getName())
        .commit();
    return (BaseTransaction) change;
  }

  private static String metadataFile(Table table) {
    return ((HasTableOperations) table).operations().current().metadataFileLocation();
  }

  /** If so, the run's files must stay. */
  boolean mayHaveLanded() {
    return mayHaveLanded;
  }

  long replacedRows() {
    return replacedRows;
  }
}
