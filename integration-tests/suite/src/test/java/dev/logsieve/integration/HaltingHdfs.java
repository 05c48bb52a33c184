package dev.logsieve.integration;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.util.Progressable;

/**
 * HDFS that ends its process, as kill -9 would, just before or after a file of some name appears.
 */
public final class HaltingHdfs extends DistributedFileSystem {
  private void haltAt(String moment, Path file) {
    if (file.getName().matches(getConf().get("halt." + moment, ""))) {
      Runtime.getRuntime().halt(137);
    }
  }

  @Override
  public FSDataOutputStream create(
      Path file,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    haltAt("before", file);
    return super.create(file, permission, overwrite, bufferSize, replication, blockSize, progress);
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    haltAt("before", to);
    boolean renamed = super.rename(from, to);
    haltAt("after", to);
    return renamed;
  }
}
