package dev.logsieve.pipeline.output.write;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;

/**
 * A folder in which each attempt of a task has written files of its own. Only those of the attempts
 * that count may stay.
 */
public final class TaskFiles {
  private TaskFiles() {}

  /**
   * Moves the folder in one step, however many files it has, and leaves in it only those that are
   * named. An attempt that is still running can then add nothing to it.
   */
  public static void move(Storage storage, Path from, Path to, Collection<String> counted)
      throws IOException {
    storage.rename(from, to);
    for (String stray : strays(Contents.of(storage, to).files(), counted, to)) {
      storage.delete(Storage.child(to, stray));
    }
  }

  /**
   * The names of the files that failed or repeated attempts left. It throws if one of the counted
   * files is missing.
   */
  public static Set<String> strays(Set<String> present, Collection<String> counted, Path folder) {
    checkSeen(counted.stream().filter(name -> !present.contains(name)).count(), folder);
    Set<String> strays = new TreeSet<>(present);
    counted.forEach(strays::remove);
    return strays;
  }

  /** Refuses a folder that the machines do not share. */
  static void checkSeen(long unseenFiles, Path folder) {
    if (unseenFiles > 0) {
      throw UserException.usage(
          "The driver cannot see "
              + Messages.count(unseenFiles, "file")
              + " that the tasks wrote in "
              + Storage.display(folder)
              + ".",
          "On a cluster, write to HDFS or to a folder that every machine shares.");
    }
  }
}
