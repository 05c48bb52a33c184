package dev.logsieve.pipeline.incremental;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.incremental.Verdict.Doubt;
import dev.logsieve.pipeline.incremental.Verdict.Hold;
import dev.logsieve.pipeline.incremental.Verdict.PartOf;
import dev.logsieve.pipeline.incremental.Verdict.Reload;
import dev.logsieve.pipeline.incremental.Verdict.Wait;
import dev.logsieve.pipeline.output.record.FileList;
import dev.logsieve.pipeline.output.record.LoadedContent;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Parallel;
import dev.logsieve.reader.files.Progress;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.records.Reached;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.rows.FolderColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.collections4.SetUtils;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One table's incremental load: which files it reads and from where, which it holds back, and
 * afterwards the entries for its list.
 */
public final class Increment {
  private final Prober prober;
  private final Entries entries;
  private final Map<Probe, Verdict> verdicts = new LinkedHashMap<>();

  /** The files that are new or changed, and are neither held back nor left for the next run. */
  private final Map<Path, InputFile> candidates = new LinkedHashMap<>();

  /** The probes of each file that has anything to load, in the order of the listing. */
  private final Map<InputFile, List<Probe>> toRead = new LinkedHashMap<>();

  /** The names of the files that are waiting, and get no entry in this load. */
  private final Set<String> waiting = new LinkedHashSet<>();

  /** Why each file is held back, by its path. */
  private final SortedMap<String, UserException> heldBack = new TreeMap<>();

  /** The entries of files that are not loaded: edited ones, and unreadable ones that are marked. */
  private final List<LoadedFile> otherEntries;

  /** The contents of members that a reloaded archive no longer has. */
  private final Map<Path, List<LoadedFile>> droppedMembers = new HashMap<>();

  /** By name, the id of the content that a file has taken the place of. */
  private final Map<String, String> overwritten = new HashMap<>();

  private long unchangedCount;

  /** {@code list} must have begun before the files were listed. */
  public Increment(
      Storage storage,
      FileListing listing,
      RecordFormat format,
      FolderColumns folders,
      FileList list,
      Repairs repairs)
      throws IOException {
    boolean isListLost =
        !repairs.mark().isEmpty()
            && repairs.mark().size() == listing.files().size()
            && list.replaceLostList();
    Known known = new Known(folders);
    sort(listing, list, repairs, known);
    this.prober = new Prober(storage, format, list.forms());
    List<List<Probe>> probes = Parallel.map(candidates.values(), prober::probe);
    List<Probe> all = probes.stream().flatMap(List::stream).toList();
    known.lookUp(list, all);

    Comparison comparison = new Comparison(prober, known, all);
    Map<Probe, Facts> facts = comparison.facts();
    facts.forEach((probe, own) -> verdicts.put(probe, Rules.decide(own, prober.form())));
    facts.forEach(
        (probe, own) ->
            Optional.ofNullable(own.predecessor())
                .filter(old -> !old.isElsewhere() && old.entry().content().rows() > 0)
                .ifPresent(old -> overwritten.put(probe.name(), old.entry().content().id())));
    joinEditedFiles(facts);
    Edits edits = new Edits(prober, known, comparison);
    List<LoadedFile> byName =
        new RepairVerdicts(repairs, verdicts, facts, edits::isInTheInput).apply();
    findDroppedMembers(repairs, known, edits);
    droppedMembers.values().forEach(byName::addAll);
    new ReloadGuard(prober, verdicts, repairs)
        .check(byName, candidates.values(), heldBack.keySet());

    this.entries =
        new Entries(prober, comparison, known, verdicts, isListLost ? LoadedContent.UNTRACED : 0);
    entries.readMarked(facts);
    this.otherEntries = new ArrayList<>(entries.ofEdited(newlyEdited(facts)));
    Iterator<List<Probe>> ofEachFile = probes.iterator();
    for (InputFile file : List.copyOf(candidates.values())) {
      plan(file, ofEachFile.next(), !list.exists() && repairs.mark().contains(file.path()));
    }
    if (list.exists()) {
      markUnreadable(repairs);
    }
    // A file that could not be read whole may only seem to be edited.
    setAsideUnreadable();
    settleDoubts();
  }

