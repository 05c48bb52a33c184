package dev.logsieve.pipeline.scan;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.error.UserException;
import dev.logsieve.pipeline.input.FileBytes;
import dev.logsieve.pipeline.input.Lines;
import dev.logsieve.pipeline.input.ScanTask;
import dev.logsieve.pipeline.input.Split;
import dev.logsieve.pipeline.ledger.SplitAccount;
import dev.logsieve.pipeline.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.jspecify.annotations.Nullable;

/**
 * Reads the splits of one task, and enters each in the ledger when it is done.
 *
 * <p>Bad data does not fail the task, as Spark would only try it again. The task ends early, the
 * ledger carries the reason to the driver, and the {@link Gate} refuses the run.
 */
final class TaskReader implements PartitionReader<InternalRow> {
  /** How far to read on when the run is lost, so that the message can show several bad lines. */
  private static final int LINES_OF_GRACE = 10_000;

  private final ReaderFactory factory;
  private final Storage storage;
  private final Iterator<Split> splits;
  private final Queue<InternalRow> rows = new ArrayDeque<>();
  private @Nullable OpenSplit open;
  private @Nullable InternalRow row;
  private long rejectedBefore;
  private int grace = LINES_OF_GRACE;

  private record OpenSplit(
      Split split,
      InputStream stream,
      Lines lines,
      SplitFormat.Decoder decoder,
      SplitAccount account) {}

  TaskReader(ReaderFactory factory, ScanTask task) {
    this.factory = factory;
    this.storage = new Storage(factory.hadoop().value().value());
    this.splits = task.splits().iterator();
  }

  @Override
  public boolean next() throws IOException {
    while (rows.isEmpty() && (open != null || (grace > 0 && splits.hasNext()))) {
      if (open == null) {
        open = open(splits.next());
      } else if (!advance(open)) {
        OpenSplit done = open;
        done.decoder.finish();
        close();
        rejectedBefore += done.account.rejected();
        factory.ledger().add(done.account);
      }
    }
    row = rows.poll();
    return row != null;
  }

  /** Reads lines until there is a row. Says false at the end of the split. */
  private boolean advance(OpenSplit current) throws IOException {
    try {
      while (grace > 0 && current.lines.next()) {
        current.decoder.decode();
        if (rejectedBefore + current.account.rejected() > factory.hopeless()) {
          grace--;
        }
        if (!rows.isEmpty()) {
          return true;
        }
      }
    } catch (UserException fatal) {
      giveUp(current.account, fatal);
    }
    return false;
  }

  private @Nullable OpenSplit open(Split split) throws IOException {
    SplitAccount account = new SplitAccount(split, storage, factory.rejectFolder());
    InputStream stream;
    try {
      stream =
          FileBytes.open(
              storage, split.path(), split.fileLength(), Lines.openingOffset(split.start()));
    } catch (UserException fatal) {
      giveUp(account, fatal);
      factory.ledger().add(account);
      return null;
    }
    stream = factory.format().prepare(stream);
    int buffer = (int) Math.min(Lines.BUFFER_BYTES, 4 * split.bytes() + 4096);
    Lines lines = new Lines(stream, split.start(), split.end(), factory.maxLine(), buffer);
    return new OpenSplit(
        split, stream, lines, factory.format().open(split, lines, account, rows::add), account);
  }

  private void giveUp(SplitAccount account, UserException fatal) {
    account.observations().fatal(fatal);
    grace = 0;
  }

  @Override
  public InternalRow get() {
    return requireNonNull(row);
  }

  @Override
  public void close() throws IOException {
    OpenSplit closing = open;
    open = null;
    if (closing != null) {
      try {
        closing.stream.close();
      } finally {
        closing.account.close();
      }
    }
  }
}
