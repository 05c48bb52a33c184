package dev.logsieve.pipeline.incremental;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.incremental.Facts.Original;
import dev.logsieve.pipeline.output.record.Beginning;
import dev.logsieve.pipeline.output.record.LoadedContent;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.records.Reached;
import dev.logsieve.reader.records.RecordForm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Finds the files that may be the start of a longer content that is loaded. The content's sample
 * rules out nearly all. For the rest, only a file that still has the content can tell for certain.
 */
final class ShorterCopies {
  private final Prober prober;
  private final Known known;
  private final Comparison comparison;
  private final Map<Beginning, List<LoadedFile>> byKey = new HashMap<>();

  /** A file, read in the form of a longer content whose sample agrees with it. */
  private record Suspect(Probe probe, Reached read, LoadedFile original) {
    Original as(boolean isCertain) {
      return new Original(original, isCertain, read.isWaiting(), read.sample().size() <= 1);
    }

    Original undecided() {
      return new Original(original, false, true, read.sample().size() <= 1);
    }
  }

  ShorterCopies(Prober prober, Known known, Comparison comparison) {
    this.prober = prober;
    this.known = known;
    this.comparison = comparison;
    for (LoadedFile entry : known.contents()) {
      if (!entry.isHeld()) {
        entry
            .content()
            .beginning()
            .keys()
            .forEach(key -> byKey.computeIfAbsent(key, first -> new ArrayList<>()).add(entry));
      }
    }
  }

  Map<Probe, Original> find(Collection<Probe> probes) throws IOException {
    List<Suspect> suspects = suspects(probes);
    comparison.measure(suspects.stream().map(Suspect::probe).distinct().toList());
    // A document's envelope may go on after its last record.
    suspects.removeIf(
        suspect ->
            hasEnvelope(suspect.original)
                && !suspect.read.isWaiting()
                && comparison.whole(suspect.probe).length() >= suspect.original.content().length());
    Map<Probe, Original> found = new HashMap<>();
    Map<Probe, List<Suspect>> byHolder = new HashMap<>();
    for (Suspect suspect : suspects) {
      Optional<Probe> holder = isCertain(suspect) ? Optional.empty() : holder(suspect.original);
      if (holder.isPresent()) {
        byHolder.computeIfAbsent(holder.get(), first -> new ArrayList<>()).add(suspect);
      } else {
        found.merge(
            suspect.probe,
            suspect.as(isCertain(suspect)),
            (one, other) -> one.isCertain() ? one : other);
      }
    }
    Map<Probe, List<Fingerprint>> answers =
        prober.read(
            byHolder.keySet(),
            (holder, prefixes) -> {
              SortedMap<Long, Set<Fingerprint>> asked = new TreeMap<>();
              requireNonNull(byHolder.get(holder))
                  .forEach(
                      suspect -> {
                        Comparison.add(asked, comparison.whole(suspect.probe));
                        Comparison.add(asked, suspect.original.content().loaded());
                      });
              return prefixes.matching(asked).stream().map(Prefixes.Match::prefix).toList();
            });
    for (Map.Entry<Probe, List<Suspect>> holder : byHolder.entrySet()) {
      List<Fingerprint> starts = answers.get(holder.getKey());
      boolean isSame = prober.isSame(holder.getKey().file());
      for (Suspect suspect : holder.getValue()) {
        if (starts == null && isSame) {
          found.putIfAbsent(suspect.probe, suspect.as(false));
        } else if (starts == null
            || !isSame
            || !starts.contains(suspect.original.content().loaded())) {
          found.putIfAbsent(suspect.probe, suspect.undecided());
        } else if (starts.contains(comparison.whole(suspect.probe))) {
          found.put(suspect.probe, suspect.as(true));
        }
      }
    }
    return found;
  }

  /**
   * It has only the first record, or the sample has all its records, or an earlier run has found
   * that it is a copy.
   */
  private boolean isCertain(Suspect suspect) {
    LoadedContent original = suspect.original.content();
    return (!suspect.read.isWaiting()
            && !hasEnvelope(suspect.original)
            && (suspect.read.sample().size() == 1 || original.sample().hasAllOf(suspect.read)))
        || known
            .byName(suspect.probe)
            .filter(
                own ->
                    own.content().key() == original.key()
                        && own.content().loaded().equals(comparison.whole(suspect.probe)))
            .isPresent();
  }

  /** A sample has nothing of a document's envelope, so equal records may still be other rows. */
  private boolean hasEnvelope(LoadedFile entry) {
    return prober.form(entry.content().form()) instanceof RecordForm.JsonPath path
        && path.hasEnvelope();
  }

  private Optional<Probe> holder(LoadedFile original) throws IOException {
    for (Known.Unchanged file : known.holders(original)) {
      for (Probe probe : prober.probe(file.file())) {
        if (probe.member().equals(file.entry().member())) {
          return Optional.of(probe);
        }
      }
    }
    return comparison.beginningWith(original).stream().findFirst();
  }

  private List<Suspect> suspects(Collection<Probe> probes) throws IOException {
    Map<RecordForm, Map<Probe, List<LoadedFile>>> byForm = new HashMap<>();
    for (Probe probe : probes) {
      for (LoadedFile entry : similar(probe)) {
        byForm
            .computeIfAbsent(prober.form(entry.content().form()), first -> new HashMap<>())
            .computeIfAbsent(probe, first -> new ArrayList<>())
            .add(entry);
      }
    }
    List<Suspect> suspects = new ArrayList<>();
    for (Map.Entry<RecordForm, Map<Probe, List<LoadedFile>>> form : byForm.entrySet()) {
      Map<Probe, Predicate<JsonRecord>> visitors = new HashMap<>();
      form.getValue()
          .forEach(
              (probe, entries) -> {
                long longest =
                    entries.stream()
                        .mapToLong(entry -> entry.content().length())
                        .max()
                        .orElseThrow();
                visitors.put(probe, record -> record.offset() < longest);
              });
      prober
          .readRecords(visitors, form.getKey())
          .forEach(
              (probe, read) ->
                  requireNonNull(form.getValue().get(probe)).stream()
                      .filter(
                          entry ->
                              read.sample().size() > 0
                                  && read.end() < entry.content().length()
                                  && entry.content().sample().agreesWith(read))
                      .forEach(entry -> suspects.add(new Suspect(probe, read, entry))));
    }
    return suspects;
  }

  /** The contents that begin as the file does, and may be longer. */
  private List<LoadedFile> similar(Probe probe) {
    List<LoadedFile> entries =
        Comparison.keysOf(probe)
            .flatMap(key -> byKey.getOrDefault(key, List.of()).stream())
            .distinct()
            .filter(entry -> known.hasSameFolderValues(entry, probe))
            .toList();
    // With no sample, a first record that several contents share says nothing of a file that has no
    // head.
    boolean isStartUpLine =
        probe.head() == 0
            && entries.stream().filter(entry -> entry.content().sample().size() == 0).count() > 1;
    return entries.stream()
        .filter(
            entry ->
                !probe.isPlain()
                    || entry.content().length() + "\r\n".length() > probe.file().length()
                    || prober.form(entry.content().form()) instanceof RecordForm.JsonPath)
        .filter(
            entry ->
                !isStartUpLine
                    || entry.content().sample().size() > 0
                    || !known.holders(entry).isEmpty())
        .toList();
  }
}
