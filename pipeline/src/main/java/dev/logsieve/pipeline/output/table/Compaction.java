package dev.logsieve.pipeline.output.table;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.collections4.IterableUtils;
import org.apache.commons.collections4.MapUtils;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.actions.RewriteDataFiles;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.actions.SizeBasedFileRewritePlanner;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.spark.actions.SparkActions;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.spark.sql.SparkSession;

/**
 * Joins a table's small data files with Iceberg's own action.
 *
 * @param erases whether every file that has a deleted row or a dropped column is rewritten too
 */
record Compaction(Table table, boolean erases) {
  /** The id of a schema before which no data file was written. */
  private static final String OLDEST_SCHEMA = "logsieve.oldest-schema-in-files";

  static void noteAllRewritten(Table table) {
    table.updateProperties().set(OLDEST_SCHEMA, String.valueOf(table.schema().schemaId())).commit();
  }

  /** DROP COLUMN leaves the values in the files. */
  private boolean mustEraseAColumn() {
    int oldest = PropertyUtil.propertyAsInt(table.properties(), OLDEST_SCHEMA, 0);
    return erases
        && table.schemas().values().stream()
            .filter(schema -> schema.schemaId() >= oldest)
            .anyMatch(
                schema ->
                    !table.schema().idToName().keySet().containsAll(schema.idToName().keySet()));
  }

  private Map<String, String> options() {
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
  int run(SparkSession spark) {
    RewriteDataFiles action = SparkActions.get(spark).rewriteDataFiles(table).options(options());
    if (table.currentSnapshot() != null
        && MapUtils.getLongValue(
                table.currentSnapshot().summary(), SnapshotSummary.TOTAL_DELETE_FILES_PROP)
            > 0) {
      action.option(RewriteDataFiles.REMOVE_DANGLING_DELETES, "true");
    }
    boolean rewritesAll = mustEraseAColumn();
    int schema = table.schema().schemaId();
    int files =
        (table.sortOrder().isSorted() ? action.sort() : action).execute().rewrittenDataFilesCount();
    if (rewritesAll && table.schema().schemaId() == schema) {
      noteAllRewritten(table);
    }
    return files;
  }

  /**
   * Many manifests slow every plan. One that lists a deleted file also has its least and greatest
   * values.
   */
  void rewriteManifests() {
    List<ManifestFile> manifests =
        table.currentSnapshot() == null
            ? List.of()
            : table.currentSnapshot().dataManifests(table.io());
    if (manifests.stream().anyMatch(ManifestFile::hasDeletedFiles)) {
      table.rewriteManifests().clusterBy(file -> "").commit();
    }
  }
}
