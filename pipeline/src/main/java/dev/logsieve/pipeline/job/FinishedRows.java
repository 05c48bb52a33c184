package dev.logsieve.pipeline.job;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Those of a job's scanned rows that are already rows of its result, so that the scan's tasks can
 * write them.
 *
 * @param areAll whether every scanned row is one. Only such a job may have partitions.
 * @param fileBytes how many bytes of rows, not compressed, should make one of a partition's files
 */
public record FinishedRows(Selector selector, boolean areAll, long fileBytes) {
  /** It travels to the executors. */
  public interface Selector extends Serializable {
    /** Null for a row that the job's query has to see. */
    @Nullable InternalRow resultOf(InternalRow scanned);
  }

  public static FinishedRows all(long fileBytes) {
    return new FinishedRows(row -> row, true, fileBytes);
  }

  public static FinishedRows some(Selector selector) {
    return new FinishedRows(selector, false, 0);
  }
}
