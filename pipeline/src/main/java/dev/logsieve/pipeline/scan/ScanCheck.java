package dev.logsieve.pipeline.scan;

import dev.logsieve.pipeline.ledger.BadLine;
import dev.logsieve.pipeline.ledger.Ledger;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.ByteSample;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.scan.Counts;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Decides whether what a scan found allows the run to be published. */
final class ScanCheck {

  private final Scan.Source source;
  private final InputSettings settings;
  private final Ledger ledger;
  private final long rejectCeiling;

  /** An incremental load reads all its files, to learn which of them to hold back. */
  private final boolean readsAll;

  ScanCheck(Scan.Source source, InputSettings settings, Ledger ledger) {
    this.source = source;
    this.settings = settings;
    this.ledger = ledger;
    // A record takes two bytes, unless it is the last of its file. Only a file that was cut into
    // splits is known not to be compressed.
    boolean isPlain =
        source.tasks().stream()
            .flatMap(task -> task.splits().stream())
            .allMatch(split -> split.bytes() < split.fileLength());
    long mostLines =
        isPlain ? source.listing().bytes() / 2 + source.listing().files().size() : Long.MAX_VALUE;
    this.readsAll = source.listing().files().stream().anyMatch(file -> !file.progress().isEmpty());
    this.rejectCeiling = readsAll ? Long.MAX_VALUE : source.rejectLimit().allowedAmong(mostLines);
  }

  /** A number of rejects above which the run fails, however good the rest is. */
  long rejectCeiling() {
    return rejectCeiling;
  }

  /** Whether there is no point in reading on. */
  boolean mustFail() {
    return !readsAll
        && (ledger.sum(Counts::rejected) > rejectCeiling
            || ledger.failures().size() >= UserException.MOST_TOGETHER);
  }

  /** Why the run will fail, going by what has been read so far. */
  Optional<UserException> failure() {
    return UserException.together(
            ledger.failures().isEmpty() ? List.of() : unreadableFiles().values())
        .or(() -> mustFail() ? Optional.of(tooManyRejects(ledger.total())) : Optional.empty());
  }

  void checkSoFar() {
    if (mustFail()) {
      throw failure().orElseThrow();
    }
  }

  /** Why each file cannot be read or is not text, by its place in the listing. */
  SortedMap<Integer, UserException> unreadableFiles() {
    SortedMap<Integer, UserException> files = ledger.failures();
    Map<Integer, BadLine> rejects = ledger.firstRejects();
    ledger.binaryFiles().stream()
        .filter(file -> !isContinued(file))
        .forEach(
            file ->
                files.putIfAbsent(
                    file, ByteSample.notText(name(file), describe(rejects.get(file)))));
    return files;
  }

  /** A log that has had records is text, also if all that it has gained is zero bytes. */
  private boolean isContinued(int file) {
    return source.listing().files().get(file).progress().stream()
        .anyMatch(before -> before.loaded() > 0);
  }

  private static String describe(@Nullable BadLine line) {
    return line == null ? "" : ("\n  " + line.text() + "\n" + line.cause()).stripTrailing();
  }

  /**
   * The files without which the rejects would be within their limit, those with the most first.
   * {@code gone} are left out in any case.
   */
  SortedMap<Integer, UserException> filesOverLimit(Set<Integer> gone) {
    SortedMap<Integer, Counts> counts = ledger.countsByFile();
    counts.keySet().removeAll(gone);
    Map<Integer, BadLine> rejects = ledger.firstRejects();
    SortedMap<Integer, UserException> files = new TreeMap<>();
    Counts kept = Counts.NONE;
    // Going up from the fewest rejects, each file is held back unless all up to it are within the
    // limit.
    for (Map.Entry<Integer, Counts> file :
        counts.entrySet().stream()
            .sorted(Comparator.comparingLong(each -> each.getValue().rejected()))
            .toList()) {
      kept = kept.plus(file.getValue());
      if (hasTooManyRejects(kept) || hasTooManyRejectedBytes(kept)) {
        files.put(
            file.getKey(), overLimit(file.getKey(), file.getValue(), rejects.get(file.getKey())));
      } else {
        files.clear();
      }
    }
    return files;
  }

