package dev.logsieve.pipeline.output;

import dev.logsieve.pipeline.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.ipc.RemoteException;
import org.jspecify.annotations.Nullable;

/**
 * The right to write one output, held for a whole run. It needs no clean-up after a kill: the
 * operating system drops a local lock, and an HDFS lease runs out. The lock's file stays, since
 * deleting it would let two runs lock two different files.
 */
final class OutputLock implements Closeable {
  /** A NameNode gives a dead client's file to the next one 60 s after it last heard from it. */
  private static final Duration LEASE_WAIT = Duration.ofSeconds(80);

  /** Closing any channel to a file drops the process's lock on it, so none may open it twice. */
  private static final Set<Path> HELD_IN_THIS_JVM = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final Closeable handle;

  private OutputLock(Path file, Closeable handle) {
    this.file = file;
    this.handle = handle;
  }

  /** Empty if another run holds the lock. */
  static Optional<OutputLock> acquire(Storage storage, Path file) throws IOException {
    if (!HELD_IN_THIS_JVM.add(file)) {
      return Optional.empty();
    }
    Closeable handle = null;
    try {
      handle = Storage.isLocal(file) ? lockLocally(file) : lease(storage.fileSystem(file), file);
      return Optional.ofNullable(handle).map(held -> new OutputLock(file, held));
    } finally {
      if (handle == null) {
        HELD_IN_THIS_JVM.remove(file);
      }
    }
  }

  private static @Nullable Closeable lockLocally(Path file) throws IOException {
    FileChannel channel =
        FileChannel.open(Storage.local(file), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (channel.tryLock() == null) {
      channel.close();
      return null;
    }
    return channel;
  }

  private static @Nullable Closeable lease(FileSystem hdfs, Path file) throws IOException {
    long deadline = System.nanoTime() + LEASE_WAIT.toNanos();
    while (System.nanoTime() - deadline < 0) {
      try {
        return hdfs.exists(file) ? hdfs.append(file) : hdfs.create(file, false);
      } catch (FileAlreadyExistsException | RemoteException refused) {
        if (refused instanceof RemoteException remote
            && !remote.getClassName().matches(".*(AlreadyBeingCreated|RecoveryInProgress).*")) {
          throw refused;
        }
        LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
      }
    }
    return null;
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
