package dev.logsieve.reader.scan;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import java.util.function.Supplier;

/**
 * A line that is set aside. It holds only until the next line is read.
 *
 * @param offset where the line starts, in uncompressed bytes
 * @param number the line's number in its file, or 0 if that is not known
 * @param cause works out the likely cause, or an empty text
 */
public record Reject(
    String file, long offset, long number, Rejection rejection, Slice raw, Supplier<String> cause) {
  /** The reject's place and reason, as messages show them. */
  public String describe() {
    return file
        + (number > 0 ? ":" + number : " at byte " + offset)
        + ": "
        + rejection.reason().label()
        + (rejection.detail().isEmpty() ? "" : ": " + Messages.printable(rejection.detail()));
  }

  /** Returns a copy with only the place and the reason. */
  public Reject withoutText() {
    return new Reject(file, offset, number, rejection.withoutText(), new Slice(), cause);
  }
}
