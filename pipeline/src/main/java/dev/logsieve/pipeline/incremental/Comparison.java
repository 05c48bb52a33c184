package dev.logsieve.pipeline.incremental;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.pipeline.output.record.LoadedFile.Beginning;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Parallel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares the files that are new or changed with what a table has loaded, and with each other. A
 * file is read beyond its head only if something else begins as it does.
 */
final class Comparison {
  /**
   * How many unchanged files with the same beginning are opened to see whether a shorter file is an
   * old copy of one.
   */
  private static final int ORIGINALS_TRIED = 4;

  private final Prober prober;
  private final List<Probe> probes;

  /** The newest entry with each beginning and fingerprint. */
  private final Map<Beginning, Map<Fingerprint, LoadedFile>> loaded = new HashMap<>();

  /** The newest entry with each name. */
  private final Map<String, LoadedFile> byName = new HashMap<>();

  /**
   * Every fingerprint that a file may begin with, by beginning and length: those that are loaded,
   * and those of whole files.
   */
  private final Map<Beginning, SortedMap<Long, Set<Fingerprint>>> candidates = new HashMap<>();

  private final Map<Probe, Fingerprint> wholes = new HashMap<>();
  private final Map<Probe, Matches> matches = new HashMap<>();

  /** {@code endsAtLast} says whether nothing follows the longest. */
  private record Matches(List<Fingerprint> prefixes, boolean endsAtLast) {
    static final Matches NONE = new Matches(List.of(), false);
  }

  /** What becomes of a file, or of a member of an archive. */
  sealed interface Verdict {}

  /**
   * The file is read, from where {@code earlier} ended if that is not null.
   *
   * @param isSuccessor whether the content that was loaded under its name is now in another file
   */
  record Load(@Nullable LoadedFile earlier, boolean isSuccessor) implements Verdict {}

  /** The table has all of it. */
  record Repeat(LoadedFile earlier) implements Verdict {}

  /** It is cut short, and may yet become a copy of a longer file that the table has. */
  record Wait() implements Verdict {}

  /** The file has its old name and first record, but does not continue what was loaded. */
  record Edited() implements Verdict {}

  /** Another file begins with all of it, and that one is loaded. */
  record PartOf(Probe other, Fingerprint whole) implements Verdict {}

  private Comparison(Prober prober, List<Probe> probes, List<LoadedFile> entries) {
    this.prober = prober;
    this.probes = new ArrayList<>(probes);
    Set<Beginning> wanted =
        probes.stream().flatMap(probe -> probe.beginnings().stream()).collect(Collectors.toSet());
    Set<String> names = probes.stream().map(Probe::name).collect(Collectors.toSet());
    for (LoadedFile entry : entries) {
      if (names.contains(entry.name())) {
        byName.putIfAbsent(entry.name(), entry);
      }
      if (wanted.contains(entry.beginning()) && entry.loaded().length() > 0) {
        loaded
            .computeIfAbsent(entry.beginning(), first -> new HashMap<>())
            .putIfAbsent(entry.loaded(), entry);
        addCandidate(entry.beginning(), entry.loaded());
      }
    }
  }

  /**
   * The entries come newest first. {@code unchanged} gives the file of an entry that is still in
   * the input as it was loaded.
   */
  static Map<Probe, Verdict> of(
      Prober prober,
      List<Probe> probes,
      List<LoadedFile> entries,
      Map<LoadedFile, InputFile> unchanged)
      throws IOException {
    Comparison comparison = new Comparison(prober, probes, entries);

    comparison.measureSimilarFiles();
    comparison.match();
    List<Probe> unfinished = comparison.unfinishedCopies(entries);
    comparison.probes.removeAll(Set.copyOf(unfinished));
    Map<Probe, Verdict> verdicts = comparison.verdicts();
    comparison.findOldCopies(verdicts, unchanged);
    unfinished.forEach(probe -> verdicts.put(probe, new Wait()));
    return verdicts;
  }

  private void addCandidate(Beginning beginning, Fingerprint fingerprint) {
    candidates
        .computeIfAbsent(beginning, first -> new TreeMap<>())
        .computeIfAbsent(fingerprint.length(), first -> new HashSet<>())
        .add(fingerprint);
  }

