package dev.logsieve.pipeline.incremental;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.pipeline.output.record.LoadedFile.Status;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Parallel;
import dev.logsieve.reader.files.Progress;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.records.Reached;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.rows.FolderColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.collections4.ListUtils;
import org.apache.hadoop.fs.Path;

/**
 * One table's incremental load: which files it reads and from where, and afterwards the entries for
 * its list.
 */
public final class Increment {
  private final Prober prober;
  private final Map<Probe, Comparison.Verdict> verdicts;

  /** The probes of each file that has anything to load, in the order of the listing. */
  private final Map<InputFile, List<Probe>> toRead = new LinkedHashMap<>();

  private final Map<Probe, Reached> reached = new HashMap<>();

  /**
   * Files that are not looked into: open ones, cut archives and copies, and unchanged ones that end
   * in half a record.
   */
  private final List<String> waiting = new ArrayList<>();

  /** Why each file is held back, by its path. */
  private final SortedMap<String, UserException> heldBack = new TreeMap<>();

  /** The files that are new or changed, and are neither held back nor left for the next run. */
  private final List<InputFile> candidates = new ArrayList<>();

  /**
   * The successors of rotated files that were taken out of the load. Each gets an empty entry, or
   * the next run would compare it with the old content of its name, and take it for edited.
   */
  private final List<LoadedFile> vacated = new ArrayList<>();

  private long unchangedCount;

  private Increment(Prober prober, FileListing listing, List<LoadedFile> entries)
      throws IOException {
    this.prober = prober;
    waiting.addAll(listing.unfinished());
    Map<String, List<LoadedFile>> byPath =
        entries.stream().collect(Collectors.groupingBy(LoadedFile::path));
    Map<LoadedFile, InputFile> unchanged = new LinkedHashMap<>();
    List<InputFile> changed = new ArrayList<>();
    for (InputFile file : listing.files()) {
      List<LoadedFile> same =
          byPath.getOrDefault(Storage.display(file.path()), List.of()).stream()
              .takeWhile(
                  entry -> entry.size() == file.length() && entry.modified() == file.modified())
              .toList();
      if (same.isEmpty()) {
        changed.add(file);
      }
      same.forEach(entry -> unchanged.put(entry, file));
      same.stream()
          .filter(LoadedFile::isWaiting)
          .map(LoadedFile::name)
          .distinct()
          .forEach(waiting::add);
      unchangedCount += !same.isEmpty() && same.stream().noneMatch(LoadedFile::isWaiting) ? 1 : 0;
    }
    List<List<Probe>> probes = prober.probe(changed);
    this.verdicts =
        Comparison.of(prober, probes.stream().flatMap(List::stream).toList(), entries, unchanged);
    for (int index = 0; index < changed.size(); index++) {
      candidates.add(changed.get(index));
      List<Progress> progress = probes.get(index).stream().map(this::progress).toList();
      if (progress.isEmpty() || verdicts.remove(probes.get(index).get(0), new Comparison.Wait())) {
        waiting.add(Storage.display(changed.get(index).path()));
      } else if (!progress.stream().allMatch(Progress.ALL::equals)) {
        toRead.put(changed.get(index).with(progress), probes.get(index));
      }
    }
    Map<Path, UserException> edited = new HashMap<>();
    verdicts.forEach(
        (probe, verdict) -> {
          if (verdict instanceof Comparison.Edited) {
            edited.put(probe.file().path(), edited(probe));
          }
        });
    // A file that could not be read whole may only seem to be edited.
    setAsideUnreadable();
    holdBack(edited);
  }

  private static UserException edited(Probe probe) {
    return UserException.data(
        probe.name()
            + " was edited in place: it has the same first record as when it was loaded, but does"
            + " not continue what was loaded. Its old rows cannot be told from its new ones.",
        "Restore it, or move it out of the input. To load all of it once more, rename it.");
  }

  /**
   * Takes files that could not be read out of the load. One that has changed since the listing is
   * left for the next run, and any other is held back. Returns whether any was still in the load.
   */
  public boolean setAside(Map<Path, UserException> unreadable) throws IOException {
    boolean any = false;

    for (InputFile file : among(unreadable.keySet())) {
      if (prober.hasChanged(file)) {
        remove(Set.of(file.path()));
        waiting.add(Storage.display(file.path()));
        any = true;
      }
    }
    return holdBack(unreadable) || any;
  }

  /**
   * Takes files out of the load, so that the next run tries them again. Returns whether any was
   * still in it.
   */
  public boolean holdBack(Map<Path, UserException> causes) {
    List<InputFile> files = among(causes.keySet());
    // A file that was left for the next run is no longer among them, and stays waiting.
    remove(files.stream().map(InputFile::path).collect(Collectors.toSet()));
    files.forEach(
        file ->
            heldBack.put(Storage.display(file.path()), requireNonNull(causes.get(file.path()))));
    return !files.isEmpty();
  }

  /**
   * Sets aside the files that the driver has failed to read. Returns whether there was a new one.
   */
  public boolean setAsideUnreadable() throws IOException {
    return setAside(prober.failures);
  }

  private List<InputFile> among(Set<Path> paths) {
    return candidates.stream().filter(file -> paths.contains(file.path())).toList();
  }

