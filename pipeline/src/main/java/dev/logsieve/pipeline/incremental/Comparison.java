package dev.logsieve.pipeline.incremental;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.incremental.Facts.Prefix;
import dev.logsieve.pipeline.incremental.Prefixes.Match;
import dev.logsieve.pipeline.output.record.Beginning;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.records.Reached;
import dev.logsieve.reader.records.RecordForm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.collections4.SetUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds which loaded contents, and which other files, each new or changed file begins with. A file
 * is read beyond its head only if something else begins as it does.
 */
final class Comparison {
  private final Prober prober;
  private final Known known;
  private final List<Probe> probes;

  /** Every fingerprint that a file may begin with, by the keys of its beginning and by length. */
  private final Map<Beginning, NavigableMap<Long, Set<Fingerprint>>> candidates = new HashMap<>();

  private final Map<Bytes, List<LoadedFile>> loaded = new HashMap<>();
  private final Map<Probe, Fingerprint> wholes = new HashMap<>();
  private final Map<Probe, List<Match>> matches = new HashMap<>();

  /** The files that begin with some bytes, in the order of the listing. */
  private final Map<Bytes, List<Probe>> beginners = new HashMap<>();

  /** For each file that is the start of others, the one that is loaded in its place. */
  private final Map<Probe, Probe> longer = new HashMap<>();

  /**
   * Stands for the start of a content. The head covers what the fingerprint of a long one does not.
   */
  private record Bytes(Fingerprint fingerprint, long head) {
    static Bytes of(LoadedFile entry) {
      return new Bytes(entry.content().loaded(), entry.content().beginning().head());
    }

    static Bytes of(Probe probe, Fingerprint start) {
      return new Bytes(start, probe.headOf(start.length()));
    }
  }

  Comparison(Prober prober, Known known, List<Probe> probes) throws IOException {
    this.prober = prober;
    this.known = known;
    this.probes = probes;
    for (LoadedFile entry : known.contents()) {
      loaded.computeIfAbsent(Bytes.of(entry), first -> new ArrayList<>(1)).add(entry);
      addCandidate(entry.content().beginning(), entry.content().loaded());
    }
    measureSimilarFiles();
    match();
    findLongerFiles();
  }

  private void addCandidate(Beginning beginning, Fingerprint fingerprint) {
    for (Beginning key : beginning.keys()) {
      add(candidates.computeIfAbsent(key, first -> new TreeMap<>()), fingerprint);
    }
  }

  static void add(SortedMap<Long, Set<Fingerprint>> byLength, Fingerprint fingerprint) {
    if (fingerprint.length() > 0) {
      byLength.computeIfAbsent(fingerprint.length(), first -> new HashSet<>()).add(fingerprint);
    }
  }

  private Beginning beginning(Probe probe) {
    return probe.beginning(prober.form(), Long.MAX_VALUE);
  }

  /** Of the files that begin as another does, any may be a copy of all or a part of that one. */
  private void measureSimilarFiles() throws IOException {
    Map<Beginning, Long> sharing =
        probes.stream()
            .flatMap(probe -> beginning(probe).keys().stream())
            .collect(Collectors.groupingBy(key -> key, Collectors.counting()));
    measure(
        probes.stream()
            .filter(probe -> requireNonNull(sharing.get(beginning(probe).keyOfLonger())) > 1)
            .toList());
    wholes.forEach((probe, whole) -> addCandidate(beginning(probe), whole));
  }

