package dev.logsieve.reader.scan;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import java.io.Serializable;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;

/** How a scan treats rejects and counts. It travels to the executors. */
public interface Accounting extends Serializable {
  /** {@code rows} takes any row that stands for a reject. */
  SplitAccount open(Split split, Storage storage, Consumer<InternalRow> rows);

  /** A task with more rejects than this stops reading, since the scan must fail anyway. */
  default long rejectCeiling() {
    return Long.MAX_VALUE;
  }

  /** Drops the rejects and the counts. A file that cannot be read still fails the task. */
  static Accounting none() {
    return uncounted(false);
  }

  /** Drops the counts. The first reject fails the task. */
  static Accounting failingOnAReject() {
    return uncounted(true);
  }

  private static Accounting uncounted(boolean failsOnAReject) {
    return (split, storage, rows) ->
        new SplitAccount(split) {
          @Override
          protected void setAside(Reject reject) {
            if (failsOnAReject) {
              fail(
                  UserException.data(
                      (reject.describe() + ". " + reject.cause().get()).strip(),
                      "A statement that writes keeps no rejects. Fix the line, or load the files"
                          + " with ingest or query."));
            }
          }

          @Override
          protected void fail(UserException problem) {
            throw problem;
          }

          @Override
          protected void report() {}
        };
  }
}