  /** Of the files that begin as another does, any may be a copy of all or a part of that one. */
  private void measureSimilarFiles() throws IOException {
    Map<Beginning, Long> sharing =
        probes.stream()
            .flatMap(probe -> probe.beginnings().stream())
            .collect(Collectors.groupingBy(beginning -> beginning, Collectors.counting()));
    measure(
        probes.stream()
            .filter(probe -> requireNonNull(sharing.get(probe.beginning())) > 1)
            .toList());
    wholes.forEach((probe, whole) -> addCandidate(probe.beginningOf(whole), whole));
  }

  private void measure(List<Probe> some) throws IOException {
    some.stream()
        .filter(probe -> probe.whole() != null)
        .forEach(probe -> wholes.put(probe, requireNonNull(probe.whole())));
    wholes.putAll(
        prober.read(
            some.stream().filter(probe -> !wholes.containsKey(probe)).toList(),
            (probe, prefixes) -> prefixes.upTo(Long.MAX_VALUE)));
    wholes.values().removeIf(whole -> whole.length() == 0);
  }

  private void match() throws IOException {
    matches.putAll(
        prober.read(
            probes.stream()
                .filter(probe -> probe.beginnings().stream().anyMatch(candidates::containsKey))
                .toList(),
            (probe, prefixes) -> {
              List<Fingerprint> found = new ArrayList<>();
              for (Beginning beginning : probe.beginnings()) {
                found.addAll(
                    prefixes.matching(
                        candidates.getOrDefault(beginning, Collections.emptySortedMap())));
              }
              return new Matches(
                  found, !found.isEmpty() && prefixes.endsAt(found.get(found.size() - 1).length()));
            }));
  }

  private List<Fingerprint> prefixes(Probe probe) {
    return matches.getOrDefault(probe, Matches.NONE).prefixes;
  }

  /**
   * The files that begin as a loaded file does, and are cut short before that one's end. Nothing
   * stored can show whether they are copies.
   */
  private List<Probe> unfinishedCopies(List<LoadedFile> entries) throws IOException {
    Map<Beginning, Long> longest = new HashMap<>();
    for (LoadedFile entry : entries) {
      Stream.of(entry.beginning(), entry.beginning().withoutHead())
          .forEach(beginning -> longest.merge(beginning, entry.loaded().length(), Math::max));
    }
    List<Boolean> areCut =
        Parallel.map(
            probes,
            probe -> {
              long length = longest.getOrDefault(probe.beginning(), 0L);
              // A short plain file may share no more than a start-up line with the other.
              return probe.member().isEmpty()
                  && (!probe.isPlain()
                      || (probe.beginning().head() != 0 && probe.file().length() < length))
                  && length
                      > prefixes(probe).stream().mapToLong(Fingerprint::length).max().orElse(0)
                  && prober.isCutBefore(probe.file(), length);
            });
    return IntStream.range(0, probes.size()).filter(areCut::get).mapToObj(probes::get).toList();
  }

  private Map<Probe, Verdict> verdicts() {
    // For each beginning of a file, a file that is longer, or else the first that is just that.
    Map<Fingerprint, Map<Beginning, Probe>> holders = new HashMap<>();
    for (Probe probe : probes) {
      for (Fingerprint prefix : prefixes(probe)) {
        holders
            .computeIfAbsent(prefix, first -> new HashMap<>())
            .merge(
                probe.beginningOf(prefix),
                probe,
                (first, later) ->
                    prefix.equals(wholes.get(first)) && !prefix.equals(wholes.get(later))
                        ? later
                        : first);
      }
    }
    Map<Probe, Verdict> verdicts = new LinkedHashMap<>();
    for (Probe probe : probes) {
      LoadedFile earlier = longestLoaded(probe);
      List<Fingerprint> own = prefixes(probe);
      Fingerprint whole = wholes.get(probe);
      Probe holder =
          whole == null
              ? probe
              : holders.getOrDefault(whole, Map.of()).getOrDefault(probe.beginningOf(whole), probe);
      if (earlier != null
          && matches.getOrDefault(probe, Matches.NONE).endsAtLast
          && earlier.loaded().equals(own.get(own.size() - 1))) {
        verdicts.put(probe, new Repeat(earlier));
      } else if (isEdited(probe, earlier, holders)) {
        verdicts.put(probe, new Edited());
      } else {
        LoadedFile before = byName.get(probe.name());
        boolean isSuccessor =
            before != null
                && holders.containsKey(before.loaded())
                && !own.contains(before.loaded());
        verdicts.put(
            probe,
            holder.equals(probe)
                ? new Load(earlier, isSuccessor)
                : new PartOf(holder, requireNonNull(whole)));
      }
    }
    return verdicts;
  }

