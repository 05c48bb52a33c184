package dev.logsieve.reader.scan;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import org.apache.commons.io.IOUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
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

  private static final int LINES_BETWEEN_CHECKS = 4096;

  private final ReaderFactory factory;
  private final Storage storage;
  private final SplitFormat.Decoders decoders;
  private final Iterator<Split> splits;
  private final long rejectCeiling;

  /** The rows may point into the current line, so Spark must take them before the next is read. */
  private final Queue<InternalRow> rows = new ArrayDeque<>();

  private @Nullable OpenSplit open;
  private @Nullable InternalRow current;
  private long linesBefore;
  private long rejectedBefore;
  private int linesLeft = LINES_AFTER_FAILURE;

  private record OpenSplit(Unpacker contents, SplitFormat.Decoder decoder, SplitAccount account) {}

  TaskReader(ReaderFactory factory, ScanTask task) {
    this.factory = factory;
    this.storage = new Storage(factory.hadoop().value().value());
    this.decoders = factory.format().openTask();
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
        closeSplit();
        done.account.report();
      }
      if (open == null && !splits.hasNext()) {
        decoders.finish();
      }
    }
    current = rows.poll();
    return current != null;
  }

  /** Reads lines until there is a row. Returns false at the end of the split. */
  private boolean advance(OpenSplit split) throws IOException {
    try {
      while (linesLeft > 0 && split.decoder.decodeNext()) {
        if (rejectedBefore + split.account.rejected() > rejectCeiling) {
          linesLeft--;
        }
        if (!rows.isEmpty()) {
          return true;
        }
        // Spark looks for this only between rows, and a scan may give it none for a long time.
        if (split.account.lines() % LINES_BETWEEN_CHECKS == 0
            && TaskContext.get().isInterrupted()) {
          throw new TaskKilledException();
        }
      }
      split.account.leaveMember();
    } catch (UserException fatal) {
      split.account.abandon(fatal);
    }
    return false;
  }

  private @Nullable OpenSplit open(Split split) throws IOException {
    SplitAccount account = factory.accounting().open(split, storage, rows::add);
    Unpacker contents;
    try {
      contents = Unpacker.ofAll(storage, split);
    } catch (UserException fatal) {
      account.abandon(fatal);
      account.report();
      return null;
    }
    SparkInternals.setInputFile(split.uri(), split.start(), split.bytes());
    return new OpenSplit(contents, decoders.open(split, contents, account, rows::add), account);
  }

  @Override
  public InternalRow get() {
    return requireNonNull(current);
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
    try (decoders) {
      closeSplit();
    }
  }

  private void closeSplit() throws IOException {
    OpenSplit closing = open;
    open = null;
    if (closing != null) {
      linesBefore += closing.account.lines();
      rejectedBefore += closing.account.rejected();
      IOUtils.close(closing.contents, closing.account);
    }
  }
}
