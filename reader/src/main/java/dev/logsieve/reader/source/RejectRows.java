package dev.logsieve.reader.source;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.ByteSample;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.scan.Accounting;
import dev.logsieve.reader.scan.DecodedRow;
import dev.logsieve.reader.scan.Reject;
import dev.logsieve.reader.scan.SplitAccount;
import dev.logsieve.reader.spark.SparkInternals;
import java.util.function.Consumer;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** The option rejects: a bad line fails the task, or is kept as a row of nulls that says why. */
record RejectRows(ColumnProjection projection, boolean keep) implements Accounting {
  static final StructType TYPE =
      new StructType()
          .add("file", DataTypes.StringType)
          .add("offset", DataTypes.LongType)
          .add("reason", DataTypes.StringType)
          .add("detail", DataTypes.StringType)
          .add("raw", DataTypes.StringType);

  @Override
  public SplitAccount open(Split split, Storage storage, Consumer<InternalRow> rows) {
    DecodedRow row = projection.emptyRow(split);
    int column = ArrayUtils.indexOf(projection.schema().fieldNames(), LogsieveSource.REJECT_COLUMN);
    return new SplitAccount(split) {
      @Override
      protected void setAside(Reject reject) {
        if (!keep) {
          fail(
              UserException.data(
                  (reject.describe() + ". " + reject.cause().get()).strip(),
                  "Fix the line, or set the option rejects to keep, and find bad lines in the"
                      + " column _reject."));
        }
        if (column >= 0) {
          row.cell(column).set(describe(reject));
        }
        rows.accept(row);
      }

      @Override
      protected void fail(UserException problem) {
        throw new ReadException(problem);
      }

      /** If a file has several splits, a task cannot know that no line of it was accepted. */
      @Override
      protected void report() {
        if (split.bytes() == split.fileLength()
            && counts().accepted() == 0
            && !rejectedBytes().isText()) {
          fail(ByteSample.notText(Storage.display(split.path()), ""));
        }
      }
    };
  }

  /** Going through a String puts U+FFFD for bytes that are not UTF-8. */
  private static InternalRow describe(Reject reject) {
    return SparkInternals.row(
        UTF8String.fromString(reject.file()),
        reject.offset(),
        UTF8String.fromString(reject.rejection().reason().label()),
        UTF8String.fromString(reject.rejection().detail()),
        UTF8String.fromString(reject.raw().toString()));
  }
}
