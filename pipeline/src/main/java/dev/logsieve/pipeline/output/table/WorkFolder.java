package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.error.Cleanup;
import dev.logsieve.pipeline.output.folder.OutputFileSystem;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.OverlappingFileLockException;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One run's private folder. The run holds a lock in it, by which maintenance tells a slow run from
 * one that was killed.
 */
final class WorkFolder implements AutoCloseable {
  static final String PARENT = "work";
  private static final String LOCK = "lock";

  private final Storage storage;
  private final Path path;
  private volatile @Nullable Closeable lock;

  WorkFolder(Storage storage, Path path) {
    this.storage = storage;
    this.path = path;
  }

  void create() throws IOException {
    storage.createFolder(path.getParent());
    OutputFileSystem.of(storage, path).createPrivateFolder(path);
    if (!tryLock()) {
      throw UserException.environment(
          "Another process has locked " + Storage.display(path) + ".", "Run again.");
    }
  }

  /** Earlier releases took no lock. */
  boolean hasLock() throws IOException {
    return storage.exists(Storage.child(path, LOCK));
  }

  boolean tryLock() throws IOException {
    try {
      lock = OutputFileSystem.of(storage, path).lock(Storage.child(path, LOCK));
    } catch (OverlappingFileLockException heldInThisJvm) {
      return false;
    }
    return lock != null;
  }

  void unlock() {
    Closeable held = lock;
    lock = null;
    Cleanup.attempt("unlock " + Storage.display(path), () -> IOUtils.close(held));
  }

  /** Deletes the folder. */
  @Override
  public void close() {
    unlock();
    Cleanup.attempt("delete " + Storage.display(path), () -> storage.delete(path));
  }
}
