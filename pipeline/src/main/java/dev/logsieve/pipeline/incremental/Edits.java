package dev.logsieve.pipeline.incremental;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.incremental.Facts.Predecessor;
import dev.logsieve.pipeline.output.record.LoadedContent;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.records.RecordForm;
import dev.logsieve.reader.records.RecordSample;
import dev.logsieve.reader.records.RecordSample.Mark;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds how much of its name's old content a file still has, by searching it for a sample of the
 * old records.
 */
record Edits(Prober prober, Known known, Comparison comparison) {
  /** An old record is looked for up to twice the old length, and this much further. */
  private static final long SEARCHED_BEYOND = 16 << 20;

  /** So many different records after the first difference are no coincidence. */
  private static final int MANY = 5;

  /** No banner that logs share is this long. */
  private static final long LONGEST_BANNER = 16 << 10;

  /** A file this long has passed several sampled records after any banner. */
  private static final long ENOUGH_TO_TELL = 5 * LONGEST_BANNER;

  /** The place of a record that is in a file several times, or not at all. */
  private static final long NOWHERE = -1;

  /** The search of one file. It is shown each record, and says whether it wants more. */
  private static final class Search implements Predicate<JsonRecord> {
    private final LoadedFile old;
    private final boolean isElsewhere;
    private final boolean isInTheInput;
    private final long length;
    private final List<Mark> marks;
    private final Set<Integer> missing = new HashSet<>();

    /** By hash, where the file has the sampled records that were found. */
    private final Map<Integer, Long> places = new HashMap<>();

    private final Map<Long, Integer> displaced = new HashMap<>();

    /** The offset of the last record that it was shown. */
    private long reach = -1;

    /** After a rotation only the start is compared, since an edit is then unlikely. */
    Search(LoadedFile own, LoadedFile old, boolean isElsewhere, boolean isInTheInput) {
      this.isInTheInput = isInTheInput;
      long had = own.content().length() > 0 ? own.content().length() : old.content().length();
      // If another file has continued the content, not all of its rows came from this one.
      this.old =
          had < old.content().length()
              ? old.with(old.content().withRows(LoadedContent.SHARED))
              : old;
      this.isElsewhere = isElsewhere;
      this.length = isElsewhere ? Math.min(had, SEARCHED_BEYOND) : had;
      this.marks =
          old.content().sample().marks().stream().filter(mark -> mark.offset() < length).toList();
      marks.forEach(
          mark -> {
            missing.add(mark.hash());
            displaced.put(mark.offset(), mark.hash());
          });
    }

    @Override
    public boolean test(JsonRecord record) {
      int hash = RecordSample.hash(record);
      reach = record.offset();
      if (missing.remove(hash)) {
        places.put(hash, reach);
      } else {
        places.replace(hash, NOWHERE);
      }
      displaced.remove(record.offset(), hash);
      return !missing.isEmpty()
          && record.offset() < 2 * length + (isElsewhere ? 0 : SEARCHED_BEYOND);
    }

    private List<Integer> kept(List<Mark> some) {
      return some.stream().map(Mark::hash).filter(hash -> !missing.contains(hash)).toList();
    }

    private boolean isMostlyKept(List<Mark> some) {
      return 2 * kept(some).size() >= some.size();
    }

    /** Whether the file would have half of these, if all that lie beyond its end were to come. */
    private boolean mayYetKeepMost(List<Mark> some) {
      long possible =
          some.stream()
              .filter(mark -> mark.offset() > reach || places.containsKey(mark.hash()))
              .count();
      return 2 * possible >= some.size();
    }

    /** Whether the file has a passage of the old content that no banner explains. */
    private boolean keepsAPassage() {
      return IntStream.range(1, marks.size())
          .filter(index -> marks.get(index).end() >= LONGEST_BANNER)
          .anyMatch(index -> keepsBoth(marks.get(index - 1), marks.get(index)));
    }

    /**
     * A line that the log repeats, such as a heartbeat, is in a new log too, so it has no place.
     */
    private long place(Mark mark) {
      return places.getOrDefault(mark.hash(), NOWHERE);
    }

