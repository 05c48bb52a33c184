package dev.logsieve.pipeline.incremental;

import static dev.logsieve.pipeline.output.record.LoadedContent.UNTRACED;
import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.incremental.Verdict.Load;
import dev.logsieve.pipeline.incremental.Verdict.Mark;
import dev.logsieve.pipeline.incremental.Verdict.PartOf;
import dev.logsieve.pipeline.incremental.Verdict.Reload;
import dev.logsieve.pipeline.incremental.Verdict.Repeat;
import dev.logsieve.pipeline.output.record.LoadedContent;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.pipeline.output.record.LoadedFile.Status;
import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.files.Progress;
import dev.logsieve.reader.records.Reached;
import dev.logsieve.reader.records.RecordSample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out where each file is read from, and afterwards its entry for the table's list. */
final class Entries {
  private final Prober prober;
  private final Comparison comparison;
  private final Known known;
  private final Map<Probe, Verdict> verdicts;
  private final Map<Probe, Reached> reached = new HashMap<>();
  private final Map<Probe, Fingerprint> fingerprints = new HashMap<>();

  /** Gives a sample to a continued file whose start was loaded without one. */
  private final Map<Probe, Reached> wholeReadings = new HashMap<>();

  /**
   * For a file that begins with one that is marked as loaded, the entry of the longest such file.
   */
  private final Map<Probe, LoadedFile> markedStarts = new HashMap<>();

  private @Nullable Map<String, Long> rowsById = Map.of();

  /** What a file that is new to the list has in the table: no row, unless the list was lost. */
  private final long rowsOfMarked;

  /** The caller removes from {@code verdicts} the files that leave the load. */
  Entries(
      Prober prober,
      Comparison comparison,
      Known known,
      Map<Probe, Verdict> verdicts,
      long rowsOfMarked) {
    this.prober = prober;
    this.comparison = comparison;
    this.known = known;
    this.verdicts = verdicts;
    this.rowsOfMarked = rowsOfMarked;
  }

  /** Reads the files that are marked as loaded to their end. */
  void readMarked(Map<Probe, Facts> facts) throws IOException {
    Map<Probe, Reached> read =
        prober.readAllRecords(
            verdicts.keySet().stream()
                .filter(probe -> verdicts.get(probe) instanceof Mark)
                .toList());
    fingerprints.putAll(prober.loaded(read, probe -> Progress.none("")));
    reached.putAll(read);
    for (Probe marked : List.copyOf(fingerprints.keySet())) {
      Probe longer = requireNonNull(facts.get(marked)).longer();
      if (longer != null && verdicts.get(longer) instanceof Load) {
        markedStarts.merge(
            longer,
            entry(marked, ((Mark) requireNonNull(verdicts.get(marked)))),
            (one, other) -> one.content().length() < other.content().length() ? other : one);
        verdicts.put(marked, new PartOf(longer));
      }
    }
    markedStarts.forEach(
        (longer, start) ->
            verdicts.computeIfPresent(
                longer,
                (same, load) ->
                    start.content().length() > progress(longer).loaded() ? new Load(start) : load));
  }

  Progress progress(Probe probe) {
    Verdict verdict = verdicts.get(probe);
    if (verdict instanceof Reload reload) {
      return Progress.none(reload.id());
    }
    if (!(verdict instanceof Load load)) {
      return Progress.ALL;
    }
    LoadedFile earlier = load.earlier();
    return earlier == null
        ? Progress.none(probe.newId())
        : new Progress(
            probe.isPlain() ? earlier.content().resume() : 0,
            earlier.content().length(),
            earlier.content().id());
  }

  /** Takes how far the splits of one file got. */
  void take(List<Probe> probes, List<Reached> splits) {
    Map<Integer, Reached> byContent =
        splits.stream().collect(Collectors.toMap(Reached::content, split -> split, Reached::and));
    for (Probe probe : probes) {
      if (!progress(probe).equals(Progress.ALL)) {
        reached.put(probe, byContent.getOrDefault(probe.index(), Reached.NOTHING));
        fingerprints.remove(probe);
      }
    }
  }

  /** {@code rows} lacks the ids that got no row. It is null if the rows do not store their id. */
  void count(@Nullable Map<String, Long> rows) {
    rowsById = rows;
  }

  /** Reads what the entries still need. A file that fails is noted by the prober. */
  void readFingerprints() throws IOException {
    Map<Probe, Reached> unknown = new HashMap<>(reached);
    unknown
        .keySet()
        .removeIf(probe -> fingerprints.containsKey(probe) || !verdicts.containsKey(probe));
    fingerprints.putAll(prober.loaded(unknown, this::progress));
    wholeReadings.putAll(
        prober.readAllRecords(
            unknown.keySet().stream()
                .filter(
                    probe ->
                        verdicts.get(probe) instanceof Load load
                            && load.earlier() != null
                            && load.earlier().content().lacksSample())
                .toList()));
  }

  /** A file that is not scanned yet is given as if all of it will be loaded. */
  List<LoadedFile> all() {
    Map<Probe, LoadedFile> entries = new LinkedHashMap<>();
    Set<Long> keys = new HashSet<>();
    verdicts.forEach(
        (probe, verdict) -> {
          if (!(verdict instanceof PartOf)) {
            entries.put(probe, entry(probe, verdict));
          }
        });
    entries.values().stream()
        .filter(entry -> !entry.isCopy())
        .forEach(entry -> keys.add(entry.content().key()));
    List<LoadedFile> all = new ArrayList<>();
    verdicts.forEach(
        (probe, verdict) ->
            all.add(
                verdict instanceof PartOf part
                    ? partOf(probe, requireNonNull(entries.get(part.other())))
                    : takingOver(probe, requireNonNull(entries.get(probe)), keys)));
    return all;
  }

