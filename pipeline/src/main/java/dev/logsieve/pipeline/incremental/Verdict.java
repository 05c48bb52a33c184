package dev.logsieve.pipeline.incremental;

import dev.logsieve.pipeline.output.record.LoadedFile;
import org.jspecify.annotations.Nullable;

/** What becomes of a file, or of a member of an archive. */
sealed interface Verdict {
  /** The file is read, from where {@code earlier} ended if that is not null. */
  record Load(@Nullable LoadedFile earlier) implements Verdict {}

  /** The table has all of it. {@code isAll} says whether it has all of {@code earlier} in turn. */
  record Repeat(LoadedFile earlier, boolean isAll) implements Verdict {}

  /** Another file begins with all of it, and that one is loaded. */
  record PartOf(Probe other) implements Verdict {}

  /** It is cut short, and may yet become a copy or an edit of {@code earlier}, which is longer. */
  record Wait(LoadedFile earlier) implements Verdict {}

  /** Loading it could repeat rows of {@code earlier}, so the user must decide. */
  record Hold(Doubt doubt, LoadedFile earlier) implements Verdict {}

  /**
   * The user has asked that it is read from its start, in place of the rows of {@code earlier}. Its
   * new rows get {@code id}.
   */
  record Reload(LoadedFile earlier, String id, long edition) implements Verdict {}

  /**
   * The user has asked that it counts as loaded, as a later state of {@code earlier} if that is not
   * null.
   */
  record Mark(@Nullable LoadedFile earlier, long edition) implements Verdict {}

  /** Why a file is held back. */
  enum Doubt {
    EDITED,
    OTHER_FORM,
    MAY_BE_A_COPY
  }
}