  /** A file with the name, size and time of its entries is not opened. */
  private void sort(FileListing listing, FileList list, Repairs repairs, Known known)
      throws IOException {
    waiting.addAll(listing.unfinished());
    heldBack.putAll(listing.unreadable());
    Map<String, List<LoadedFile>> byPath =
        list
            .byPath(
                listing.files().stream()
                    .map(file -> Storage.display(file.path()))
                    .collect(Collectors.toSet()))
            .stream()
            .collect(Collectors.groupingBy(LoadedFile::path));
    for (InputFile file : listing.files()) {
      List<LoadedFile> own = byPath.getOrDefault(Storage.display(file.path()), List.of());
      if (own.isEmpty()
          || own.get(0).size() != file.length()
          || own.get(0).modified() != file.modified()
          || own.stream().anyMatch(LoadedFile::waitsWithAnother)
          || (!repairs.reload().isEmpty() && own.stream().anyMatch(LoadedFile::isWaiting))
          || repairs.names(file)) {
        candidates.put(file.path(), file);
        own.forEach(known::addChanged);
      } else {
        own.forEach(entry -> known.addUnchanged(entry, file));
        own.stream().filter(LoadedFile::isWaiting).map(LoadedFile::name).forEach(waiting::add);
        unchangedCount += own.stream().noneMatch(LoadedFile::isWaiting) ? 1 : 0;
      }
    }
  }

  /**
   * An edited file and its copies share one fate. The longest of them is held back for the edit,
   * and the others are a part of it.
   */
  private void joinEditedFiles(Map<Probe, Facts> facts) {
    facts.forEach(
        (probe, own) -> {
          if (verdicts.get(probe) instanceof Hold hold
              && hold.doubt() == Doubt.EDITED
              && own.longer() != null
              && own.original() == null
              && !Rules.isKnownLog(requireNonNull(facts.get(own.longer())))) {
            verdicts.merge(
                own.longer(),
                hold,
                (its, shorter) ->
                    its instanceof Hold longer && longer.doubt() == Doubt.EDITED ? its : shorter);
            verdicts.put(probe, new PartOf(own.longer()));
          }
        });
  }

  private void findDroppedMembers(Repairs repairs, Known known, Edits edits) {
    Set<String> names = verdicts.keySet().stream().map(Probe::name).collect(Collectors.toSet());
    Map<String, Path> archives =
        verdicts.keySet().stream()
            .map(probe -> probe.file().path())
            .filter(repairs.reload()::contains)
            .distinct()
            .collect(Collectors.toMap(Storage::display, path -> path));
    for (LoadedFile member : known.changed()) {
      Path archive = archives.get(member.path());
      if (archive != null && !names.contains(member.name())) {
        known
            .latest(member)
            .filter(old -> !edits.isElsewhere(member, old))
            .ifPresent(
                old ->
                    droppedMembers.computeIfAbsent(archive, first -> new ArrayList<>()).add(old));
      }
    }
  }

  /** The edited files that the list does not know yet, each with what it was before. */
  private Map<Probe, LoadedFile> newlyEdited(Map<Probe, Facts> facts) {
    Map<Probe, LoadedFile> edited = new HashMap<>();
    facts.forEach(
        (probe, own) -> {
          if (verdicts.get(probe) instanceof Hold hold
              && hold.doubt() == Doubt.EDITED
              && own.prefixes().stream().noneMatch(prefix -> prefix.entry().isHeld())) {
            edited.put(probe, hold.earlier());
          }
        });
    return edited;
  }

