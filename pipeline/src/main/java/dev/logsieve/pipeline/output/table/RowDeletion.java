package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.reader.rows.SourceColumn;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.spark.broadcast.Broadcast;

/**
 * Deletes the rows that came from some files, by writing the data files that have any of them anew.
 * Iceberg's own reader and writer do that, in Spark's tasks, so delete files are honoured.
 *
 * @param snapshot the snapshot in which the rows were found
 * @param tasks one for each data file that has such a row
 * @param rows how many rows each id has
 */
record RowDeletion(
    Set<String> ids, long snapshot, List<FileScanTask> tasks, Map<String, Long> rows) {
  /** Reads the ids in each data file that the table's statistics do not rule out. */
  static RowDeletion find(Engine engine, Table table, Set<String> ids) throws IOException {
    long snapshot = table.currentSnapshot().snapshotId();
    List<FileScanTask> candidates = plan(table, ids);
    Broadcast<Table> shared = engine.context().broadcast(SerializableTable.copyOf(table));
    Set<String> wanted = new HashSet<>(ids);
    List<Map<String, Long>> counts =
        engine.describing(
            "find the rows to reload",
            () ->
                FileRewrite.inTasks(engine, candidates)
                    .map(task -> count(shared.value(), task, wanted))
                    .collect());
    return new RowDeletion(
        wanted,
        snapshot,
        IntStream.range(0, candidates.size())
            .filter(index -> !counts.get(index).isEmpty())
            .mapToObj(candidates::get)
            .toList(),
        counts.stream()
            .flatMap(own -> own.entrySet().stream())
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum)));
  }

  private static List<FileScanTask> plan(Table table, Set<String> ids) throws IOException {
    return FileRewrite.plan(table.newScan().filter(filter(ids)));
  }

  /** Iceberg does not compare a long IN list with the statistics, but it does compare a range. */
  private static Expression filter(Set<String> ids) {
    return Expressions.and(
        Expressions.in(SourceColumn.ID, ids),
        Expressions.and(
            Expressions.greaterThanOrEqual(SourceColumn.ID, Collections.min(ids)),
            Expressions.lessThanOrEqual(SourceColumn.ID, Collections.max(ids))));
  }

  private static String idOf(Record row) {
    return row.getField(SourceColumn.NAME) instanceof Record source
            && source.getField("id") instanceof String id
        ? id
        : "";
  }

  private static Map<String, Long> count(Table table, FileScanTask task, Set<String> ids)
      throws IOException {
    Map<String, Long> counts = new HashMap<>();
    try (CloseableIterable<Record> rows =
        FileRewrite.read(table, task, table.schema().select(SourceColumn.ID))) {
      for (Record row : rows) {
        if (ids.contains(idOf(row))) {
          counts.merge(idOf(row), 1L, Long::sum);
        }
      }
    }
    return counts;
  }

  long rowCount() {
    return rows.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Writes the other rows of the data files into a folder. */
  List<DataFile> writeOtherRows(Engine engine, Table table, String folder) throws IOException {
    Broadcast<Table> shared = engine.context().broadcast(SerializableTable.copyOf(table));
    Set<String> deleted = ids;
    // The run may have widened a partition's column since. If a file has gone meanwhile, the commit
    // fails.
    Set<String> files =
        tasks.stream().map(task -> task.file().location()).collect(Collectors.toSet());
    List<FileScanTask> current =
        plan(table, ids).stream().filter(task -> files.contains(task.file().location())).toList();
    return engine
        .describing(
            "keep the other rows of the reloaded data files",
            () ->
                FileRewrite.inTasks(engine, current)
                    .map(task -> writeOtherRows(shared.value(), task, deleted, folder))
                    .collect())
        .stream()
        .filter(file -> file.recordCount() > 0)
        .toList();
  }

  private static DataFile writeOtherRows(
      Table table, FileScanTask task, Set<String> ids, String folder) throws IOException {
    return FileRewrite.write(
        table,
        table.schema(),
        MetricsConfig.forTable(table),
        task,
        CloseableIterable.filter(
            FileRewrite.read(table, task, table.schema()), row -> !ids.contains(idOf(row))),
        folder);
  }

  /**
   * Begins a snapshot that drops the data files. It fails if another writer has changed them, or
   * has added such rows, since they were found.
   */
  OverwriteFiles overwrite(Transaction change) {
    OverwriteFiles overwrite =
        change
            .newOverwrite()
            .validateFromSnapshot(snapshot)
            .conflictDetectionFilter(filter(ids))
            .validateNoConflictingData()
            .validateNoConflictingDeletes();
    tasks.forEach(task -> overwrite.deleteFile(task.file()));
    return overwrite;
  }
}
