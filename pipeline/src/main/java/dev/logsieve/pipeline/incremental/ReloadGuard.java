package dev.logsieve.pipeline.incremental;

import dev.logsieve.pipeline.incremental.Verdict.Doubt;
import dev.logsieve.pipeline.incremental.Verdict.Hold;
import dev.logsieve.pipeline.incremental.Verdict.Reload;
import dev.logsieve.pipeline.incremental.Verdict.Repeat;
import dev.logsieve.pipeline.incremental.Verdict.Wait;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Parallel;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.records.Reached;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Keeps a reload from deleting a log's rows by its name while a file that is not whole may hold
 * that log. The rows would stay out, as that file would later count as repeated.
 */
record ReloadGuard(Prober prober, Map<Probe, Verdict> verdicts, Repairs repairs) {
  /**
   * Throws if a file may hold one of the logs.
   *
   * @param files those that are new, changed or waiting
   * @param unreadable the names that the listing could not read
   */
  void check(List<LoadedFile> logs, Collection<InputFile> files, Set<String> unreadable)
      throws IOException {
    if (logs.isEmpty()) {
      return;
    }
    Parallel.forEach(
        files.stream().filter(file -> !repairs.mark().contains(file.path())).toList(),
        file -> refuse(Storage.display(file.path()), logs, mayHold(file)));
    unreadable.forEach(path -> refuse(path, logs, log -> isNamedAfter(path, log)));
  }

  /** Which logs a file may turn out to hold. A bad file must not stop the repair of another log. */
  private Predicate<LoadedFile> mayHold(InputFile file) throws IOException {
    String path = Storage.display(file.path());
    List<Probe> probes = prober.probe(file);
    if (prober.failures.containsKey(file.path())) {
      // If it has a probe, it failed while it was compared with a content that begins as it does.
      // If it is the reloaded file, it is held back, and deletes nothing.
      return log -> !path.equals(log.path()) && (!probes.isEmpty() || isNamedAfter(path, log));
    }

    if (probes.isEmpty() || !probes.get(0).member().isEmpty()) {
      return log -> prober.wasCut(file);
    }
    Probe probe = probes.get(0);
    if (verdicts.get(probe) instanceof Wait wait) {
      return log -> beginAlike(log, wait.earlier());
    }
    if (verdicts.get(probe) instanceof Hold hold && hold.doubt() == Doubt.MAY_BE_A_COPY) {
      return log -> beginAlike(log, hold.earlier());
    }
    if (verdicts.get(probe) instanceof Repeat start && !start.isAll()) {
      return log -> beginAlike(log, start.earlier());
    }
    boolean isEmpty =
        probe.isPlain() && file.length() == 0 && !(verdicts.get(probe) instanceof Reload);
    boolean hasNoRecordYet = isEmpty || endsBeforeItsFirstRecord(probe);
    return log -> hasNoRecordYet && (!probe.isPlain() || isNamedAfter(path, log));
  }

  /** A verdict names only one of the logs that a file may be the start of. */
  private static boolean beginAlike(LoadedFile one, LoadedFile other) {
    return one.content().sample().mayBeginLike(other.content().sample());
  }

  /** As app.log.1.gz and app-monday.log are named after app.log. */
  private static boolean isNamedAfter(String path, LoadedFile log) {
    return FilenameUtils.getName(path)
        .startsWith(StringUtils.substringBefore(FilenameUtils.getName(log.path()), "."));
  }

  private boolean endsBeforeItsFirstRecord(Probe probe) throws IOException {
    return prober
        .readRecords(Map.of(probe, JsonRecord::isBlank), prober.form(prober.form()))
        .values()
        .stream()
        .anyMatch(Reached::isWaiting);
  }

  private static void refuse(String file, List<LoadedFile> logs, Predicate<LoadedFile> mayHold) {
    for (LoadedFile log : logs) {
      if (mayHold.test(log)) {
        throw UserException.usage(
            file
                + " is not whole, and may hold the log that was loaded as "
                + log.name()
                + ". Reloading could delete its rows, so nothing was loaded.",
            "Run again once that file is whole, or move it out of the input.");
      }
    }
  }
}