  /**
   * {@code makesTable} says that the file must go through a scan, which creates the table, though
   * nothing of it is read.
   */
  private void plan(InputFile file, List<Probe> probes, boolean makesTable) {
    List<Progress> progress = probes.stream().map(entries::progress).toList();
    if (probes.isEmpty() && !prober.failures.containsKey(file.path())) {
      candidates.remove(file.path());
      waiting.add(Storage.display(file.path()));
    } else if (makesTable
        || droppedMembers.containsKey(file.path())
        || !progress.stream().allMatch(Progress.ALL::equals)) {
      toRead.put(file.with(progress), probes);
    }
  }

  /**
   * Nothing is known of such a file but its name, size and time, so it is skipped while it keeps
   * those.
   */
  private void markUnreadable(Repairs repairs) {
    Set<Path> paths = Set.copyOf(SetUtils.intersection(repairs.mark(), prober.failures.keySet()));
    for (Path path : paths) {
      InputFile file = requireNonNull(candidates.get(path));
      otherEntries.add(
          new LoadedFile(
              Storage.display(path),
              "",
              file.length(),
              file.modified(),
              LoadedFile.Status.MARKED,
              false,
              true,
              LoadedContent.empty("", 0, 0)));
    }
    remove(paths);
  }

  private void settleDoubts() throws IOException {
    Map<Path, UserException> held = new HashMap<>();
    Set<Path> cut = new HashSet<>();
    verdicts.forEach(
        (probe, verdict) -> {
          if (verdict instanceof Hold hold) {
            held.putIfAbsent(probe.file().path(), Doubts.explain(probe, hold));
          } else if (verdict instanceof Wait wait && !probe.member().isEmpty()) {
            // The archive is whole, so no rest of its member will come.
            held.putIfAbsent(
                probe.file().path(),
                Doubts.explain(probe, new Hold(Doubt.MAY_BE_A_COPY, wait.earlier())));
          } else if (verdict instanceof Wait) {
            cut.add(probe.file().path());
          }
        });
    setAside(held);
    leaveForLater(cut);
  }

  /**
   * Takes files out of the load. One whose name no longer has the bytes that were listed is left
   * for the next run, and any other is held back. Returns whether any was still in the load.
   */
  public boolean setAside(Map<Path, UserException> causes) throws IOException {
    List<InputFile> files =
        candidates.values().stream().filter(file -> causes.containsKey(file.path())).toList();
    Set<Path> replaced = replaced(files);
    remove(files.stream().map(InputFile::path).collect(Collectors.toSet()));
    for (InputFile file : files) {
      String path = Storage.display(file.path());
      if (replaced.contains(file.path())) {
        waiting.add(path);
        otherEntries.removeIf(entry -> entry.path().equals(path));
      } else {
        waiting.remove(path);
        heldBack.put(path, requireNonNull(causes.get(file.path())));
      }
    }
    return !files.isEmpty();
  }

  /**
   * Sets aside the files that the driver has failed to read. Returns whether there was a new one.
   */
  public boolean setAsideUnreadable() throws IOException {
    return setAside(prober.failures);
  }

  private Set<Path> replaced(Collection<InputFile> files) throws IOException {
    Set<Path> replaced = ConcurrentHashMap.newKeySet();
    Parallel.forEach(
        files,
        file -> {
          if (!prober.isSame(file)) {
            replaced.add(file.path());
          }
        });
    return replaced;
  }

  private void leaveForLater(Set<Path> paths) {
    paths.stream()
        .filter(candidates::containsKey)
        .map(Storage::display)
        .sorted()
        .forEach(waiting::add);
    remove(paths);
  }

