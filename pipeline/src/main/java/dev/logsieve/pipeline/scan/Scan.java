package dev.logsieve.pipeline.scan;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.ledger.Ledger;
import dev.logsieve.pipeline.ledger.LedgerAccount;
import dev.logsieve.pipeline.ledger.Observations;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.BatchScan;
import dev.logsieve.reader.scan.Counts;
import dev.logsieve.reader.scan.ReaderFactory;
import dev.logsieve.reader.scan.ScanRdd;
import dev.logsieve.reader.scan.ScanTable;
import dev.logsieve.reader.scan.SplitFormat;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One reading of some files: its tasks, its ledger, and its rows as a DataFrame or an RDD. */
public final class Scan implements Rows {
  private final Engine engine;
  private final Source source;
  private final Ledger ledger = new Ledger();
  private final ReaderFactory readers;
  private final ScanCheck check;
  private final LedgerAccount.Opener accounts;

  /**
   * What to read.
   *
   * @param name "input" or "list", for messages and plans
   * @param rowBytes an upper bound on the size of the rows, if Spark may broadcast them when small
   * @param limitOption how the user raises the reject limit
   */
  public record Source(
      String name,
      FileListing listing,
      SplitFormat format,
      List<ScanTask> tasks,
      OptionalLong rowBytes,
      RejectLimit rejectLimit,
      String limitOption) {}

  /** With no work folder, it writes nothing. */
  public Scan(Engine engine, Source source, InputSettings settings, @Nullable Path workFolder) {
    this.engine = engine;
    this.source = source;

    this.check = new ScanCheck(source, settings, ledger);
    engine.context().sc().register(ledger);
    this.accounts =
        new LedgerAccount.Opener(
            ledger, source.name(), workFolder, check.rejectCeiling(), settings.keepRejectedText());
    this.readers =
        new ReaderFactory(source.format(), accounts, engine.hadoop(), settings.maxLine());
  }

  @Override
  public StructType schema() {
    return source.format().schema();
  }

  @Override
  public Dataset<Row> dataFrame() {
    return ScanTable.load(
        engine.spark(),
        new ScanTable(new BatchScan(source.name(), tasks(), readers, source.rowBytes())));
  }

  @Override
  public JavaRDD<Row> rdd() {
    return rdd(SparkInternals.toRow(schema()));
  }

  /** The rows with no conversion. Each is valid only until {@code mapper} returns. */
  public <T> JavaRDD<T> rdd(org.apache.spark.api.java.function.Function<InternalRow, T> mapper) {
    return ScanRdd.of(engine.context(), tasks(), readers, mapper).setName("scan " + source.name());
  }

  /**
   * Reads any split that has not reported, since Spark skips a scan whose result it can prove
   * empty. Then refuses the data if it is unusable.
   */
  public Counts finish() {
    check.checkSoFar();
    List<ScanTask> unread = unread();
    if (!unread.isEmpty()) {
      ScanRdd.of(engine.context(), unread, readers, row -> true).count();
      check.checkSoFar();
    }
    if (!unread().isEmpty()) {
      throw new IllegalStateException("some splits of the " + source.name() + " did not report");
    }
    Counts counts = ledger.total();
    check.check(counts);
    return counts;
  }

  private List<ScanTask> unread() {
    return tasks().stream()
        .filter(
            task -> !task.splits().stream().allMatch(split -> ledger.hasReported(split.index())))
        .toList();
  }

  /** Whether what has been read so far already fails the run. */
  public boolean mustFail() {
    return check.mustFail();
  }

  /** The reason, if it does. */
  public Optional<UserException> failure() {
    return check.failure();
  }

  /** Holds the fields that a projection reads against those that appeared. */
  public FieldCheck fields(Projection projection) throws IOException {
    Observations observed = ledger.observations();
    return new FieldCheck(
        projection,
        new FieldCheck.Seen(
            observed.fields(engine.storage()),
            source.listing().files(),
            observed.describeBadLines()),
        "--folder-columns");
  }

  /** For another scan of the same tasks to keep this one's accounts too. */
  public LedgerAccount.Opener accounts() {
    return accounts;
  }

  public Ledger ledger() {
    return ledger;
  }

  public Source source() {
    return source;
  }

  public List<ScanTask> tasks() {
    return source.tasks();
  }

  public int splitCount() {
    return tasks().stream().mapToInt(task -> task.splits().size()).sum();
  }
}
