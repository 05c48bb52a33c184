package dev.logsieve.pipeline.storage;

import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Hadoop's local file system with no checksum files, which stumble over a colon in a name, and no
 * chmod, which forks a process for every file and overrides the user's umask.
 */
public final class LocalFiles extends RawLocalFileSystem {
  @Override
  public String getScheme() {
    return "file";
  }

  /** A stream for reading much of a file from an offset on. */
  InputStream map(Path file, long offset) throws IOException {
    return new MappedFile(Storage.local(file), offset, statistics::incrementBytesRead);
  }

  @Override
  public void setPermission(Path path, FsPermission permission) {
    // New files keep the mode that the operating system gave them.
  }
}