  /** A file that was to be loaded as a part of one of these has to wait. */
  private void remove(Set<Path> paths) {
    if (paths.isEmpty()) {
      return;
    }
    paths.forEach(candidates::remove);
    paths.forEach(droppedMembers::remove);
    toRead.keySet().removeIf(file -> paths.contains(file.path()));
    verdicts.keySet().removeIf(probe -> paths.contains(probe.file().path()));
    leaveForLater(
        verdicts.keySet().stream()
            .filter(
                probe ->
                    verdicts.get(probe) instanceof PartOf part
                        && paths.contains(part.other().file().path()))
            .map(probe -> probe.file().path())
            .collect(Collectors.toSet()));
  }

  public SortedMap<String, UserException> heldBack() {
    return heldBack;
  }

  /**
   * Settles the files that have no new whole record, without Spark. It stops at the first that has
   * one, unless {@code all}.
   */
  public void dropFilesWithNoRecord(boolean all) throws IOException {
    List<InputFile> files = files().stream().filter(file -> !mustBeScanned(file)).toList();
    for (List<InputFile> some : ListUtils.partition(files, all ? Integer.MAX_VALUE : 1)) {
      List<Optional<List<Reached>>> results = Parallel.map(some, prober::readUnlessNewRecord);
      for (int index = 0; index < some.size(); index++) {
        if (results.get(index).isPresent()) {
          entries.take(requireNonNull(toRead.remove(some.get(index))), results.get(index).get());
        }
      }
      if (results.contains(Optional.empty())) {
        break;
      }
    }
    setAsideUnreadable();
  }

  /** Only a run with a scan can delete rows, or create the table. */
  private boolean mustBeScanned(InputFile file) {
    return droppedMembers.containsKey(file.path())
        || file.progress().stream().allMatch(Progress.ALL::equals)
        || requireNonNull(toRead.get(file)).stream()
            .anyMatch(probe -> verdicts.get(probe) instanceof Reload);
  }

  /** What the scan must read. */
  public List<InputFile> files() {
    return List.copyOf(toRead.keySet());
  }

  /** The contents whose rows and rejects the load deletes, since their files are reloaded. */
  public List<LoadedFile> replacedContents() {
    return Stream.concat(
            verdicts.values().stream()
                .filter(Reload.class::isInstance)
                .map(verdict -> ((Reload) verdict).earlier()),
            droppedMembers.values().stream().flatMap(List::stream))
        .distinct()
        .toList();
  }

  /**
   * Takes what the scan of {@link #files} reported.
   *
   * @param byFile by the place of each file among them
   * @param rowsById null if the rows do not store their id
   */
  public void scanned(Map<Integer, List<Reached>> byFile, @Nullable Map<String, Long> rowsById) {
    List<List<Probe>> probes = List.copyOf(toRead.values());
    for (int file = 0; file < probes.size(); file++) {
      entries.take(probes.get(file), byFile.getOrDefault(file, List.of()));
    }
    entries.count(rowsById);
  }

  /**
   * The entries for the table's list. It throws if a file has been replaced since it was first
   * opened, or can no longer be read. {@link #setAsideUnreadable} then takes that file out.
   */
  public List<LoadedFile> entries() throws IOException {
    entries.readFingerprints();
    replaced(candidates.values())
        .forEach(
            path ->
                prober.failures.putIfAbsent(
                    path, Prober.replaced(requireNonNull(candidates.get(path)))));
    for (Path path : candidates.keySet()) {
      if (prober.failures.containsKey(path)) {
        throw requireNonNull(prober.failures.get(path));
      }
    }
    return ListUtils.union(entries.all(), otherEntries);
  }

  public IncrementReport report(List<LoadedFile> listed) {
    return new IncrementReport(
        listed.stream().filter(entry -> !entry.isHeld()).toList(),
        List.copyOf(waiting),
        unchangedCount,
        List.copyOf(heldBack.keySet()),
        listed.stream()
            .filter(
                entry ->
                    entry.status() == LoadedFile.Status.NEW
                        && overwritten.containsKey(entry.name())
                        && entry.content().length() > 0)
            .map(entry -> overwritten.get(entry.name()) + " for " + entry.name())
            .toList());
  }
}
