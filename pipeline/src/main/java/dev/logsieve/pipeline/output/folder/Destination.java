package dev.logsieve.pipeline.output.folder;

import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.pipeline.output.write.Contents;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Entry;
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
public record Destination(Storage storage, Path folder, RerunRule rule) {
  static final String WORK_FOLDER = ".logsieve";

  private static final Set<String> SCHEMES = Set.of("file", "hdfs");

  /** Whether a path is on HDFS or the local disk, as far as its spelling tells. */
  public static boolean isOnDisk(String typed) {
    String scheme = StringUtils.substringBefore(typed, ":").toLowerCase(Locale.ROOT);
    return !Storage.isUri(typed) || SCHEMES.contains(scheme) || scheme.equals("viewfs");
  }

  /**
   * The real path for a typed one. Refuses a file system that cannot rename a folder atomically.
   */
  public static Path locate(Storage storage, String typed) throws IOException {
    if (isOnDisk(typed)) {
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
        "Write to one of those, or to an Iceberg table with --table.");
  }

  /**
   * Throws unless the folder is absent, empty, or holds only an output that may be replaced.
   * Returns its number of rows.
   */
  public long checkReplaceable() throws IOException {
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
      return 0;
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
    rule.check(toString(), earlier);
    return earlier.rows();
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
