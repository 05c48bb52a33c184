package dev.logsieve.pipeline.scan;

import dev.logsieve.pipeline.ledger.Ledger;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.ByteSample;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.scan.Counts;
import java.util.List;
import java.util.Optional;
import org.apache.commons.collections4.ListUtils;

/** Decides whether what a scan found allows the run to be published. */
final class ScanCheck {
  private final Scan.Source source;
  private final InputSettings settings;
  private final Ledger ledger;
  private final long rejectCeiling;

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
    this.rejectCeiling = source.rejectLimit().allowedAmong(mostLines);
  }

  /** A number of rejects above which the run fails, however good the rest is. */
  long rejectCeiling() {
    return rejectCeiling;
  }

  boolean mustFail() {
    return ledger.observations().fatal().isPresent()
        || ledger.sum(Counts::rejected) > rejectCeiling;
  }

  Optional<UserException> failure() {
    return mustFail()
        ? ledger.observations().fatal().or(() -> Optional.of(tooManyRejects(ledger.total())))
        : Optional.empty();
  }

  void checkSoFar() {
    Optional<UserException> failure = failure();
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  /** Judges a scan of which every split has reported. */
  void check(Counts counts) {
    checkFiles();
    if (counts.rejected() > source.rejectLimit().allowedAmong(counts.lines() - counts.blank())) {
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
    if (rejected > source.rejectLimit().allowedBytesAmong(all)) {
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
    if (ledger.changedFile().isPresent()) {
      throw UserException.data(
          name(ledger.changedFile().getAsInt()) + " changed between two readings of it.",
          "Run the job when nothing is rewriting the " + source.name() + ".");
    }
    List<String> binary = ledger.binaryFiles().stream().map(this::name).toList();
    if (!binary.isEmpty()) {
      throw ByteSample.notText(Messages.some(binary, 5), ledger.observations().describeBadLines());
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