  /**
   * Finds the fingerprints of whole files. That of a document leaves out its closing brackets,
   * since a later version may have more records there.
   */
  void measure(Collection<Probe> some) throws IOException {
    List<Probe> unknown = some.stream().filter(probe -> !wholes.containsKey(probe)).toList();
    if (prober.form(prober.form()) instanceof RecordForm.JsonPath) {
      Map<Probe, Reached> read = prober.readAllRecords(unknown);
      wholes.putAll(
          prober.read(
              read.keySet(),
              (probe, prefixes) ->
                  prefixes.upTo(Long.MAX_VALUE, requireNonNull(read.get(probe)).end())));
    }
    unknown.stream()
        .filter(probe -> probe.whole() != null)
        .forEach(probe -> wholes.putIfAbsent(probe, requireNonNull(probe.whole())));
    wholes.putAll(
        prober.read(
            unknown.stream().filter(probe -> !wholes.containsKey(probe)).toList(),
            (probe, prefixes) -> prefixes.whole()));
  }

  /** Empty unless the file was measured, and could be read. */
  Fingerprint whole(Probe probe) {
    return wholes.getOrDefault(probe, Fingerprint.EMPTY);
  }

  private void match() throws IOException {
    matches.putAll(
        prober.read(
            probes.stream()
                .filter(
                    probe ->
                        known.byName(probe).isPresent()
                            || keysOf(probe).anyMatch(candidates::containsKey))
                .toList(),
            (probe, prefixes) -> prefixes.matching(candidatesOf(probe))));
    for (Probe probe : probes) {
      matches(probe)
          .forEach(
              match ->
                  beginners
                      .computeIfAbsent(Bytes.of(probe, match.prefix()), first -> new ArrayList<>(1))
                      .add(probe));
    }
  }

  static Stream<Beginning> keysOf(Probe probe) {
    return probe.beginnings().stream().flatMap(own -> own.keysOfSimilar().stream());
  }

  private SortedMap<Long, Set<Fingerprint>> candidatesOf(Probe probe) {
    SortedMap<Long, Set<Fingerprint>> own = new TreeMap<>();
    long longest =
        probe.whole() != null
            ? Beginning.HEAD_BYTES
            : probe.isPlain() ? probe.file().length() : Long.MAX_VALUE;
    keysOf(probe)
        .forEach(
            key ->
                candidates
                    .getOrDefault(key, Collections.emptyNavigableMap())
                    .headMap(longest, true)
                    .forEach(
                        (length, sameLength) -> own.merge(length, sameLength, SetUtils::union)));
    known.byName(probe).stream()
        .flatMap(entry -> Stream.concat(Stream.of(entry), known.latest(entry).stream()))
        .map(entry -> entry.content().loaded())
        .filter(start -> start.length() > 0)
        .forEach(start -> own.merge(start.length(), Set.of(start), SetUtils::union));
    return own;
  }

  private List<Match> matches(Probe probe) {
    return matches.getOrDefault(probe, List.of());
  }

  /** Of equal files, the first is loaded. */
  private void findLongerFiles() {
    Map<List<Object>, Probe> chosen = new HashMap<>();
    for (Probe probe : probes) {
      Fingerprint whole = whole(probe);
      String values = known.folderValues(probe.path());
      Probe other =
          chosen.computeIfAbsent(
              List.of(Bytes.of(probe, whole), values),
              first ->
                  beginners.getOrDefault(Bytes.of(probe, whole), List.of()).stream()
                      .filter(each -> known.folderValues(each.path()).equals(values))
                      .max(Comparator.comparing(each -> extent(each, whole)))
                      .orElse(probe));
      if (whole.length() > 0 && !other.equals(probe)) {
        longer.put(probe, other);
      }
    }
  }

  /**
   * How far a file goes on after some start. One more line end or bracket may make its last record
   * whole.
   */
  private long extent(Probe probe, Fingerprint start) {
    Match match = match(probe, start).orElseThrow();
    return isAll(match, prober.form()) ? match.following() : Long.MAX_VALUE;
  }

  private Optional<Match> match(Probe probe, Fingerprint start) {
    return matches(probe).stream().filter(match -> match.prefix().equals(start)).findFirst();
  }

  /** The file that is loaded in place of this one, which may be itself. */
  private Probe longest(Probe probe) {
    Probe other = longer.get(probe);
    return other == null ? probe : longest(other);
  }

