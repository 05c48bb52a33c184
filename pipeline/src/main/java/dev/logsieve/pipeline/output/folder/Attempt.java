package dev.logsieve.pipeline.output.folder;

import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.pipeline.output.write.Contents;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Entry;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;

/**
 * The folder of one run under {@code .logsieve/}. Which of its parts exist tells how far the swap
 * got, so whoever holds the lock can finish or undo it, whether that run is ending or was killed
 * long ago.
 *
 * <pre>
 * old   staged   the swap              so
 * no    either   has not begun, or     just delete the folder
 *                had nothing to replace
 * yes   yes      stopped halfway       move old back
 * yes   no       is done               keep old's dot files, and delete it
 * </pre>
 *
 * <p>A swap that is one of several may first have to be undone; see {@link Swaps}.
 */
record Attempt(Storage storage, Path output, String id) {
  private static final String PREFIX = "run-";
  private static final String PRIVATE_PREFIX = "private-";

  /** The attempts that have left a folder beside an output. */
  static List<Attempt> leftAt(Storage storage, Path output) throws IOException {
    return storage.list(FolderOutput.workFolder(output)).stream()
        .map(Entry::name)
        .filter(name -> StringUtils.startsWithAny(name, PREFIX, PRIVATE_PREFIX))
        .map(name -> new Attempt(storage, output, StringUtils.substringAfter(name, "-")))
        .distinct()
        .toList();
  }

  Path folder() {
    return Storage.child(FolderOutput.workFolder(output), PREFIX + id);
  }

  /**
   * Holds all work in progress. It is a separate folder, so that another user can still finish or
   * undo the swap.
   */
  Path privateFolder() {
    return Storage.child(FolderOutput.workFolder(output), PRIVATE_PREFIX + id);
  }

  /** Exists from when the run took the lock until a later holder deletes the run's folders. */
  Path marker() {
    return Storage.child(folder(), "owner");
  }

  /** The finished result, from just before the swap. */
  Path staged() {
    return Storage.child(folder(), "staged");
  }

  Path old() {
    return Storage.child(folder(), "old");
  }

  void swap() throws IOException {
    if (storage.exists(output)) {
      storage.rename(output, old());
    }
    storage.rename(staged(), output);
  }

  /** Undoes the swap of a staged result, however far it got. Calling it again is safe. */
  void undo() throws IOException {
    if (!storage.exists(staged())) {
      if (!storage.exists(output)) {
        storage.createFolder(staged());
      } else if (holdsOnlyItsOwnFiles()) {
        storage.rename(output, staged());
      } else {
        throw writtenSince();
      }
    }
    if (storage.exists(old())) {
      restore();
    }
  }

  private boolean holdsOnlyItsOwnFiles() throws IOException {
    Contents contents = Contents.of(storage, output);
    return contents.dotFiles().stream().allMatch(name -> name.endsWith(".crc"))
        && contents.files().contains(RunFile.NAME)
        && RunFile.read(storage, Storage.child(output, RunFile.NAME))
            .files()
            .containsAll(contents.files());
  }

  void cleanUp() throws IOException {
    if (storage.exists(old()) && storage.exists(staged())) {
      restore();
    } else if (storage.exists(old())) {
      keepDotFiles();
    }
    storage.delete(folder());
    OutputFileSystem files = OutputFileSystem.of(storage, output);
    // Another user's private folder is left for that user's next run. It does no harm.
    if (storage.exists(privateFolder()) && files.mayChange(privateFolder())) {
      storage.delete(privateFolder());
    }
  }

  private void restore() throws IOException {
    if (storage.exists(output)) {
      if (!storage.list(output).isEmpty()) {
        throw writtenSince();
      }
      storage.delete(output);
    }
    storage.rename(old(), output);
  }

  private UserException writtenSince() {
    return UserException.usage(
        "A run was stopped while it replaced "
            + Storage.display(output)
            + ", and something else has written there since. Any earlier result is in "
            + Storage.display(old())
            + ".",
        "Move the output away, and run again.");
  }

  /**
   * Moves the user's dot files, such as .gitkeep, to the new output. Checksum files are dropped, as
   * they would be stale.
   */
  private void keepDotFiles() throws IOException {
    for (String name : Contents.of(storage, old()).dotFiles()) {
      Path target = Storage.child(output, name);
      if (!name.endsWith(".crc") && !storage.exists(target)) {
        storage.createFolder(target.getParent());
        storage.rename(Storage.child(old(), name), target);
      }
    }
  }
}