    private long keptOnce(List<Mark> some) {
      return some.stream().map(this::place).filter(place -> place != NOWHERE).distinct().count();
    }

    /** Whether the file has two records about as far apart as they were. */
    private boolean keepsBoth(Mark first, Mark second) {
      long distance = place(second) - place(first);
      long oldDistance = second.offset() - first.offset();
      return place(first) != NOWHERE && distance > oldDistance / 2 && distance < oldDistance * 2;
    }

    Predecessor result(Probe probe, Fingerprint whole, boolean isCut) {
      if (marks.isEmpty()) {
        // With no sample, only the first record and the last bytes can tell.
        boolean isKept =
            (whole.length() > 0 && whole.tail() == old.content().loaded().tail())
                || probe.beginnings().stream()
                    .anyMatch(
                        own ->
                            own.first() != 0 && own.first() == old.content().beginning().first());
        return new Predecessor(old, isElsewhere, isKept, false, false, false, false);
      }
      List<Mark> even = old.content().sample().spread(length);
      List<Mark> spread = even.size() < MANY ? marks : even;
      List<Mark> afterChange =
          marks.stream().dropWhile(mark -> !displaced.containsKey(mark.offset())).toList();
      boolean hasLongStart =
          marks.stream()
              .takeWhile(mark -> !displaced.containsKey(mark.offset()))
              .anyMatch(mark -> mark.offset() > LONGEST_BANNER);
      return new Predecessor(
          old,
          isElsewhere,
          isMostlyKept(spread),
          isInTheInput
              ? hasLongStart || (isMostlyKept(afterChange) && keptOnce(afterChange) >= MANY)
              : places.size() > 1,
          !hasLongStart && kept(afterChange).isEmpty(),
          keepsAPassage() && mayYetKeepMost(spread),
          isCut && reach < Math.min(length, ENOUGH_TO_TELL) && places.size() > 1);
    }
  }

  /** For those of the files whose name had a content that they do not begin with. */
  Map<Probe, Predecessor> find(Collection<Probe> probes) throws IOException {
    Map<Probe, Search> searches = new HashMap<>();
    Map<RecordForm, Map<Probe, Predicate<JsonRecord>>> byForm = new HashMap<>();
    for (Probe probe : probes) {
      LoadedFile own =
          known
              .byName(probe)
              .filter(entry -> !comparison.stillBeginsWith(probe, entry))
              .orElse(null);
      LoadedFile old = own == null ? null : known.latest(own).orElse(null);
      if (own != null && old != null) {
        Search search = new Search(own, old, isElsewhere(own, old), isInTheInput(old));
        searches.put(probe, search);
        byForm
            .computeIfAbsent(prober.form(old.content().form()), first -> new HashMap<>())
            .put(probe, search);
      }
    }
    for (Map.Entry<RecordForm, Map<Probe, Predicate<JsonRecord>>> form : byForm.entrySet()) {
      prober.readRecords(form.getValue(), form.getKey());
    }
    comparison.measure(
        searches.keySet().stream()
            .filter(probe -> requireNonNull(searches.get(probe)).marks.isEmpty())
            .toList());
    return searches.entrySet().stream()
        .collect(
            Collectors.toMap(
                Map.Entry::getKey,
                each ->
                    each.getValue()
                        .result(
                            each.getKey(),
                            comparison.whole(each.getKey()),
                            prober.wasCut(each.getKey().file()))));
  }

  /**
   * As {@link Predecessor#isElsewhere}. {@code own} is the name's entry, and {@code old} the newest
   * of its content.
   */
  boolean isElsewhere(LoadedFile own, LoadedFile old) {
    boolean wasRotated =
        own.isCopy() ? own.content().length() == 0 : !own.name().equals(old.name());
    return wasRotated || isInTheInput(old);
  }

  /** Whether a file of the input has all of a content. */
  boolean isInTheInput(LoadedFile old) {
    return !known.holders(old).isEmpty()
        || comparison.beginningWith(old).stream()
            .anyMatch(probe -> known.hasSameFolderValues(old, probe));
  }
}
