package dev.logsieve.pipeline.plan;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.incremental.Increment;
import dev.logsieve.pipeline.incremental.Repairs;
import dev.logsieve.pipeline.output.IncrementalLoad;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.FolderColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.collections4.ListUtils;
import org.apache.hadoop.fs.Path;

/**
 * Which files each job of a run reads. Usually all read all. In an incremental load each table has
 * its own list, so one that missed a commit reads more than the others, in a scan of its own.
 *
 * @param increments by job name; empty unless the load is incremental
 */
public record Selection(Request request, FileListing listing, Map<String, Increment> increments) {
  private static final int CAUSES_SHOWN = 100;

  /** The outputs are by job name. */
  public static Selection of(Storage storage, Request request, Map<String, Output> outputs)
      throws IOException {
    Settings settings = request.settings();
    if (!settings.get(InputSettings.INCREMENTAL)) {
      return new Selection(request, InputSettings.list(storage, settings), Map.of());
    }
    List<String> reload = settings.get(InputSettings.RELOAD);
    List<String> mark = settings.get(InputSettings.MARK_LOADED);
    for (Request.Entry job : request.jobs()) {
      if (!reload.isEmpty() && !job.type().factory().storesSource()) {
        throw UserException.usage(
            "Only a table that ingest loads knows which file each row came from, so --reload cannot"
                + " repair that of "
                + job.name()
                + ".",
            "Reload with ingest alone. To repair another table, roll it back or load a new one.");
      }
      // The lists come first. A file that another run loads meanwhile is then noticed at the
      // commit.
      loadOf(job, outputs).begin(!reload.isEmpty() || !mark.isEmpty());
    }
    FolderColumns folders = settings.get(TypeSettings.FOLDER_COLUMNS);
    FileListing found =
        FileListing.ofLanding(
            storage, settings.get(InputSettings.PATH), InputSettings.PATH.names());
    FileListing listing = found.without(folders.misfits(found.files()));
    Repairs repairs = Repairs.of(storage, listing, reload, mark);
    Map<String, Increment> increments = new HashMap<>();
    for (Request.Entry job : request.jobs()) {
      Increment increment =
          new Increment(
              storage, listing, request.input().records(), folders, loadOf(job, outputs), repairs);
      increment.dropFilesWithNoRecord(settings.get(RunSettings.DRY_RUN));
      increments.put(job.name(), increment);
    }
    return new Selection(request, listing, increments);
  }

  private static IncrementalLoad loadOf(Request.Entry job, Map<String, Output> outputs) {
    return requireNonNull(outputs.get(job.name())).incrementalLoad().orElseThrow();
  }

  public Optional<Increment> increment(String job) {
    return Optional.ofNullable(increments.get(job));
  }

  /** The jobs of an incremental load that have no new record. */
  public List<Request.Entry> idleJobs() {
    return request.jobs().stream()
        .filter(job -> increment(job.name()).filter(own -> own.files().isEmpty()).isPresent())
        .toList();
  }

  /**
   * After an incremental load has failed, takes the files that caused that out of it. Returns
   * whether there were any, so that it is worth another attempt.
   *
   * @param scans by job name, for the jobs that shared the last reading
   */
  public boolean holdBackBadFiles(Map<String, Scan> scans) throws IOException {
    if (increments.isEmpty()) {
      return false;
    }
    // Only one of the scans hears of a file that none of them could read.
    Map<Integer, UserException> failures = new HashMap<>();
    scans.values().forEach(scan -> failures.putAll(scan.ledger().failures()));
    boolean any = false;
    for (Map.Entry<String, Scan> job : scans.entrySet()) {
      Scan scan = job.getValue();
      Increment increment = increment(job.getKey()).orElseThrow();
      Map<Integer, UserException> unreadable = new HashMap<>(scan.unreadableFiles());
      unreadable.putAll(failures);
      any |= increment.setAside(byPath(scan, unreadable));
      any |= increment.setAside(byPath(scan, scan.filesOverLimit(unreadable.keySet())));
    }
    for (Increment increment : increments.values()) {
      any |= increment.setAsideUnreadable();
      increment.dropFilesWithNoRecord(false);
    }
    return any;
  }

  private static Map<Path, UserException> byPath(Scan scan, Map<Integer, UserException> byPlace) {
    List<InputFile> files = scan.source().listing().files();
    return byPlace.entrySet().stream()
        .collect(Collectors.toMap(file -> files.get(file.getKey()).path(), Map.Entry::getValue));
  }

  /** Names each file that is held back, with its cause and how to fix it. */
  public Optional<UserException> heldBack() {
    List<String> causes = new ArrayList<>();
    for (Request.Entry job : request.jobs()) {
      String prefix = request.jobs().size() > 1 ? job.name() + ": " : "";
      increment(job.name())
          .ifPresent(
              own ->
                  own.heldBack()
                      .values()
                      .forEach(cause -> causes.add(prefix + cause.getMessage())));
    }
    return causes.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new UserException(
                UserException.Kind.NEEDS_ATTENTION,
                "Held back "
                    + Messages.count(causes.size(), "file")
                    + "."
                    + causes.stream()
                        .limit(CAUSES_SHOWN)
                        .map(cause -> "\n\n" + cause)
                        .collect(Collectors.joining())
                    + (causes.size() > CAUSES_SHOWN
                        ? "\n\nThese are the first " + CAUSES_SHOWN + "."
                        : "")
                    + "\n",
                "The other files are loaded. Every later run tries a file that is held back"
                    + " again."));
  }

  /** One request for each distinct set of files. Idle jobs are left out. */
  public List<ListedRequest> requestsByFiles(Storage storage, Map<String, Output> outputs)
      throws IOException {
    Map<List<InputFile>, List<Request.Entry>> jobsByFiles = new LinkedHashMap<>();
    for (Request.Entry job : ListUtils.subtract(request.jobs(), idleJobs())) {
      jobsByFiles
          .computeIfAbsent(
              increment(job.name()).map(Increment::files).orElse(listing.files()),
              first -> new ArrayList<>())
          .add(job);
    }
    List<ListedRequest> scans = new ArrayList<>();
    for (Map.Entry<List<InputFile>, List<Request.Entry>> scan : jobsByFiles.entrySet()) {
      scans.add(
          ListedRequest.of(
              storage, request.with(scan.getValue()), listing.only(scan.getKey()), outputs));
    }
    return scans;
  }
}
