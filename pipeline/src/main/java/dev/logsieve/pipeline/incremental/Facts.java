package dev.logsieve.pipeline.incremental;

import dev.logsieve.pipeline.output.record.LoadedFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What comparing one new or changed file with the table's list, and with the other files, has
 * found.
 *
 * @param prefixes the loaded contents that it begins with, longest first
 * @param predecessor what was loaded under its name, unless it begins with that
 * @param original a longer loaded content that it is, or may be, the start of
 * @param longer another file of this load that begins with all of it
 */
record Facts(
    List<Prefix> prefixes,
    @Nullable Predecessor predecessor,
    @Nullable Original original,
    @Nullable Probe longer) {
  /**
   * A loaded content that the file begins with.
   *
   * @param isAll whether the file has no more than that
   * @param hasItsName whether the content was last loaded under the file's name
   * @param hasRival whether a different file begins with the content too, and has more
   * @param isStillThere whether the file that it was loaded from is in the input, unchanged
   */
  record Prefix(
      LoadedFile entry,
      boolean isAll,
      boolean hasItsName,
      boolean hasRival,
      boolean isStillThere) {}

  /**
   * The content that the file's name had before.
   *
   * @param isElsewhere whether that content is in another file, or was rotated away before
   * @param isMostlyKept whether the file still has at least half of a sample of its records
   * @param keepsMoreThanABanner whether shared start-up lines cannot explain the records that it
   *     still has
   * @param mayShareOnlyABanner whether it has none of its records after a short start
   * @param mayBeArrivingEdit whether it has a passage of that content, and could have half of the
   *     sample once the rest of it has arrived
   * @param mustWait whether it has several of its records, and its compression is cut too early to
   *     tell an edit from a new log
   */
  record Predecessor(
      LoadedFile entry,
      boolean isElsewhere,
      boolean isMostlyKept,
      boolean keepsMoreThanABanner,
      boolean mayShareOnlyABanner,
      boolean mayBeArrivingEdit,
      boolean mustWait) {}

  /**
   * A longer content that agrees with the file as far as can be told.
   *
   * @param isCertain whether it is known to have every record of the file
   * @param mustWait whether the file ends in the middle of a record or of its compression, or the
   *     file that could tell was replaced during the run
   * @param isSingleRecord whether the file has one whole record at most
   */
  record Original(LoadedFile entry, boolean isCertain, boolean mustWait, boolean isSingleRecord) {}
}