  /** A file that was to be loaded as a part of one of these has to wait. */
  private void remove(Set<Path> paths) {
    if (paths.isEmpty()) {
      return;
    }
    verdicts.forEach(
        (probe, verdict) -> {
          if (verdict instanceof Comparison.Load load
              && load.isSuccessor()
              && paths.contains(probe.file().path())) {
            vacated.add(probe.vacated());
          }
        });
    candidates.removeIf(file -> paths.contains(file.path()));
    toRead.keySet().removeIf(file -> paths.contains(file.path()));
    verdicts.keySet().removeIf(probe -> paths.contains(probe.file().path()));
    reached.keySet().removeIf(probe -> paths.contains(probe.file().path()));
    waiting.removeAll(paths.stream().map(Storage::display).collect(Collectors.toSet()));
    Set<Path> parts = new HashSet<>();
    verdicts.forEach(
        (probe, verdict) -> {
          if (verdict instanceof Comparison.PartOf part
              && paths.contains(part.other().file().path())) {
            parts.add(probe.file().path());
          }
        });
    remove(parts);
    parts.forEach(path -> waiting.add(Storage.display(path)));
  }

  public SortedMap<String, UserException> heldBack() {
    return heldBack;
  }

  /** One for each list of entries, in order. */
  public static List<Increment> plan(
      Storage storage,
      FileListing listing,
      RecordFormat format,
      FolderColumns folders,
      List<List<LoadedFile>> lists)
      throws IOException {
    Prober prober = new Prober(storage, format, folders);
    List<Increment> increments = new ArrayList<>();
    for (List<LoadedFile> entries : lists) {
      increments.add(new Increment(prober, listing, entries));
    }
    return increments;
  }

  private Progress progress(Probe probe) {
    if (!(verdicts.get(probe) instanceof Comparison.Load load)) {
      return Progress.ALL;
    }
    LoadedFile earlier = load.earlier();
    return earlier == null
        ? Progress.NONE
        : new Progress(probe.isPlain() ? earlier.resume() : 0, earlier.loaded().length());
  }

  /**
   * Settles the files that have no new whole record, without Spark. It stops at the first that has
   * one, unless {@code all}.
   */
  public void dropFilesWithNoRecord(boolean all) throws IOException {
    for (List<InputFile> some : ListUtils.partition(files(), all ? Integer.MAX_VALUE : 1)) {
      List<Optional<List<Reached>>> results = Parallel.map(some, prober::readUnlessNewRecord);
      for (int index = 0; index < some.size(); index++) {
        if (results.get(index).isPresent()) {
          take(requireNonNull(toRead.remove(some.get(index))), results.get(index).get());
        } else if (!all) {
          setAsideUnreadable();
          return;
        }
      }
    }
    setAsideUnreadable();
  }

  private void take(List<Probe> probes, List<Reached> splits) {
    splits.forEach(split -> reached.merge(probes.get(split.content()), split, Reached::and));
  }

  /** What the scan must read. */
  public List<InputFile> files() {
    return List.copyOf(toRead.keySet());
  }

  /** Takes what the scan of {@link #files} reported, by the place of each file among them. */
  public void scanned(Map<Integer, List<Reached>> byFile) {
    List<List<Probe>> probes = List.copyOf(toRead.values());
    byFile.forEach((file, splits) -> take(probes.get(file), splits));
  }

  /**
   * The entries for the table's list. A file that is not scanned yet is given as if all of it will
   * be loaded.
   */
  public List<LoadedFile> entries() throws IOException {
    List<Probe> unknown =
        reached.keySet().stream()
            .filter(probe -> requireNonNull(reached.get(probe)).fingerprint() == null)
            .toList();
    Map<Probe, Fingerprint> read =
        prober.read(unknown, (probe, prefixes) -> prefixes.upTo(loadedLength(probe)));
    for (Probe probe : unknown) {
      if (!read.containsKey(probe)) {
        throw requireNonNull(prober.failures.get(probe.file().path()));
      }
    }
    return ListUtils.union(
        verdicts.keySet().stream().map(probe -> entry(probe, read)).toList(), vacated);
  }

  private long loadedLength(Probe probe) {
    Reached own = requireNonNull(reached.get(probe));
    return own.isWaiting() ? Math.max(own.end(), progress(probe).loaded()) : Long.MAX_VALUE;
  }

  private LoadedFile entry(Probe probe, Map<Probe, Fingerprint> read) {
    Comparison.Verdict verdict = verdicts.get(probe);
    if (verdict instanceof Comparison.Repeat repeat) {
      return probe.entry(
          Status.REPEATED, false, repeat.earlier().resume(), repeat.earlier().loaded());
    }
    if (verdict instanceof Comparison.PartOf part) {
      LoadedFile other = entry(part.other(), read);
      return part.whole().length() > other.loaded().length()
          ? probe.entry(Status.REPEATED, true, other.resume(), other.loaded())
          : probe.entry(
              Status.REPEATED,
              false,
              part.whole().equals(other.loaded()) ? other.resume() : 0,
              part.whole());
    }
    LoadedFile earlier = ((Comparison.Load) requireNonNull(verdict)).earlier();
    Status status = earlier == null ? Status.NEW : Status.CONTINUED;
    Reached own = reached.get(probe);
    if (own == null) {
      return probe.entry(status, false, 0, new Fingerprint(Long.MAX_VALUE, 0, 0));
    }
    if (own.end() == 0) {
      status = own.isWaiting() ? Status.WAITING : earlier == null ? Status.NEW : Status.REPEATED;
    }
    long resume =
        Math.min(
            own.waitingFrom(), Math.max(own.lastStart(), earlier == null ? 0 : earlier.resume()));
    return probe.entry(
        status,
        own.isWaiting(),
        resume,
        own.fingerprint() != null ? own.fingerprint() : requireNonNull(read.get(probe)));
  }

  public IncrementReport report(List<LoadedFile> entries) {
    return new IncrementReport(entries, waiting, unchangedCount, List.copyOf(heldBack.keySet()));
  }
}
