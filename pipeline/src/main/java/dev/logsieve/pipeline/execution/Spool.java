package dev.logsieve.pipeline.execution;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.expression.NumberedColumns;
import dev.logsieve.pipeline.ledger.LedgerAccount;
import dev.logsieve.pipeline.output.write.ParquetWrite;
import dev.logsieve.pipeline.output.write.ResultWriter;
import dev.logsieve.pipeline.output.write.TaskFiles;
import dev.logsieve.pipeline.output.write.parquet.FileColumns;
import dev.logsieve.pipeline.output.write.parquet.QuickParquet;
import dev.logsieve.pipeline.output.write.parquet.RowGroupWriter;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.Projection;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a job that shares another job's reading of the JSON, kept as a Parquet file for each
 * split. Unlike persist, that survives the loss of an executor. It travels to the executors.
 *
 * @param isResult whether its files are published as they are
 */
record Spool(
    Projection projection,
    LedgerAccount.Opener accounts,
    Path folder,
    QuickParquet files,
    boolean isResult)
    implements Serializable {
  /** Spark reads thousands of rows at once however large they are, but never beyond a row group. */
  private static final long ROW_GROUP_BYTES = 24L << 20;

  /** Stands for a row with no column, as Parquet needs one. */
  private static final InternalRow BLANK = new GenericInternalRow(1);

  /**
   * For a spool that becomes a result. The leading job may fill all the memory that Spark manages.
   */
  static QuickParquet resultFiles(Engine engine, StructType columns) throws IOException {
    return QuickParquet.of(
        engine.spark(),
        FileColumns.of(columns, List.of()),
        QuickParquet.options(engine.heapPerTask() / 3));
  }

  /** For a spool that is read back. */
  static QuickParquet passingFiles(Engine engine, Projection projection) throws IOException {
    StructType columns =
        projection.schema().isEmpty()
            ? NumberedColumns.schema(List.of(DataTypes.BooleanType))
            : projection.schema();
    return QuickParquet.of(
        engine.spark(),
        FileColumns.of(columns, List.of()),
        QuickParquet.spoolOptions(ROW_GROUP_BYTES));
  }

  /** One attempt at one split. It has a file only once it has a row. */
  final class Writer implements Consumer<InternalRow>, Closeable {
    private final LedgerAccount account;
    private @Nullable RowGroupWriter file;

    private Writer(Split split) {
      this.account = accounts.open(split, files.storage(), this);
    }

    LedgerAccount account() {
      return account;
    }

    @Override
    public void accept(InternalRow row) {
      if (file == null) {

        file = create();
      }
      file.write(row.numFields() == 0 ? BLANK : row);
    }

    private RowGroupWriter create() {
      String name =
          isResult
              ? ParquetWrite.fileName(account.split().index(), UUID.randomUUID(), 0)
                  + files.extension()
              : SpooledRows.fileName(account.split());
      Path path = Storage.child(folder, name);
      account.spooledTo(path);
      try {
        return files.create(path);
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }

    @Override
    public void close() throws IOException {
      try (account;
          RowGroupWriter closing = file) {
        file = null;
        if (closing != null) {
          closing.finish();
        }
      }
    }
  }

  Writer open(Split split) {
    return new Writer(split);
  }

  boolean isEmpty() {
    return accounts.ledger().spoolFiles().isEmpty();
  }

  /** Makes its files the job's result. */
  ResultWriter.Written moveTo(Path result, Storage storage) throws IOException {
    List<Path> spooled = accounts.ledger().spoolFiles();
    TaskFiles.move(storage, spooled, result);
    return new ResultWriter.Written(
        result,
        accounts.ledger().total().accepted(),
        spooled.size(),
        List.of(),
        ResultWriter.OWN_WRITER);
  }
}
