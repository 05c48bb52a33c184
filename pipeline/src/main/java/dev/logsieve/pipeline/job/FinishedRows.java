package dev.logsieve.pipeline.job;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * The scanned rows that are already rows of a job's result, so that the scan's tasks can write
 * them.
 *
 * @param areAll whether they are the whole result, so that nothing is left for the job's query
 * @param fileBytes how many bytes of rows, not compressed, should make one of a partition's files
 */
public record FinishedRows(Selector selector, boolean areAll, long fileBytes) {
  /** Picks the finished rows, on the executors. */
  public interface Selector extends Serializable {
    /** Null for a row that the job's query has to see. */
    @Nullable InternalRow resultOf(InternalRow scanned);
  }

  /** Every row is finished, but those of a small partition are shuffled to gather them. */
  public static FinishedRows every(boolean isPartitioned, long fileBytes) {
    return new FinishedRows(row -> row, !isPartitioned, fileBytes);
  }

  public static FinishedRows some(Selector selector) {
    return new FinishedRows(selector, false, 0);
  }
}
