package dev.logsieve.pipeline.incremental;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.incremental.Facts.Original;
import dev.logsieve.pipeline.incremental.Facts.Predecessor;
import dev.logsieve.pipeline.incremental.Facts.Prefix;
import dev.logsieve.pipeline.incremental.Verdict.Doubt;
import dev.logsieve.pipeline.incremental.Verdict.Hold;
import dev.logsieve.pipeline.incremental.Verdict.Load;
import dev.logsieve.pipeline.incremental.Verdict.PartOf;
import dev.logsieve.pipeline.incremental.Verdict.Repeat;
import dev.logsieve.pipeline.incremental.Verdict.Wait;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of a file. These are all the rules of an incremental load, and they read
 * nothing.
 */
final class Rules {
  private Rules() {}

  /** The first case that applies decides. {@code form} is this run's {@code --records}. */
  static Verdict decide(Facts facts, String form) {
    Prefix prefix = continued(facts.prefixes());
    Original original = facts.original();

    if (prefix != null && prefix.entry().isHeld()) {
      return new Hold(Doubt.EDITED, prefix.entry());
    }
    if (prefix != null && prefix.isAll() && !prefix.entry().isWaiting()) {
      return new Repeat(prefix.entry(), true);
    }
    if (original != null && original.mustWait()) {
      return new Wait(original.entry());
    }
    if (!isConclusive(prefix) && isEdited(facts)) {
      return new Hold(Doubt.EDITED, requireNonNull(facts.predecessor()).entry());
    }
    if (facts.predecessor() != null && facts.predecessor().mustWait()) {
      return new Wait(facts.predecessor().entry());
    }
    if (facts.longer() != null) {
      return new PartOf(facts.longer());
    }
    if (original != null) {
      return original.isCertain()
          ? new Repeat(original.entry(), false)
          : new Hold(Doubt.MAY_BE_A_COPY, original.entry());
    }
    if (prefix == null) {
      return new Load(null);
    }
    return List.of("", form).contains(prefix.entry().content().form())
        ? new Load(prefix.entry())
        : new Hold(Doubt.OTHER_FORM, prefix.entry());
  }

  /** The longest of the contents that a file begins with that it may repeat or continue. */
  static @Nullable Prefix continued(List<Prefix> prefixes) {
    return prefixes.stream().filter(Rules::mayContinue).findFirst().orElse(null);
  }

  private static boolean mayContinue(Prefix prefix) {
    if (prefix.entry().isHeld()) {
      // Under its own name an edited file is judged anew, since its old content may have turned up.
      return !prefix.hasItsName();
    }
    boolean mayBeStartUpLine = prefix.entry().content().isSingleRecord() && prefix.isStillThere();
    return prefix.isAll() || (!mayBeStartUpLine && (prefix.hasItsName() || !prefix.hasRival()));
  }

  /** Whether beginning with this content settles which log a file is. */
  static boolean isConclusive(@Nullable Prefix prefix) {
    return prefix != null && (prefix.isAll() || !prefix.entry().content().isSingleRecord());
  }

  /** Whether a file repeats or continues a log that is loaded. */
  static boolean isKnownLog(Facts facts) {
    Prefix prefix = continued(facts.prefixes());
    return prefix != null && isConclusive(prefix) && !prefix.entry().isHeld();
  }

  private static boolean isEdited(Facts facts) {
    Predecessor before = facts.predecessor();
    Original original = facts.original();
    if (before == null) {
      return false;
    }
    if (before.mayBeArrivingEdit() && original == null) {
      return true;
    }
    // A log that was truncated and has its start-up line again was not edited.
    return before.isMostlyKept()
        && (!before.isElsewhere() || before.keepsMoreThanABanner())
        && (original == null || !original.isSingleRecord());
  }
}
