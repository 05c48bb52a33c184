package dev.logsieve.reader.files;

import dev.logsieve.reader.error.UserException;
import java.util.List;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.Path;

/**
 * What a name in a folder stands for, after any link is followed.
 *
 * @param mode the permission bits, on the local disk and HDFS
 * @param blocks empty where the file system has no hosts to prefer
 */
public record Entry(
    Path path, Kind kind, long length, long modified, int mode, List<BlockLocation> blocks) {

  /** A file, a folder, or the reason why it cannot be read as either. */
  public enum Kind {
    FILE("", ""),
    FOLDER("", ""),
    BEING_WRITTEN(
        "is still open for writing, so its end is not known",
        "Wait for its writer to close it. If the writer died, run hdfs debug recoverLease."),
    BROKEN_LINK("is a link to nothing", "Mount or restore what it points to, or remove it."),
    SPECIAL("is a pipe or a device, and Spark needs a file", "Save its content to a file first."),
    MISENCODED("has a name that is not UTF-8, which Java cannot open", "Rename it."),
    DENIED("cannot be reached: permission denied", "Check the permissions of its folders."),
    GONE("went away while its folder was listed", "Run the job when nothing is moving the input.");

    private final String problem;
    private final String remedy;

    Kind(String problem, String remedy) {
      this.problem = problem;
      this.remedy = remedy;
    }
  }

  static Entry unreadable(Path path, Kind kind) {
    return new Entry(path, kind, 0, 0, 0, List.of());
  }

  public String name() {
    return path.getName();
  }

  public boolean isFile() {
    return kind == Kind.FILE;
  }

  public boolean isFolder() {
    return kind == Kind.FOLDER;
  }

  /** This entry, if it is a file or a folder. Anything else fails the run by name. */
  public Entry readable() {
    if (!isFile() && !isFolder()) {
      throw UserException.data(Storage.display(path) + " " + kind.problem + ".", kind.remedy);
    }
    return this;
  }
}
