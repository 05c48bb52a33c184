package dev.logsieve.benchmarks;

import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** HDFS whose NameNode takes 50 ms to answer each call of a listing. */
public final class DistantHdfs extends DistributedFileSystem {
  private static void travel() throws IOException {
    try {
      Thread.sleep(50);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  /** resolvePath comes here too. */
  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    travel();
    return super.getFileStatus(path);
  }

  @Override
  public RemoteIterator<LocatedFileStatus> listLocatedStatus(Path folder) throws IOException {
    travel();
    return super.listLocatedStatus(folder);
  }
}
