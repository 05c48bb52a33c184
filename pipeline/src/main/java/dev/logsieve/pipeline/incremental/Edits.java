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

  /**
   * A log may write each line twice. A line that it has more often, such as a heartbeat, is in a
   * new log too.
   */
  private static final int MOST_REPEATS = 2;

  /** The search of one file. It is shown each record, and says whether it wants more. */
  private static final class Search implements Predicate<JsonRecord> {
    private final LoadedFile old;
    private final boolean isElsewhere;
    private final boolean isInTheInput;
    private final long length;
    private final List<Mark> marks;
    private final Set<Integer> missing = new HashSet<>();

    private final Map<Long, Integer> displaced = new HashMap<>();

    /** By hash, where the file first has each sampled record, and how often. */
    private final Map<Integer, Long> places = new HashMap<>();

    private final Map<Integer, Integer> counts = new HashMap<>();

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
        counts.put(hash, 0);
      }
      counts.computeIfPresent(hash, (same, count) -> count + 1);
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

    /** Whether the file has a record, and so rarely that it must come from the old content. */
    private boolean isTelling(Mark mark) {
      return !missing.contains(mark.hash()) && counts.getOrDefault(mark.hash(), 0) <= MOST_REPEATS;
    }

    private long countTelling(List<Mark> some) {
      return some.stream().filter(this::isTelling).map(Mark::hash).distinct().count();
    }

    /** How far a record that the file has was moved towards the end. */
    private long shift(Mark mark) {
      return requireNonNull(places.get(mark.hash())) - mark.offset();
    }

    /** Whether the file has two records about as far apart as they were, and no banner has both. */
    private boolean isPassage(Mark first, Mark second) {
      return second.offset() > LONGEST_BANNER
          && isTelling(first)
          && isTelling(second)
          && 2 * Math.abs(shift(second) - shift(first)) < second.offset() - first.offset();
    }

    /** As {@link Predecessor#mayBeArrivingEdit}. */
    private boolean mayBeArrivingEdit(List<Mark> spread) {
      for (int index = marks.size() - 1; index > 0; index--) {
        if (isPassage(marks.get(index - 1), marks.get(index))) {
          long arrived = reach - Math.max(0, shift(marks.get(index)));
          long lost =
              spread.stream()
                  .filter(mark -> mark.offset() <= arrived && missing.contains(mark.hash()))
                  .count();
          return 2 * lost <= spread.size();
        }
      }
      return false;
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
              ? hasLongStart || (isMostlyKept(afterChange) && countTelling(afterChange) >= MANY)
              : places.size() > 1,
          !hasLongStart && kept(afterChange).isEmpty(),
          mayBeArrivingEdit(spread),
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