  private LoadedFile entry(Probe probe, Verdict verdict) {
    if (verdict instanceof Repeat repeat) {
      LoadedContent content = repeat.earlier().content();
      return probe.entry(
          Status.REPEATED,
          prober.wasCut(probe.file()),
          true,
          content.copy(repeat.isAll() ? content.loaded() : comparison.whole(probe)));
    }
    if (verdict instanceof Reload reload) {
      return read(probe, Status.RELOADED, LoadedContent.empty(reload.id(), reload.edition(), 0));
    }
    if (verdict instanceof Mark mark) {
      LoadedContent earlier =
          mark.earlier() == null
              ? LoadedContent.empty(probe.newId(), 0, rowsOfMarked)
              : mark.earlier().content();
      return read(
          probe, Status.MARKED, LoadedContent.empty(earlier.id(), mark.edition(), earlier.rows()));
    }
    return loaded(probe, ((Load) verdict).earlier());
  }

  private LoadedFile loaded(Probe probe, @Nullable LoadedFile earlier) {
    LoadedContent before =
        earlier == null ? LoadedContent.empty(probe.newId(), 0, 0) : earlier.content();
    Reached own = reached.get(probe);
    if (own == null || own.end() > 0) {
      return read(probe, earlier == null ? Status.NEW : Status.CONTINUED, before);
    }
    Status status =
        own.isWaiting() ? Status.WAITING : earlier == null ? Status.NEW : Status.REPEATED;
    if (earlier != null) {
      return earlier.status() == Status.MARKED && markedStarts.containsKey(probe)
          ? read(probe, status, before)
          : probe.entry(status, own.isWaiting(), true, before.copy(before.loaded()));
    }
    // A file with no record keeps the link to its name's old content, so that an edit is noticed
    // even if a run saw it empty in between.
    return probe.entry(
        status,
        own.isWaiting(),
        true,
        known.byName(probe).map(LoadedFile::content).orElse(before).copy(Fingerprint.EMPTY));
  }

  /** The entry of a file that was read on from where {@code before} ended. */
  private LoadedFile read(Probe probe, Status status, LoadedContent before) {
    Reached own = reached.getOrDefault(probe, Reached.NOTHING);
    Fingerprint loaded = fingerprints.getOrDefault(probe, new Fingerprint(Long.MAX_VALUE, 0, 0));
    RecordSample sample =
        before.lacksSample()
            ? wholeReadings.getOrDefault(probe, Reached.NOTHING).sample()
            : before.sample().and(own.sample());
    long rows =
        before.rows() < 0 || rowsById == null
            ? Math.min(UNTRACED, before.rows())
            : before.rows()
                + (status == Status.MARKED || status == Status.HELD
                    ? 0
                    : rowsById.getOrDefault(before.id(), 0L));
    return probe.entry(
        status,
        own.isWaiting() && status != Status.MARKED,
        false,
        new LoadedContent(
            before.id(),
            before.edition(),
            prober.form(),
            probe.beginning(prober.form(), loaded.length()),
            loaded,
            Math.min(own.waitingFrom(), Math.max(own.lastStart(), before.resume())),
            rows,
            sample.thinned(loaded.length())));
  }

  /**
   * Makes a whole copy the content's own file, if the file that had the content no longer does.
   *
   * @param keys those of the contents that have their own entry in this load
   */
  private LoadedFile takingOver(Probe probe, LoadedFile entry, Set<Long> keys) {
    LoadedFile latest = known.latest(entry).orElse(null);
    if (latest == null
        || !entry.isCopy()
        || !entry.content().loaded().equals(latest.content().loaded())) {
      return entry;
    }
    boolean isOwnFileThere =
        known.holders(latest).stream().anyMatch(file -> file.entry().name().equals(latest.name()))
            || comparison.beginningWith(latest).stream()
                .anyMatch(
                    other ->
                        !other.equals(probe)
                            && other.name().equals(latest.name())
                            && !(verdicts.get(other) instanceof Load));
    return isOwnFileThere || !keys.add(latest.content().key())
        ? entry
        : probe.entry(entry.status(), entry.isWaiting(), false, latest.content());
  }

  private LoadedFile partOf(Probe probe, LoadedFile other) {
    Fingerprint whole = comparison.whole(probe);
    // A file that is cut only seems to be a copy, as the rest of it may differ.
    boolean isWaiting =
        prober.wasCut(probe.file())
            || (whole.length() > other.content().length() && other.isWaiting());
    return probe.entry(
        Status.REPEATED,
        isWaiting,
        true,
        other
            .content()
            .copy(whole.length() > other.content().length() ? other.content().loaded() : whole));
  }

  /** The entries by which edited files are known if they are renamed while they are held back. */
  List<LoadedFile> ofEdited(Map<Probe, LoadedFile> edited) throws IOException {
    Map<Probe, Reached> read = prober.readAllRecords(edited.keySet());
    reached.putAll(read);
    fingerprints.putAll(prober.loaded(read, probe -> Progress.none("")));
    return edited.entrySet().stream()
        .filter(each -> fingerprints.containsKey(each.getKey()))
        .map(
            each ->
                read(
                    each.getKey(),
                    Status.HELD,
                    LoadedContent.empty(
                        each.getValue().content().id(),
                        each.getKey().stamp(),
                        each.getValue().content().rows())))
        .filter(entry -> entry.content().sample().size() > 1)
        .toList();
  }
}
