package dev.logsieve.pipeline.output.folder;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/**
 * The right to write one output, held for a whole run. It needs no clean-up after a kill: the
 * operating system drops a local lock, and an HDFS lease runs out. The lock's file stays, since
 * deleting it would let two runs lock two different files.
 */
final class OutputLock implements Closeable {
  /** Closing any channel to a file drops the process's lock on it, so none may open it twice. */
  private static final Set<Path> HELD_IN_THIS_JVM = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final Closeable handle;

  private OutputLock(Path file, Closeable handle) {
    this.file = file;
    this.handle = handle;
  }

  static OutputLock acquire(Storage storage, Path output) throws IOException {
    Path file = Storage.child(FolderOutput.workFolder(output), "lock");
    if (!HELD_IN_THIS_JVM.add(file)) {
      throw taken(output);
    }
    Closeable handle = null;
    try {
      storage.createFolder(file.getParent());
      handle = OutputFileSystem.of(storage, file).lock(file);
    } catch (FileSystemException
        | FileNotFoundException
        | ParentNotDirectoryException
        | org.apache.hadoop.fs.FileAlreadyExistsException
        | AccessControlException refused) {
      throw FolderOutput.notWritable(output, refused);
    } finally {
      if (handle == null) {
        HELD_IN_THIS_JVM.remove(file);
      }
    }
    if (handle == null) {
      throw taken(output);
    }
    return new OutputLock(file, handle);
  }

  private static UserException taken(Path output) {
    return UserException.usage(
        "Another run is writing " + Storage.display(output) + ".",
        "Wait for it to end, then run this one again.");
  }

  @Override
  public void close() throws IOException {
    try {
      handle.close();
    } finally {
      HELD_IN_THIS_JVM.remove(file);
    }
  }
}
