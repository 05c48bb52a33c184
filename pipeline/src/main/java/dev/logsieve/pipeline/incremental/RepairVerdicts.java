package dev.logsieve.pipeline.incremental;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.incremental.Facts.Predecessor;
import dev.logsieve.pipeline.incremental.Verdict.Doubt;
import dev.logsieve.pipeline.incremental.Verdict.Hold;
import dev.logsieve.pipeline.incremental.Verdict.Load;
import dev.logsieve.pipeline.incremental.Verdict.Mark;
import dev.logsieve.pipeline.incremental.Verdict.PartOf;
import dev.logsieve.pipeline.incremental.Verdict.Reload;
import dev.logsieve.pipeline.incremental.Verdict.Repeat;
import dev.logsieve.pipeline.incremental.Verdict.Wait;
import dev.logsieve.pipeline.output.record.LoadedContent;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.error.UserException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Changes the verdicts of the files that the user has named. Each content is then still loaded
 * through one file at most.
 */
final class RepairVerdicts {
  private final Repairs repairs;
  private final Map<Probe, Verdict> verdicts;
  private final Map<Probe, Facts> facts;
  private final Predicate<LoadedFile> isInTheInput;

  /** The file through which each content is loaded. */
  private final Map<LoadedFile, Probe> loaders = new HashMap<>();

  /** The ids of the logs that some file is known to belong to by its bytes. */
  private final Set<String> recognisedIds = new HashSet<>();

  RepairVerdicts(
      Repairs repairs,
      Map<Probe, Verdict> verdicts,
      Map<Probe, Facts> facts,
      Predicate<LoadedFile> isInTheInput) {
    this.repairs = repairs;
    this.verdicts = verdicts;
    this.facts = facts;
    this.isInTheInput = isInTheInput;
    verdicts.forEach(
        (probe, verdict) -> {
          if (verdict instanceof Load load && load.earlier() != null) {
            loaders.put(load.earlier(), probe);
          }
          if (verdict instanceof Hold hold && hold.doubt() == Doubt.OTHER_FORM) {
            loaders.put(hold.earlier(), probe);
          }
          LoadedFile log = recognised(verdict);
          if (log != null) {
            recognisedIds.add(log.content().id());
          }
        });
  }

  /**
   * Returns the contents that are replaced on no better evidence than a name and a banner. Throws
   * if a file cannot be reloaded exactly.
   */
  List<LoadedFile> apply() {
    List<Probe> reloaded = new ArrayList<>();
    List<LoadedFile> byName = new ArrayList<>();
    for (Probe named : List.copyOf(verdicts.keySet())) {
      if (repairs.reload().contains(named.file().path())) {
        Probe probe = loaderOf(named);
        boolean isProved = isProved(probe);
        if (verdicts.computeIfPresent(probe, this::reloaded) instanceof Reload reload
            && !isProved) {
          byName.add(reload.earlier());
        }
        reloaded.add(probe);
      } else if (repairs.mark().contains(named.file().path())) {
        verdicts.computeIfPresent(named, this::marked);
      }
    }
    check(reloaded);
    return byName;
  }

  /** Whether the file's bytes show which log it is, even if that log turns up in another file. */
  private boolean isProved(Probe probe) {
    Verdict verdict = requireNonNull(verdicts.get(probe));
    Predecessor before = requireNonNull(facts.get(probe)).predecessor();
    if (verdict instanceof Hold hold && hold.doubt() == Doubt.EDITED) {
      return before == null || !before.mayShareOnlyABanner();
    }
    return verdict instanceof Reload || recognised(verdict) != null;
  }

  /** The file through which the rows of this one are loaded: itself, or a longer one. */
  private Probe loaderOf(Probe named) {
    Probe probe = verdicts.get(named) instanceof PartOf part ? part.other() : named;
    return verdicts.get(probe) instanceof Repeat repeat && repeat.isAll()
        ? loaders.computeIfAbsent(repeat.earlier(), first -> probe)
        : probe;
  }

