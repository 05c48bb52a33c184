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
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.collections4.SetUtils;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The files that the user has named with --reload and --mark-loaded. */
public record Repairs(Set<Path> reload, Set<Path> mark) {
  public static final Repairs NONE = new Repairs(Set.of(), Set.of());

  /**
   * Throws unless each path or glob names a file of the input, and no file is named by both flags.
   */
  public static Repairs of(
      Storage storage, FileListing input, List<String> reload, List<String> mark)
      throws IOException {
    Repairs repairs =
        new Repairs(
            among(storage, input, reload, "--reload"),
            among(storage, input, mark, "--mark-loaded"));
    for (Path both : SetUtils.intersection(repairs.reload, repairs.mark)) {
      throw UserException.usage(
          "Both --reload and --mark-loaded name " + Storage.display(both) + ".",
          "Give each file to one of them.");
    }
    return repairs;
  }

  private static Set<Path> among(
      Storage storage, FileListing input, List<String> typedPaths, String flag) throws IOException {
    Set<Path> chosen = new HashSet<>();
    for (String typed : typedPaths) {
      List<Path> files = filesAt(storage, input, typed, flag);
      if (files.isEmpty()) {
        throw UserException.usage(
            flag + " " + Secrets.mask(typed) + " names no readable file of the input.",
            "Give a path or a glob among "
                + Secrets.mask(input.roots())
                + ". A member of an archive is settled with its archive.");
      }
      chosen.addAll(files);
    }
    return chosen;
  }

  /** A file is found by its real place, however its path was typed. */
  private static List<Path> filesAt(Storage storage, FileListing input, String typed, String flag)
      throws IOException {
    Set<Path> named;
    try {
      named =
          FileListing.ofLanding(storage, List.of(typed), flag).places().keySet().stream()
              .map(input.places()::get)
              .filter(Objects::nonNull)
              .collect(Collectors.toSet());
    } catch (UserException noSuchPath) {
      return List.of();
    }
    return input.files().stream().map(InputFile::path).filter(named::contains).toList();
  }

  boolean names(InputFile file) {
    return reload.contains(file.path()) || mark.contains(file.path());
  }

  /**
   * Changes the verdicts of the files that are named. Each content is then still loaded through one
   * file at most.
   */
  void apply(Map<Probe, Verdict> verdicts, Map<Probe, Facts> facts) {
    Map<LoadedFile, Probe> loaders = new HashMap<>();
    verdicts.forEach(
        (probe, verdict) -> {
          if (verdict instanceof Load load && load.earlier() != null) {
            loaders.put(load.earlier(), probe);
          }
          if (verdict instanceof Hold hold && hold.doubt() == Doubt.OTHER_FORM) {
            loaders.put(hold.earlier(), probe);
          }
        });
    for (Probe named : List.copyOf(verdicts.keySet())) {
      if (reload.contains(named.file().path())) {
        Probe probe = loaderOf(named, verdicts, loaders);
        verdicts.computeIfPresent(
            probe, (same, verdict) -> reloaded(probe, verdict, requireNonNull(facts.get(probe))));
      } else if (mark.contains(named.file().path())) {
        verdicts.computeIfPresent(
            named,
            (same, verdict) -> marked(named, verdict, requireNonNull(facts.get(named)), verdicts));
      }
    }
  }

  /** The file through which the rows of this one are loaded: itself, or a longer one. */
  private static Probe loaderOf(
      Probe named, Map<Probe, Verdict> verdicts, Map<LoadedFile, Probe> loaders) {
    Probe probe = verdicts.get(named) instanceof PartOf part ? part.other() : named;
    return verdicts.get(probe) instanceof Repeat repeat && repeat.isAll()
        ? loaders.computeIfAbsent(repeat.earlier(), first -> probe)
        : probe;
  }

  private static Verdict reloaded(Probe probe, Verdict verdict, Facts facts) {
    LoadedFile earlier = earlier(verdict, facts);
    if (earlier != null) {
      return new Reload(earlier, edition(probe, earlier, facts));
    }
    return verdict instanceof Hold || (verdict instanceof Wait && !probe.member().isEmpty())
        ? new Load(null)
        : verdict;
  }

  /**
   * If a longer file that is not named begins with this one, it is continued from this one's end.
   */
  private Verdict marked(Probe probe, Verdict verdict, Facts facts, Map<Probe, Verdict> verdicts) {
    if (verdict instanceof PartOf part) {
      return !names(part.other().file()) && verdicts.get(part.other()) instanceof Load load
          ? new Mark(
              load.earlier(), load.earlier() == null ? 0 : load.earlier().content().edition())
          : verdict;
    }
    LoadedFile earlier = earlier(verdict, facts);
    return verdict instanceof Repeat || verdict instanceof Reload
        ? verdict
        : new Mark(earlier, earlier == null ? 0 : edition(probe, earlier, facts));
  }

  /**
   * The content whose rows came from this file. That may be the old content of its name, if no
   * other file has taken that over.
   */
  private static @Nullable LoadedFile earlier(Verdict verdict, Facts facts) {
    if (verdict instanceof Load load && load.earlier() != null) {
      return load.earlier();
    }
    if (verdict instanceof Repeat repeat && repeat.isAll()) {
      return repeat.earlier();
    }
    if (verdict instanceof Hold hold && hold.doubt() != Doubt.MAY_BE_A_COPY) {
      return hold.earlier();
    }
    Predecessor before = facts.predecessor();
    return before == null
            || before.isElsewhere()
            || verdict instanceof Wait
            || verdict instanceof Reload
        ? null
        : before.entry();
  }

  /**
   * An edited file gets an edition of its own, so that its old version is still known if that is
   * delivered again. It takes over that of the entry under which it was held back.
   */
  private static long edition(Probe probe, LoadedFile earlier, Facts facts) {
    return facts.prefixes().stream()
        .map(prefix -> prefix.entry().content())
        .filter(content -> content.id().equals(earlier.content().id()))
        .map(LoadedContent::edition)
        .findFirst()
        .orElseGet(probe::stamp);
  }
}
