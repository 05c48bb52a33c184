package dev.logsieve.pipeline.output;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Entry;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;

/**
 * A folder to publish to, and the rule for what may be replaced there.
 *
 * @param folder the real path, behind any links and viewfs mounts
 */
public record Destination(
    Storage storage, Path folder, String job, Identity identity, Replace replace) {
  static final String WORK_FOLDER = ".logsieve";

  private static final Set<String> SCHEMES = Set.of("file", "hdfs");

  /** Which earlier outputs a run may replace. No rule lets it touch files that are not its own. */
  public enum Replace {
    /** One with the same identity. */
    RERUN,
    /** Any that logsieve wrote, as --overwrite asks. */
    ANY,
    /** Any of the same command, for commands that have no --overwrite. */
    SAME_JOB;

    public static Replace of(boolean overwrite) {
      return overwrite ? ANY : RERUN;
    }
  }

  /**
   * The real path for a typed one. Refuses a file system that cannot rename a folder atomically.
   */
  public static Path locate(Storage storage, String typed) throws IOException {
    String scheme = StringUtils.substringBefore(typed, ":").toLowerCase(Locale.ROOT);
    if (!Storage.isUri(typed) || SCHEMES.contains(scheme) || scheme.equals("viewfs")) {
      Path folder = storage.real(storage.resolve(typed));
      if (folder.isRoot() || (folder + "/").contains("/" + WORK_FOLDER + "/")) {
        throw UserException.usage(
            "Cannot publish to " + typed + ".", "Choose a folder of its own.");
      }
      if (SCHEMES.contains(folder.toUri().getScheme())) {
        return folder;
      }
    }
    throw UserException.usage(
        "Cannot publish to "
            + typed
            + ": only HDFS and the local file system can swap a folder whole.",
        "Write to one of those, and copy the finished output from there.");
  }

  /** Refuses a folder that overlaps what a listing reads. */
  public void checkApartFrom(FileListing inputs) throws IOException {
    Optional<String> overlap = inputs.overlap(storage.place(folder));
    if (overlap.isPresent()) {
      throw UserException.usage(
          "The output " + this + " overlaps the input " + overlap.get() + ".",
          "Choose an output that is not an input, lies in none and holds none.");
    }
  }

  public void checkApartFrom(Destination other) throws IOException {
    String place = storage.place(folder);
    String otherPlace = storage.place(other.folder);
    if (place.startsWith(otherPlace) || otherPlace.startsWith(place)) {
      throw UserException.usage(
          "The outputs of "
              + job
              + " and "
              + other.job
              + " overlap: "
              + this
              + " and "
              + other
              + ".",
          "Give each job a folder of its own.");
    }
  }

  /** Throws unless the folder is absent, empty, or holds only an output that may be replaced. */
  public void checkReplaceable() throws IOException {
    Optional<Entry> status = storage.entry(folder);
    if (status.filter(entry -> entry.kind() == Entry.Kind.DENIED).isPresent()) {
      throw notWritable(folder, new AccessDeniedException(toString()));
    }
    if (status.filter(entry -> !entry.isFolder()).isPresent()) {
      throw UserException.usage(
          "The output " + this + " is a file, or a link to nothing.", "Name a folder.");
    }
    Replacement.of(storage, folder).checkRemovable();
    Set<String> files = status.isEmpty() ? Set.of() : Contents.of(storage, folder).files();
    if (files.isEmpty()) {
      return;
    }
    if (!files.contains(RunFile.NAME)) {
      throw foreign(Messages.some(files, 5));
    }
    RunFile earlier;
    try {
      earlier = RunFile.read(storage, Storage.child(folder, RunFile.NAME));
    } catch (IOException unreadable) {
      throw foreign(RunFile.NAME + " (" + unreadable.getMessage() + ")");
    }
    files.removeAll(earlier.files());
    if (!files.isEmpty()) {
      throw foreign(Messages.some(files, 5));
    }
    checkRule(earlier);
  }

  private void checkRule(RunFile earlier) {
    if (replace != Replace.ANY && !earlier.job().equals(job)) {
      throw different(earlier, "the output of " + earlier.job());
    }
    Set<String> differences =
        replace == Replace.RERUN ? identity.differences(earlier.json()) : Set.of();
    if (!differences.isEmpty()) {
      throw different(earlier, "a run with another " + String.join(", ", differences));
    }
  }

  private UserException different(RunFile earlier, String what) {
    return UserException.usage(
        this + " holds " + what + ".",
        replace == Replace.RERUN
            ? "Add --overwrite to replace it, and so delete its "
                + earlier.extent()
                + ", or choose another output."
            : "Choose another folder.");
  }

  private UserException foreign(String names) {
    return UserException.usage(
        this + " holds files that logsieve did not write: " + names + ".",
        "It never deletes those. Move them away, or choose a new or empty folder.");
  }

  /** Where an output's lock, work in progress and failure report live. */
  static Path workFolder(Path output) {
    return Storage.child(output.getParent(), WORK_FOLDER + "/" + output.getName());
  }

  static UserException notWritable(Path output, IOException refused) {
    return UserException.usage(
        "Cannot write beside the output "
            + Storage.display(output)
            + ": "
            + Messages.reason(refused),
        "Choose an output in a folder that you may write to.");
  }

  @Override
  public String toString() {
    return Storage.display(folder);
  }
}