  /** A file that only has the name of the old content is another log, and gets an id of its own. */
  private Verdict reloaded(Probe probe, Verdict verdict) {
    LoadedFile earlier = earlier(probe, verdict);
    if (earlier == null) {
      return verdict instanceof Hold || (verdict instanceof Wait && !probe.member().isEmpty())
          ? new Load(null)
          : verdict;
    }
    return recognised(verdict) == null
        ? new Reload(earlier, probe.newId(), 0)
        : new Reload(earlier, earlier.content().id(), edition(probe, earlier));
  }

  /**
   * If a longer file that is not named begins with this one, it is continued from this one's end.
   */
  private Verdict marked(Probe probe, Verdict verdict) {
    if (verdict instanceof PartOf part) {
      return !repairs.names(part.other().file()) && verdicts.get(part.other()) instanceof Load load
          ? new Mark(
              load.earlier(), load.earlier() == null ? 0 : load.earlier().content().edition())
          : verdict;
    }
    if (verdict instanceof Repeat || verdict instanceof Reload) {
      return verdict;
    }
    if (verdict instanceof Hold hold && hold.doubt() == Doubt.MAY_BE_A_COPY) {
      return new Repeat(hold.earlier(), false);
    }
    LoadedFile earlier = recognised(verdict);
    return new Mark(earlier, earlier == null ? 0 : edition(probe, earlier));
  }

  /**
   * An edited file gets an edition of its own, so that its old version is still known if that is
   * delivered again. It takes over that of the entry under which it was held back.
   */
  private long edition(Probe probe, LoadedFile earlier) {
    return requireNonNull(facts.get(probe)).prefixes().stream()
        .map(prefix -> prefix.entry().content())
        .filter(content -> content.id().equals(earlier.content().id()))
        .map(LoadedContent::edition)
        .findFirst()
        .orElseGet(probe::stamp);
  }

  /** The content that a file repeats, continues or is an edit of. */
  private static @Nullable LoadedFile recognised(Verdict verdict) {
    if (verdict instanceof Load load) {
      return load.earlier();
    }
    if (verdict instanceof Repeat repeat && repeat.isAll()) {
      return repeat.earlier();
    }
    return verdict instanceof Hold hold && hold.doubt() != Doubt.MAY_BE_A_COPY
        ? hold.earlier()
        : null;
  }

  /**
   * The content whose rows came from this file. That may be the old content of its name, if no
   * other file has taken that over.
   */
  private @Nullable LoadedFile earlier(Probe probe, Verdict verdict) {
    if (recognised(verdict) != null || verdict instanceof Wait || verdict instanceof Reload) {
      return recognised(verdict);
    }
    Predecessor before = requireNonNull(facts.get(probe)).predecessor();
    LoadedFile old =
        before != null ? before.entry() : verdict instanceof Repeat part ? part.earlier() : null;
    if (old == null || recognisedIds.contains(old.content().id())) {
      return null;
    }
    // A run may have seen the file since it was cut short or emptied, and taken that for a
    // rotation.
    boolean wasCut =
        (verdict instanceof Repeat || (probe.whole() != null && probe.whole().length() == 0))
            && old.name().equals(probe.name())
            && !isInTheInput.test(old);
    return wasCut || (before != null && !before.isElsewhere()) ? old : null;
  }

  private void check(List<Probe> reloaded) {
    Map<String, Probe> byId = new HashMap<>();
    for (Probe probe : reloaded) {
      if (verdicts.get(probe) instanceof Reload reload) {
        Probe other = byId.put(reload.earlier().content().id(), probe);
        if (other != null && !other.equals(probe)) {
          throw UserException.usage(
              other.name()
                  + " and "
                  + probe.name()
                  + " are two versions of one log, so reloading both would repeat its rows. Nothing"
                  + " was loaded.",
              "Reload the version that the table should have.");
        }
      }
    }
    for (Probe probe : reloaded) {
      if (verdicts.get(probe) instanceof Repeat part
          && !part.isAll()
          && !byId.containsKey(part.earlier().content().id())) {
        throw UserException.usage(
            probe.name()
                + " is only the start of "
                + part.earlier().name()
                + ", so its rows cannot be replaced alone. Nothing was loaded.",
            "Reload the longer file, or leave this one out of --reload.");
      }
    }
  }
}