  private @Nullable LoadedFile longestLoaded(Probe probe) {
    LoadedFile longest = null;
    for (Fingerprint prefix : prefixes(probe)) {
      longest =
          loaded.getOrDefault(probe.beginningOf(prefix), Map.of()).getOrDefault(prefix, longest);
    }
    return longest;
  }

  /**
   * A name with the same first record as before is no edit if it continues any other file, or if
   * its old content has moved on.
   */
  private boolean isEdited(
      Probe probe,
      @Nullable LoadedFile continued,
      Map<Fingerprint, Map<Beginning, Probe>> holders) {
    LoadedFile before = byName.get(probe.name());
    return before != null
        && before.loaded().length() > 0
        && before.beginning().withoutHead().equals(probe.beginning().withoutHead())
        && !holders.containsKey(before.loaded())
        && (continued == null || continued.name().equals(probe.name()));
  }

  /**
   * A file may also be an early copy of one that was loaded further. Only that file itself can show
   * it.
   */
  private void findOldCopies(Map<Probe, Verdict> verdicts, Map<LoadedFile, InputFile> unchanged)
      throws IOException {
    Map<Beginning, List<LoadedFile>> originals = new HashMap<>();
    unchanged
        .keySet()
        .forEach(
            entry ->
                Stream.of(entry.beginning(), entry.beginning().withoutHead())
                    .distinct()
                    .forEach(
                        beginning ->
                            originals
                                .computeIfAbsent(beginning, first -> new ArrayList<>())
                                .add(entry)));
    List<Probe> copies =
        probes.stream()
            .filter(
                probe ->
                    verdicts.get(probe) instanceof Load && originals.containsKey(probe.beginning()))
            .toList();
    measure(copies);
    Map<LoadedFile, List<Probe>> questions = new LinkedHashMap<>();
    for (Probe copy : copies) {
      Fingerprint whole = wholes.getOrDefault(copy, Fingerprint.EMPTY);
      requireNonNull(originals.get(copy.beginning())).stream()
          .filter(entry -> whole.length() > 0 && entry.loaded().length() > whole.length())
          .limit(ORIGINALS_TRIED)
          .forEach(entry -> questions.computeIfAbsent(entry, first -> new ArrayList<>()).add(copy));
    }
    for (Map.Entry<LoadedFile, List<Probe>> question : questions.entrySet()) {
      LoadedFile entry = question.getKey();
      SortedMap<Long, Set<Fingerprint>> asked = new TreeMap<>();
      question.getValue().stream()
          .map(wholes::get)
          .forEach(
              whole -> asked.computeIfAbsent(whole.length(), first -> new HashSet<>()).add(whole));
      List<Probe> original =
          prober.probe(List.of(requireNonNull(unchanged.get(entry)))).get(0).stream()
              .filter(probe -> probe.member().equals(entry.member()))
              .toList();
      Set<Fingerprint> found =
          prober.read(original, (probe, prefixes) -> prefixes.matching(asked)).values().stream()
              .flatMap(List::stream)
              .collect(Collectors.toSet());
      UserException unreadable = prober.failures.get(requireNonNull(unchanged.get(entry)).path());
      for (Probe copy : question.getValue()) {
        if (unreadable != null) {
          prober.failures.putIfAbsent(
              copy.file().path(),
              unreadable.edited(
                  text ->
                      copy.name()
                          + " may be a copy of a loaded file that cannot be read. "
                          + text));
        }
        Fingerprint whole = requireNonNull(wholes.get(copy));
        if (found.contains(whole)) {
          verdicts.put(copy, new Repeat(copy.entry(LoadedFile.Status.REPEATED, false, 0, whole)));
        }
      }
    }
  }
}
