package dev.logsieve.pipeline.engine;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Private folders for the shuffle files of a Spark that runs in this JVM. Spark's own are readable
 * by all, and stay for good after {@code kill -9}. Each of these has a locked file, so that the
 * next start can tell that its process is gone, and delete it.
 */
final class ScratchFolders implements AutoCloseable {
  private static final String PREFIX = "logsieve-spark-";
  private static final String LOCK = "lock";

  private final Map<Path, FileChannel> locks = new ConcurrentSkipListMap<>();

  /** Makes one in each of some folders, which are written as in spark.local.dir. */
  ScratchFolders(String parents) throws IOException {
    for (String name : StringUtils.split(parents, ',')) {
      Path parent = Files.createDirectories(Path.of(name.strip()).toAbsolutePath());
      deleteAbandoned(parent);
      Path folder = Files.createTempDirectory(parent, PREFIX);
      // It gets its name only once it is locked.
      Path unlocked = Files.createFile(folder.resolve("new"));
      FileChannel channel = FileChannel.open(unlocked, StandardOpenOption.WRITE);
      locks.put(folder, channel);
      channel.lock();
      Files.move(unlocked, folder.resolve(LOCK));
    }
  }

  private void deleteAbandoned(Path parent) throws IOException {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, PREFIX + "*")) {
      for (Path folder : folders) {
        if (!locks.containsKey(folder) && isAbandoned(folder)) {
          FileUtils.deleteQuietly(folder.toFile());
        }
      }
    } catch (AccessDeniedException writeOnly) {
      // Some temp folders may be written to and not listed.
    }
  }

  private static boolean isAbandoned(Path folder) throws IOException {
    Path lock = folder.resolve(LOCK);
    if (Files.isSymbolicLink(folder) || !Files.isRegularFile(lock, LinkOption.NOFOLLOW_LINKS)) {
      return false;
    }
    try (FileChannel channel = FileChannel.open(lock, StandardOpenOption.WRITE)) {
      return Files.getOwner(folder).getName().equals(System.getProperty("user.name"))
          && channel.tryLock() != null;
    } catch (FileSystemException anotherUsersOrGone) {
      return false;
    }
  }

  /** As spark.local.dir takes them. */
  String paths() {
    return StringUtils.join(locks.keySet(), ',');
  }

  @Override
  public void close() {
    locks.forEach(
        (folder, lock) -> {
          FileUtils.deleteQuietly(folder.toFile());
          IOUtils.closeQuietly(lock);
        });
  }
}
