package dev.logsieve.integration;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.spark.TaskContext;

/**
 * HDFS for executors that holds a scan in its middle, so that a test can harm the host just then.
 * The executor has finished one task, and has read but not finished another. It goes on when a file
 * appears.
 */
public final class PausingHdfs extends DistributedFileSystem {
  static final String PAUSED = "/tmp/paused";
  static final String RESUME = "/tmp/resume";
  private static final AtomicInteger SPLITS = new AtomicInteger();

  @Override
  public FSDataInputStream open(org.apache.hadoop.fs.Path file, int bufferSize) throws IOException {
    FSDataInputStream real = super.open(file, bufferSize);
    if (TaskContext.get() == null
        || !file.getName().startsWith("web-")
        || SPLITS.incrementAndGet() != 2) {
      return real;
    }
    return new FSDataInputStream(real) {
      @Override
      public void close() throws IOException {
        Files.write(Path.of(PAUSED), new byte[0]);
        while (!Files.exists(Path.of(RESUME))) {
          LockSupport.parkNanos(100_000_000);
        }
        super.close();
      }
    };
  }
}
