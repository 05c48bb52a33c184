package dev.logsieve.reader.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Hadoop's local file system with no checksum files, which stumble over a colon in a name, and no
 * chmod, which forks a process for every file and overrides the user's umask.
 */
public final class LocalFiles extends RawLocalFileSystem {
  private static final long WORTH_MAPPING = 1 << 20;

  @Override
  public String getScheme() {
    return "file";
  }

  /** Hadoop's own stream allocates and frees native memory for every read. */
  InputStream open(Path file, long offset) throws IOException {
    FileChannel channel = FileChannel.open(Storage.local(file));
    InputStream stream =
        channel.size() - offset > WORTH_MAPPING
            ? new MappedFile(channel, offset)
            : Channels.newInputStream(channel.position(offset));
    return new ProxyInputStream(stream) {
      @Override
      protected void afterRead(int count) {
        statistics.incrementBytesRead(Math.max(0, count));
      }
    };
  }

  @Override
  public void setPermission(Path path, FsPermission permission) {
    // New files keep the mode that the operating system gave them.
  }
}
