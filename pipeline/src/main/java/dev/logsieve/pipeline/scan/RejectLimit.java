package dev.logsieve.pipeline.scan;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import java.io.Serializable;
import java.math.BigDecimal;

/** How many rejects a run tolerates: a count, or a percentage of the lines that are not blank. */
public sealed interface RejectLimit extends Serializable {
  static RejectLimit parse(String typed) {
    String text = typed.strip();
    if (text.matches("\\d{1,18}")) {
      return new Count(Long.parseLong(text));
    }
    if (text.matches("(\\d+\\.?\\d*|\\.\\d+) *%")) {
      BigDecimal percent = new BigDecimal(text.replace("%", "").strip());
      if (percent.compareTo(BigDecimal.valueOf(100)) <= 0) {
        return new Percent(percent);
      }
    }
    throw Values.wrong(typed, "a count such as 100, or a share up to 100% such as 0.1%");
  }

  /** The most rejects allowed among so many lines. */
  long allowedAmong(long lines);

  /** The most bytes that the rejects may have, among so many in all. */
  long allowedBytesAmong(long bytes);

  /** A fixed number of lines. */
  record Count(long most) implements RejectLimit {
    @Override
    public long allowedAmong(long lines) {
      return most;
    }

    @Override
    public long allowedBytesAmong(long bytes) {
      return bytes;
    }

    @Override
    public String toString() {
      return Messages.number(most);
    }
  }

  /**
   * A share of the lines. It also limits their bytes, since one bad line may hold most of the
   * records.
   */
  record Percent(BigDecimal percent) implements RejectLimit {
    /**
     * Bad lines are often longer than good ones, so their share of the bytes may be this many times
     * as large.
     */
    private static final int BYTES_FACTOR = 10;

    @Override
    public long allowedBytesAmong(long bytes) {
      return allowedAmong(BYTES_FACTOR * bytes);
    }

    @Override
    public long allowedAmong(long lines) {
      return percent.multiply(BigDecimal.valueOf(lines)).movePointLeft(2).longValue();
    }

    @Override
    public String toString() {
      return percent.toPlainString() + "%";
    }
  }
}