  private UserException overLimit(int file, Counts counts, @Nullable BadLine first) {
    return UserException.data(
        name(file)
            + " has "
            + Messages.count(counts.rejected(), "rejected line")
            + " among "
            + Messages.number(counts.lines() - counts.blank())
            + " new ones, and the limit for a run is "
            + source.rejectLimit()
            + "."
            + describe(first),
        "Fix the lines or the settings, or run once with a higher " + source.limitOption() + ".");
  }

  private boolean hasTooManyRejects(Counts counts) {
    return counts.rejected() > source.rejectLimit().allowedAmong(counts.lines() - counts.blank());
  }

  private boolean hasTooManyRejectedBytes(Counts counts) {
    return counts.tally(Counts.REJECTED_BYTES)
        > source.rejectLimit().allowedBytesAmong(counts.tally(Counts.TEXT_BYTES));
  }

  /** Judges a scan of which every split has reported. */
  void check(Counts counts) {
    checkFiles();
    if (hasTooManyRejects(counts)) {
      throw tooManyRejects(counts);
    }
    checkRejectedBytes(counts);
    if (counts.accepted() == 0 && counts.rejected() > 0 && !settings.allowEmpty()) {
      throw UserException.data(
          "Every line of the "
              + source.name()
              + " is rejected ("
              + Messages.count(counts.rejected(), "line")
              + ")."
              + ledger.observations().describeBadLines(),
          "Fix the lines, or the settings that they do not fit.");
    }
    if (counts.accepted() == 0 && !settings.allowEmpty()) {
      throw UserException.data(
          "The "
              + source.name()
              + " has no record: "
              + source.listing().roots()
              + " ("
              + Messages.count(source.listing().files().size(), "file")
              + ")."
              + FileListing.skippedNote(
                      ListUtils.union(source.listing().skipped(), ledger.observations().skipped()))
                  .map(note -> "\n" + note)
                  .orElse(""),
          "Check the path, or add --set input.allow-empty=true if this is expected.");
    }
  }

  private void checkRejectedBytes(Counts counts) {
    long rejected = counts.tally(Counts.REJECTED_BYTES);
    long all = counts.tally(Counts.TEXT_BYTES);
    if (hasTooManyRejectedBytes(counts)) {
      throw UserException.data(
          "Too many bytes of the "
              + source.name()
              + " are rejected: "
              + Messages.size(rejected)
              + " of "
              + Messages.size(all)
              + ", in "
              + Messages.count(counts.rejected(), "line")
              + ". The limit of "
              + source.rejectLimit()
              + " allows ten times that share of the bytes."
              + ledger.observations().describeBadLines(),
          "Check whether a long line holds many records. To allow it anyway, give "
              + source.limitOption()
              + " a count, or a larger share.");
    }
  }

  private void checkFiles() {
    Optional<UserException> unreadable = UserException.together(unreadableFiles().values());
    if (unreadable.isPresent()) {
      throw unreadable.get();
    }
    if (ledger.changedFile().isPresent()) {
      throw UserException.data(
          name(ledger.changedFile().getAsInt()) + " changed between two readings of it.",
          "Run the job when nothing is rewriting the " + source.name() + ".");
    }
  }

  private String name(int file) {
    return Storage.display(source.listing().files().get(file).path());
  }

  private UserException tooManyRejects(Counts counts) {
    return UserException.data(
        "Too many lines of the "
            + source.name()
            + " are rejected: "
            + Messages.number(counts.rejected())
            + " of the "
            + Messages.number(counts.lines() - counts.blank())
            + " read, and the limit is "
            + source.rejectLimit()
            + "."
            + ledger.observations().describeBadLines(),
        "Fix them, or allow some with "
            + source.limitOption()
            + " (a count, or a share such as 0.1%);"
            + " they are then kept in _rejected.");
  }
}
