package dev.logsieve.pipeline.scan;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.ledger.Ledger;
import dev.logsieve.pipeline.ledger.LedgerAccount;
import dev.logsieve.pipeline.ledger.Observations;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.records.FormHint;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.Accounting;
import dev.logsieve.reader.scan.BatchScan;
import dev.logsieve.reader.scan.Counts;
import dev.logsieve.reader.scan.ReaderFactory;
import dev.logsieve.reader.scan.SplitFormat;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.fs.Path;

/** One job's reading of some files: its tasks, its counts and its rejects. */
public final class Scan {
  private final Engine engine;
  private final Source source;
  private final Ledger ledger = new Ledger();

  private final RecordFormat records;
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

  public Scan(Engine engine, Source source, InputSettings settings, Path workFolder) {
    this.engine = engine;
    this.source = source;
    this.records = settings.records();

    this.check = new ScanCheck(source, settings, ledger);
    engine.context().sc().register(ledger);
    this.accounts =
        new LedgerAccount.Opener(
            ledger, source.name(), workFolder, check.rejectCeiling(), settings.keepRejectedText());
  }

  public Rows rows() {
    return rows(source.format());
  }

  /**
   * The rows through another format, which must fill this scan's ledger as its own format would.
   */
  public Rows rows(SplitFormat format) {
    return rows(format, accounts);
  }

  /** For planning. If a user's class reads these anyway, nothing is counted or written. */
  public Rows rowsForPlanning() {
    return rows(source.format(), Accounting.none());
  }

  /** For a statement that commits by itself, and so before any count could be checked. */
  public Rows rowsThatFailOnAReject() {
    return rows(source.format(), Accounting.failingOnAReject());
  }

  private Rows rows(SplitFormat format, Accounting accounting) {
    return new Rows(
        engine,
        new BatchScan(
            source.name(),
            format.schema(),
            tasks(),
            new ReaderFactory(format, accounting, engine.hadoop()),
            source.rowBytes()));
  }

  public Counts finish() {
    return finish(rows());
  }

  /**
   * Runs any task that has not reported, since Spark ends a scan early for a LIMIT, and skips one
   * whose result it can prove empty. Then refuses the data if it is unusable.
   */
  private Counts finish(Rows rows) {
    check.checkSoFar();
    List<ScanTask> unread = unread();
    if (!unread.isEmpty()) {
      BatchScan all = rows.scan();
      new Rows(
              engine,
              new BatchScan(all.name(), all.readSchema(), unread, all.readers(), all.sizeInBytes()))
          .rdd(row -> true)
          .count();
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

  /** Why each file cannot be read or is not text, by its place in the listing. */
  public Map<Integer, UserException> unreadableFiles() {
    return unread().isEmpty() ? check.unreadableFiles() : ledger.failures();
  }

  /** As {@link ScanCheck#filesOverLimit}. It is empty until every file is read. */
  public Map<Integer, UserException> filesOverLimit(Set<Integer> gone) {
    return unread().isEmpty() ? check.filesOverLimit(gone) : Map.of();
  }

  /** Whether what has been read so far already fails the run, so that Spark can be stopped. */
  public boolean mustFail() {
    return check.mustFail();
  }

  /** Why the run will fail, going by what has been read so far. */
  public Optional<UserException> failure() {
    return check.failure();
  }

  /**
   * Finishes a scan of JSON, and refuses it if the fields that a projection reads do not appear.
   * Any task that has not reported yet is run through {@code rows}.
   */
  public FieldCheck finishAndValidate(Rows rows, Projection projection) throws IOException {
    Counts counts = finish(rows);
    Observations observed = ledger.observations();
    FieldCheck fields =
        new FieldCheck(
            projection,
            new FieldCheck.Seen(
                observed.fields(engine.storage()),
                source.listing().files(),
                observed.describeBadLines(),
                () ->
                    Uncheck.get(
                        () -> FormHint.of(engine.storage(), source.listing().files(), records))),
            "--folder-columns");
    if (counts.accepted() > 0) {
      fields.check();
    }
    return fields;
  }

  /** For a format that fills the ledgers of several scans. */
  public LedgerAccount.Opener accounts() {
    return accounts;
  }

  /** The files, and the members of archives so far, that were skipped and may hold data. */
  public List<String> skipped() {
    return ListUtils.union(source.listing().skipped(), ledger.observations().skipped());
  }

  /** For a printed result, whose rejects are not kept. */
  public Optional<String> rejectNote() {
    Counts counts = ledger.total();
    return ledger.observations().badLines().stream()
        .findFirst()
        .map(
            first ->
                ("The result leaves out "
                        + Messages.count(counts.rejected(), "rejected line")
                        + " of "
                        + Messages.number(counts.lines())
                        + ". The first is "
                        + first.text()
                        + ". "
                        + first.cause())
                    .stripTrailing());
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
