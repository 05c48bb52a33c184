package dev.logsieve.pipeline.output.table;

import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.commons.io.FilenameUtils;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.CloseableIterable;

/** The names of a date's data files and delete files in one snapshot, and its number of rows. */
record DateState(Set<String> files, long rows) {
  static DateState of(Loads loads, Snapshot snapshot) throws IOException {
    Set<String> files = new HashSet<>();
    long rows = 0;
    boolean isByDate = !ListPointer.isIncremental(loads.table());
    try (CloseableIterable<FileScanTask> tasks =
        loads
            .table()
            .newScan()
            .useSnapshot(snapshot.snapshotId())
            .filter(loads.rows())
            .planFiles()) {
      for (FileScanTask task : tasks) {
        if (isByDate) {
          checkPartitioned(loads, task);
        }
        files.add(FilenameUtils.getName(task.file().location()));
        rows += task.file().recordCount();
        for (DeleteFile deletes : task.deletes()) {
          // Deletion vectors share a file, and each has its own offset in it.
          boolean isNew = files.add(deletes.location() + "#" + deletes.contentOffset());
          rows -=
              isNew && deletes.content() == FileContent.POSITION_DELETES
                  ? deletes.recordCount()
                  : 0;
        }
      }
    }
    return new DateState(files, Math.max(0, rows));
  }

  private static void checkPartitioned(Loads loads, FileScanTask task) {
    if (!TableLayout.partitions(task.spec()).contains(TableLayout.LOAD_DATE)) {
      throw UserException.usage(
          loads.name()
              + " has files from before it was partitioned by "
              + TableLayout.LOAD_DATE
              + ", so a date cannot be replaced whole.",
          "Rewrite them with Iceberg's rewrite_data_files and its option rewrite-all.");
    }
  }
}
