package dev.logsieve.compare;

import dev.logsieve.reader.error.Messages;
import java.util.List;

/**
 * How an arm's rows differ from the reference arm's.
 *
 * @param extra rows that only this arm has, repeats counted
 * @param missing rows that only the reference has
 * @param note says so if the two do not even have the same columns
 */
public record Difference(
    long extra,
    long missing,
    List<String> extraExamples,
    List<String> missingExamples,
    String note) {
  String describe(String arm, String reference) {
    if (!note.isEmpty()) {
      return arm + " differs from " + reference + ": " + note;
    }
    return arm
        + " has "
        + Messages.count(extra, "row")
        + " that "
        + reference
        + " lacks, and lacks "
        + Messages.count(missing, "row")
        + " that it has.";
  }
}