  /** The files of this load that begin with all that is loaded of a content. */
  List<Probe> beginningWith(LoadedFile entry) {
    return beginners.getOrDefault(Bytes.of(entry), List.of());
  }

  /** Whether a file begins with what an entry of its own name says that it had. */
  boolean stillBeginsWith(Probe probe, LoadedFile own) {
    return match(probe, own.content().loaded()).isPresent()
        && (own.isCopy() || Bytes.of(probe, own.content().loaded()).equals(Bytes.of(own)));
  }

  /**
   * What is known of each file, in the order of the listing. A file is searched only if its start
   * leaves a doubt.
   */
  Map<Probe, Facts> facts() throws IOException {
    Map<Probe, List<Prefix>> prefixes = prefixes();
    List<Probe> doubtful =
        probes.stream()
            .filter(
                probe -> !Rules.isConclusive(Rules.continued(requireNonNull(prefixes.get(probe)))))
            .toList();
    Map<Probe, Facts.Predecessor> predecessors = new Edits(prober, known, this).find(doubtful);
    Map<Probe, Facts.Original> originals = new ShorterCopies(prober, known, this).find(doubtful);
    Map<Probe, Facts> facts = new LinkedHashMap<>();
    prefixes.forEach(
        (probe, own) ->
            facts.put(
                probe,
                new Facts(
                    own,
                    predecessors.get(probe),
                    originals.get(probe),
                    longer.containsKey(probe) ? longest(probe) : null)));
    return facts;
  }

  private Map<Probe, List<Prefix>> prefixes() {
    Map<LoadedFile, Followers> followers = new HashMap<>();
    Map<Probe, List<Prefix>> all = new LinkedHashMap<>();
    for (Probe probe : probes) {
      List<Prefix> own = new ArrayList<>();
      for (Match match : matches(probe)) {
        for (LoadedFile entry : loaded.getOrDefault(Bytes.of(probe, match.prefix()), List.of())) {
          if (known.hasSameFolderValues(entry, probe)) {
            Followers others = followers.computeIfAbsent(entry, this::followers);
            own.add(
                new Prefix(
                    entry,
                    isAll(match, entry.content().form()),
                    entry.name().equals(probe.name()) || probe.equals(others.heir),
                    others.different > 1,
                    others.isStillThere));
          }
        }
      }
      own.sort(
          Comparator.comparing((Prefix prefix) -> -prefix.entry().content().length())
              .thenComparing(prefix -> prefix.entry().isHeld())
              .thenComparing(prefix -> !prefix.hasItsName()));
      all.put(probe, own);
    }
    return all;
  }

  private boolean isAll(Match match, String form) {
    return prober.form(form) instanceof RecordForm.JsonPath
        ? match.isAllButBrackets()
        : match.isAll();
  }

  /**
   * The files that begin with one loaded content.
   *
   * @param different how many of them have more, and are not the start of another
   * @param heir the file that is loaded in place of the content's own, if that has grown
   */
  private record Followers(long different, @Nullable Probe heir, boolean isStillThere) {}

  private Followers followers(LoadedFile entry) {
    long different = known.isStartUpLine(entry) ? 1 : 0;
    Probe heir = null;
    boolean isStillThere =
        known.holders(entry).stream().anyMatch(file -> file.entry().name().equals(entry.name()));
    for (Probe probe : beginningWith(entry)) {
      boolean hasItsName = probe.name().equals(entry.name());
      if (isAll(match(probe, entry.content().loaded()).orElseThrow(), entry.content().form())) {
        // Renaming or compressing a file keeps its time, and copying it does not.
        isStillThere |= hasItsName || probe.file().modified() == entry.modified();
      } else if (known.hasSameFolderValues(entry, probe)) {
        different += longer.containsKey(probe) ? 0 : 1;
        heir = hasItsName ? longest(probe) : heir;
      }
    }
    return new Followers(different, heir, isStillThere);
  }
}
