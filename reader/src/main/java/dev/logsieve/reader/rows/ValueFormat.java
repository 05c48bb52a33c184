package dev.logsieve.reader.rows;

import dev.logsieve.reader.json.TimeFormat;
import java.io.Serializable;

/**
 * How values are decoded.
 *
 * @param isGuessed whether the types come from a sample that the user has not seen. Then nothing
 *     may be lost to them: a quoted value fits a number's type only if the sample would have taken
 *     it for a number, and all of the envelope that has no column is rescued. A null is not
 *     rescued, since it has no column only because it says nothing of its type.
 */
public record ValueFormat(TimeFormat times, boolean isGuessed) implements Serializable {
  /** For types that the user declared. */
  public static ValueFormat declared(TimeFormat times) {
    return new ValueFormat(times, false);
  }
}
