package dev.logsieve.reader.scan;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.ByteSample;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Counts the lines of one split as one task attempt reads it. What becomes of a reject, and of the
 * counts, is up to whoever asked for the scan.
 */
public abstract class SplitAccount implements Closeable {
  private final Split split;
  private final String file;
  private final Map<String, Long> tallies = new TreeMap<>();
  private ByteSample rejectedBytes = ByteSample.EMPTY;
  private long lines;
  private long accepted;
  private long rejected;
  private long blank;

  protected SplitAccount(Split split) {
    this.split = split;
    this.file = Storage.display(split.path());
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
    rejected++;
    tally(rejection.reason().label(), 1);
    tally(Counts.REJECTED_BYTES, length);
    rejectedBytes = rejectedBytes.with(raw);
    Reject reject = new Reject(file, offset, number, rejection, raw, cause);
    setAside(keepsText() ? reject : reject.withoutText());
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
   * The file is unusable, whatever is allowed of single lines. It throws, or the task ends early.
   */
  protected abstract void fail(UserException problem);

  /** The split has been read, and this account closed. */
  protected abstract void report();

  @Override
  public void close() throws IOException {}
}
