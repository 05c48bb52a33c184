package dev.logsieve.pipeline.execution.share;

import dev.logsieve.pipeline.ledger.LedgerAccount;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.records.Records;
import dev.logsieve.reader.rows.JsonDecoder;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.SplitAccount;
import dev.logsieve.reader.scan.SplitFormat;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/**
 * One reading of the JSON for all the jobs of a run. Each line is scanned once. Each job then
 * accepts or rejects it by itself, so it has the counts and rejects that it has alone.
 *
 * @param jobs only the first may give its rows to Spark. Its accounts are the scan's own.
 */
public record SharedFormat(
    List<Part> jobs, RecordFormat format, Broadcast<SerializableConfiguration> hadoop)
    implements SplitFormat {
  /** One job's share in the reading. */
  public record Part(Projection projection, LedgerAccount.Opener accounts, Feed feed)
      implements Serializable {}

  @Override
  public StructType schema() {
    return jobs.get(0).projection.schema();
  }

  @Override
  public Decoders openTask() {
    return new Task();
  }

  private final class Task implements Decoders {
    private final Storage storage = new Storage(hadoop.value().value());
    private final List<Projection.Task> tasks =
        jobs.stream().map(job -> job.projection.openTask()).toList();
    private final List<Feed.Writer> writers =
        jobs.stream().map(job -> job.feed.openTask()).toList();

    /** The current split's, for every job but the first. */
    private final List<LedgerAccount> accounts = new ArrayList<>();

    private int firstSplit = Integer.MAX_VALUE;

    @Override
    public Decoder open(
        Split split, Unpacker contents, SplitAccount first, Consumer<InternalRow> spark)
        throws IOException {
      reportAccounts();
      firstSplit = Math.min(firstSplit, split.index());
      LineScanner scanner = new LineScanner();
      Records records = new Records(contents, format, scanner);
      List<JsonDecoder.Target> targets = new ArrayList<>();
      for (int index = 0; index < jobs.size(); index++) {
        Consumer<InternalRow> rows = writers.get(index).startSplit(split, records.record(), spark);
        if (index > 0) {
          accounts.add(jobs.get(index).accounts.open(split, storage, rows));
        }
        targets.add(
            JsonDecoder.Target.bind(
                jobs.get(index).projection,
                tasks.get(index),
                scanner,
                split,
                index == 0 ? first : accounts.get(index - 1),
                rows));
      }

      return new JsonDecoder(records, scanner, targets);
    }

    private void reportAccounts() throws IOException {
      for (LedgerAccount account : accounts) {
        account.close();
        account.report();
      }
      accounts.clear();
    }

    @Override
    public void finish() throws IOException {
      tasks.forEach(Projection.Task::finish);
      reportAccounts();
      for (int index = 0; index < jobs.size(); index++) {
        jobs.get(index).accounts.ledger().addFiles(firstSplit, writers.get(index).finish());
      }
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(Stream.concat(accounts.stream(), writers.stream()).toArray(Closeable[]::new));
    }
  }

  @Override
  public Optional<String> describeWork() {
    return jobs.get(0).projection.describeWork();
  }
}
