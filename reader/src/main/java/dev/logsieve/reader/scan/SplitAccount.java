package dev.logsieve.reader.scan;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.ByteSample;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.records.Reached;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * Counts the lines of one split as one task attempt reads it. What becomes of a reject, and of the
 * counts, is up to whoever asked for the scan.
 */
public abstract class SplitAccount implements Closeable {
  private final Split split;
  private String file;
  private String source = "";
  private final Map<String, Long> acceptedBySource = new HashMap<>();
  private final Map<String, Long> excludedBySource = new HashMap<>();
  private final Map<String, Long> tallies = new TreeMap<>();
  private ByteSample rejectedBytes = ByteSample.EMPTY;

  /**
   * The rejected bytes and the count of accepted lines, since the current member of an archive
   * began.
   */
  private ByteSample rejectedInMember = ByteSample.EMPTY;

  private long acceptedBeforeMember;
  private long lines;
  private long accepted;
  private long rejected;
  private long blank;

  protected SplitAccount(Split split) {
    this.split = split;
    this.file = Storage.display(split.path());
  }

  /**
   * The lines that follow are in this file, or in this member of the split's archive. {@code id} is
   * as {@link JsonRecord#source}.
   */
  public final void enter(String name, String id) {
    leaveMember();
    countSource();
    file = name;
    source = id;
    rejectedInMember = ByteSample.EMPTY;
    acceptedBeforeMember = accepted;
  }

  private void countSource() {
    if (!source.isEmpty()) {
      acceptedBySource.put(source, accepted - acceptedBeforeMember);
    }
  }

  /** So many of the accepted records with this id have no row, as a rule has left them out. */
  public final void exclude(String id, long records) {
    excludedBySource.put(id, records);
  }

  /**
   * In an incremental load, the number of records with each id that were accepted and not excluded.
   */
  public final Map<String, Long> keptBySource() {
    countSource();
    Map<String, Long> kept = new HashMap<>(acceptedBySource);
    kept.replaceAll((id, records) -> records - excludedBySource.getOrDefault(id, 0L));
    return kept;
  }

  /** The id of the file whose lines are being read, or an empty text. */
  protected final String source() {
    return source;
  }

  /** Refuses a member that is not text, as a file would be refused. */
  final void leaveMember() {
    if (accepted == acceptedBeforeMember
        && !rejectedInMember.isText()
        && !file.equals(Storage.display(split.path()))) {
      throw ByteSample.notText(file, "");
    }
  }

  /** Is told how far an incremental load got in the split. */
  public void reach(List<Reached> contents) {}

  /** A member of the split's archive was skipped, and may hold data. */
  public void skipMember(String name) {
    LoggerFactory.getLogger(SplitAccount.class).warn("Skipped as hidden or a link: {}", name);
  }

  /** A line begins. It must end in {@link #accept}, {@link #blank} or {@link #reject}. */
  public final void line() {
    lines++;
  }

  public final void accept() {
    accepted++;
  }

  public final void blank() {
    blank++;
  }

  /**
   * {@code length} is the whole line's, in bytes. The other arguments are those of a {@link
   * Reject}.
   */
  public final void reject(
      long offset, long number, long length, Rejection rejection, Slice raw, Supplier<String> cause)
      throws IOException {
    reject(offset, number, length, rejection, raw, cause, keepsText());
  }

  /** Rejects a line whose text is withheld unless {@code mayQuote}. */
  public final void reject(
      long offset,
      long number,
      long length,
      Rejection rejection,
      Slice raw,
      Supplier<String> cause,
      boolean mayQuote)
      throws IOException {
    rejected++;
    tally(rejection.reason().label(), 1);
    tally(Counts.REJECTED_BYTES, length);
    rejectedBytes = rejectedBytes.with(raw);
    rejectedInMember = rejectedInMember.with(raw);
    Reject reject = new Reject(file, offset, number, rejection, raw, cause);
    setAside(mayQuote ? reject : reject.withoutText());
  }

  /** Whether anything of a rejected line may be stored or shown. */
  public boolean keepsText() {
    return true;
  }

  public final void tally(String name, long count) {
    if (count > 0) {
      tallies.merge(name, count, Long::sum);
    }
  }

  public final Split split() {
    return split;
  }

  public final long lines() {
    return lines;
  }

  public final long rejected() {
    return rejected;
  }

  /** Between two lines, every line is in exactly one count. */
  public final Counts counts() {
    return new Counts(split.bytes(), lines, accepted, rejected, blank, Map.copyOf(tallies));
  }

  public final ByteSample rejectedBytes() {
    return rejectedBytes;
  }

  /** Reading cannot go on, perhaps in the middle of a line. */
  final void abandon(UserException problem) {
    lines = accepted + rejected + blank;
    fail(problem);
  }

  /** Is told of the fields that appeared in the split, and of those that were asked for. */
  public void sawFields(Field root) throws IOException {}

  protected abstract void setAside(Reject reject) throws IOException;

  /**
   * The file is unusable, whatever is allowed of single lines. It throws, or the task goes on to
   * its next split.
   */
  protected abstract void fail(UserException problem);

  /** The split has been read, and this account closed. */
  protected abstract void report();

  @Override
  public void close() throws IOException {}
}
