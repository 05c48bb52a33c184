package dev.logsieve.reader.files;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import java.io.Serializable;

/**
 * The longest record, or row of a list, that is read, and the name by which the user changes that.
 */
public record LineLimit(int bytes, String option) implements Serializable {
  public static final String DEFAULT = "64MiB";

  public static LineLimit parse(String text, String option) {
    return new LineLimit((int) Values.size(text, 16, 1 << 30), option);
  }

  public Rejection rejection() {
    return new Rejection(
        RejectReason.TOO_LONG, "longer than " + option + ", " + Messages.size(bytes));
  }
}
