package dev.logsieve.pipeline.output;

import dev.logsieve.pipeline.error.UserException;
import dev.logsieve.pipeline.storage.Storage;
import java.io.IOException;
import org.apache.hadoop.fs.Path;

/**
 * The folder of one run under {@code .logsieve/}. Which of its parts exist tells how far the swap
 * got, so whoever holds the lock can settle it, whether that run is ending or was killed long ago.
 *
 * <pre>
 * old   staged   the swap              so
 * no    either   has not begun, or     just delete the folder
 *                had nothing to replace
 * yes   yes      stopped halfway       move old back
 * yes   no       is done               keep old's dot files, and delete it
 * </pre>
 */
record Attempt(Storage storage, Path folder, Path output) {
  static final String PREFIX = "run-";

  /** Exists from when the run took the lock until a later holder clears the run away. */
  Path marker() {
    return Storage.child(folder, "owner");
  }

  Path staged() {
    return Storage.child(folder, "staged");
  }

  Path old() {
    return Storage.child(folder, "old");
  }

  void swap() throws IOException {
    if (exists(output)) {
      storage.copyAccess(output, staged());
      storage.rename(output, old());
    }
    storage.rename(staged(), output);
  }

  void settle() throws IOException {
    if (exists(old()) && exists(staged())) {
      restore();
    } else if (exists(old())) {
      keepDotFiles();
    }
    storage.delete(folder);
  }

  private void restore() throws IOException {
    if (exists(output)) {
      if (!storage.list(output).isEmpty()) {
        throw UserException.usage(
            "A run was stopped while it replaced "
                + Storage.display(output)
                + ", and something else has written there since. The earlier result is in "
                + Storage.display(old())
                + ".",
            "Keep the one that you want at the output, and delete the other.");
      }
      storage.delete(output);
    }
    storage.rename(old(), output);
  }

  /** Dot files such as .gitkeep are not logsieve's to delete. A checksum would be stale. */
  private void keepDotFiles() throws IOException {
    for (String name : Contents.of(storage, old()).dotFiles()) {
      Path target = Storage.child(output, name);
      if (!name.endsWith(".crc") && !exists(target)) {
        storage.fileSystem(target).mkdirs(target.getParent());
        storage.rename(Storage.child(old(), name), target);
      }
    }
  }

  private boolean exists(Path path) throws IOException {
    return storage.exists(path);
  }
}
