package dev.logsieve.reader.scan;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileBytes;
import dev.logsieve.reader.files.Lines;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.jspecify.annotations.Nullable;

/**
 * Reads the splits of one task, line by line, and has each account report when its split is done.
 */
final class TaskReader implements PartitionReader<InternalRow> {
  /** How far to read on once the scan must fail, so that the message can show several bad lines. */
  private static final int LINES_AFTER_FAILURE = 10_000;

  private final ReaderFactory factory;
  private final Storage storage;
  private final Iterator<Split> splits;
  private final long rejectCeiling;
  private final Queue<InternalRow> rows = new ArrayDeque<>();
  private @Nullable OpenSplit open;
  private @Nullable InternalRow row;
  private long linesBefore;
  private long rejectedBefore;
  private int linesLeft = LINES_AFTER_FAILURE;

  private record OpenSplit(
      InputStream stream, Lines lines, SplitFormat.Decoder decoder, SplitAccount account) {}

  TaskReader(ReaderFactory factory, ScanTask task) {
    this.factory = factory;
    this.storage = new Storage(factory.hadoop().value().value());
    this.splits = task.splits().iterator();
    this.rejectCeiling = factory.accounting().rejectCeiling();
  }

  @Override
  public boolean next() throws IOException {
    while (rows.isEmpty() && (open != null || (linesLeft > 0 && splits.hasNext()))) {
      if (open == null) {
        open = open(splits.next());
      } else if (!advance(open)) {
        OpenSplit done = open;
        done.decoder.finish();
        close();
        done.account.report();
      }
    }
    row = rows.poll();
    return row != null;
  }

  /** Reads lines until there is a row. Says false at the end of the split. */
  private boolean advance(OpenSplit current) throws IOException {
    try {
      while (linesLeft > 0 && current.lines.next()) {
        current.decoder.decode();
        if (rejectedBefore + current.account.rejected() > rejectCeiling) {
          linesLeft--;
        }
        if (!rows.isEmpty()) {
          return true;
        }
      }
    } catch (UserException fatal) {
      abandon(current.account, fatal);
    }
    return false;
  }

  private @Nullable OpenSplit open(Split split) throws IOException {
    SplitAccount account = factory.accounting().open(split, storage, rows::add);
    InputStream stream;
    try {
      stream =
          FileBytes.open(
              storage, split.path(), split.fileLength(), Lines.openingOffset(split.start()));
    } catch (UserException fatal) {
      abandon(account, fatal);
      account.report();
      return null;
    }
    SparkInternals.setInputFile(
        Secrets.mask(split.path().toUri().toString()).replaceFirst("^file:/+", "file:///"),
        split.start(),
        split.bytes());
    stream = factory.format().prepare(stream);
    int buffer = (int) Math.min(Lines.BUFFER_BYTES, 4 * split.bytes() + 4096);
    Lines lines = new Lines(stream, split.start(), split.end(), factory.maxLine(), buffer);
    return new OpenSplit(
        stream, lines, factory.format().open(split, lines, account, rows::add), account);
  }

  private void abandon(SplitAccount account, UserException fatal) {
    linesLeft = 0;
    account.abandon(fatal);
  }

  @Override
  public InternalRow get() {
    return requireNonNull(row);
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    SplitAccount account = open == null ? null : open.account;
    return ScanMetrics.values(
        linesBefore + (account == null ? 0 : account.lines()),
        rejectedBefore + (account == null ? 0 : account.rejected()));
  }

  @Override
  public void close() throws IOException {
    OpenSplit closing = open;
    open = null;
    if (closing != null) {
      linesBefore += closing.account.lines();
      rejectedBefore += closing.account.rejected();
      try {
        closing.stream.close();
      } finally {
        closing.account.close();
      }
    }
  }
}
