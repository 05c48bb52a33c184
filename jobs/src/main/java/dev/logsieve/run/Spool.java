package dev.logsieve.run;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.expression.TermProjection;
import dev.logsieve.pipeline.ledger.LedgerAccount;
import dev.logsieve.pipeline.output.ResultWriter;
import dev.logsieve.pipeline.output.parquet.QuickParquet;
import dev.logsieve.pipeline.output.parquet.SpoolWriter;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.Projection;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a job that shares another job's reading of the JSON, kept as a Parquet file for each
 * split. Unlike persist, that survives the loss of an executor. It travels to the executors.
 */
record Spool(
    Projection projection,
    LedgerAccount.Opener accounts,
    Path folder,
    Broadcast<SerializableConfiguration> hadoop)
    implements Serializable {
  /** Spark reads thousands of rows at once however large they are, but never beyond a row group. */
  private static final long ROW_GROUP_BYTES = 24L << 20;

  /** Stands for a row with no column, as Parquet needs one. */
  private static final InternalRow BLANK = new GenericInternalRow(1);

  /** {@code result} has the columns of the job's result, if the files are to become that. */
  static Spool of(
      Engine engine, Projection projection, Scan scan, Path workFolder, Optional<StructType> result)
      throws IOException {

    Configuration settings =
        QuickParquet.spoolSettings(
            engine.spark(),
            result.orElse(stored(projection)),
            // The leading job may fill all the memory that Spark manages.
            result.isPresent()
                ? QuickParquet.options(engine.heapPerTask() / 3)
                : QuickParquet.spoolOptions(ROW_GROUP_BYTES));
    return new Spool(
        projection,
        scan.accounts(),
        Storage.child(workFolder, "spool"),
        engine.context().broadcast(new SerializableConfiguration(settings)));
  }

  private static StructType stored(Projection projection) {
    return projection.schema().isEmpty()
        ? TermProjection.numbered(List.of(DataTypes.BooleanType))
        : projection.schema();
  }

  /** One attempt at one split. It has a file only once it has a row. */
  final class Writer implements Consumer<InternalRow>, Closeable {
    private final LedgerAccount account;
    private @Nullable SpoolWriter file;

    private Writer(Split split) {
      this.account = accounts.open(split, new Storage(hadoop.value().value()), this);
    }

    LedgerAccount account() {
      return account;
    }

    @Override
    public void accept(InternalRow row) {
      if (file == null) {

        file = create();
      }
      file.accept(row.numFields() == 0 ? BLANK : row);
    }

    private SpoolWriter create() {
      Path path = Storage.child(folder, SpooledRows.fileName(account.split()));
      account.spooledTo(path);
      try {
        return new SpoolWriter(path, stored(projection), hadoop.value().value());
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }

    @Override
    public void close() throws IOException {
      SpoolWriter closing = file;
      file = null;
      IOUtils.close(closing, account);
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
    List<Path> files = accounts.ledger().spoolFiles();
    String ending = UUID.randomUUID() + QuickParquet.extension(hadoop.value().value());
    storage.createFolder(result);
    for (int index = 0; index < files.size(); index++) {
      storage.rename(
          files.get(index),
          Storage.child(result, String.format(Locale.ROOT, "part-%05d-%s", index, ending)));
    }
    return new ResultWriter.Written(
        result,
        accounts.ledger().total().accepted(),
        files.size(),
        List.of(),
        ResultWriter.OWN_WRITER);
  }
}
