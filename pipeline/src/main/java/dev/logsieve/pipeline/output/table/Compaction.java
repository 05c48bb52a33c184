package dev.logsieve.pipeline.output.table;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.collections4.IterableUtils;
import org.apache.commons.collections4.MapUtils;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.actions.RewriteDataFiles;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.actions.SizeBasedFileRewritePlanner;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.spark.actions.SparkActions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.spark.sql.SparkSession;

/**
 * Joins a table's small data files with Iceberg's own action.
 *
 * @param erases whether every file that has a deleted row or a dropped column is rewritten too
 */
record Compaction(Table table, boolean erases) {
  /** How many fields had been dropped when all the data files were last rewritten. */
  private static final String ERASED_FIELDS = "logsieve.erased-fields";

  private static int droppedFields(Table table) {
    TableMetadata metadata = ((HasTableOperations) table).operations().current();
    return metadata.lastColumnId() - TypeUtil.indexById(metadata.schema().asStruct()).size();
  }

  static void noteAllRewritten(Table table) {
    table.updateProperties().set(ERASED_FIELDS, String.valueOf(droppedFields(table))).commit();
  }

  /**
   * DROP COLUMN leaves the values in the files. Their statistics may leave a field out, and the
   * property ignores a rollback, so both are asked.
   */
  private boolean mustEraseAColumn() throws IOException {
    return erases
        && (droppedFields(table) > PropertyUtil.propertyAsInt(table.properties(), ERASED_FIELDS, 0)
            || FileRewrite.plan(table.newScan().includeColumnStats()).stream()
                .flatMap(task -> MapUtils.emptyIfNull(task.file().columnSizes()).keySet().stream())
                .anyMatch(
                    field ->
                        table.schema().findField(field) == null
                            && !MetadataColumns.metadataFieldIds().contains(field)));
  }

  private Map<String, String> options() throws IOException {
    Map<String, String> options =
        new HashMap<>(Map.of(SizeBasedFileRewritePlanner.MIN_INPUT_FILES, "2"));
    if (erases) {
      options.put(BinPackRewriteFilePlanner.DELETE_FILE_THRESHOLD, "1");
    }
    options.put(SizeBasedFileRewritePlanner.REWRITE_ALL, String.valueOf(mustEraseAColumn()));
    return options;
  }

  /** How many files it would rewrite. */
  int countFiles() throws IOException {
    if (table.currentSnapshot() == null) {
      return 0;
    }
    BinPackRewriteFilePlanner planner = new BinPackRewriteFilePlanner(table);
    planner.init(options());
    try (CloseableIterable<RewriteFileGroup> groups = planner.plan().groups()) {
      return IterableUtils.toList(groups).stream().mapToInt(RewriteFileGroup::inputFileNum).sum();
    }
  }

  /** Returns how many files it has rewritten. */
  int run(SparkSession spark) throws IOException {
    RewriteDataFiles action = SparkActions.get(spark).rewriteDataFiles(table).options(options());
    if (table.currentSnapshot() != null
        && MapUtils.getLongValue(
                table.currentSnapshot().summary(), SnapshotSummary.TOTAL_DELETE_FILES_PROP)
            > 0) {
      action.option(RewriteDataFiles.REMOVE_DANGLING_DELETES, "true");
    }
    boolean rewritesAll = mustEraseAColumn();
    int dropped = droppedFields(table);
    int files =
        (table.sortOrder().isSorted() ? action.sort() : action).execute().rewrittenDataFilesCount();
    if (rewritesAll && droppedFields(table) == dropped) {
      noteAllRewritten(table);
    }
    return files;
  }

  /**
   * Many manifests slow every plan. One that lists a deleted file also has its least and greatest
   * values.
   */
  void rewriteManifests() {
    if (table.currentSnapshot() == null) {
      return;
    }
    if (erases
        && table.currentSnapshot().deleteManifests(table.io()).stream()
            .anyMatch(ManifestFile::hasDeletedFiles)) {
      // Any commit of data leaves out a manifest that has no live file.
      table.newAppend().commit();
    }
    if (table.currentSnapshot().dataManifests(table.io()).stream()
        .anyMatch(ManifestFile::hasDeletedFiles)) {
      table.rewriteManifests().clusterBy(file -> "").commit();
    }
  }
}
