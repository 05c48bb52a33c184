package dev.logsieve.integration;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.BufferedFSInputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.util.Progressable;
import org.apache.spark.TaskContext;

/** HDFS for executors that does one task harm, once, and keeps a log of what happened. */
public final class FaultyHdfs extends DistributedFileSystem {
  /** Deep enough into the file that rows have been handed on and rejects written. */
  private static final int FAULT_OFFSET = 600_000;

  /** The attempt that last opened an input file in this executor, which runs one task at a time. */
  private static volatile long lastScan = -1;

  private boolean faultIs(String fault) {
    return TaskContext.get() != null && fault.equals(getConf().get("faulty.fault"));
  }

  private void log(String event) throws IOException {
    Files.writeString(
        Path.of(getConf().get("faulty.log")), event + "\n", StandardOpenOption.APPEND);
  }

  private void haltOnce() throws IOException {
    if (!Files.readString(Path.of(getConf().get("faulty.log"))).contains("killed")) {
      log("killed");
      Runtime.getRuntime().halt(137);
    }
  }

  @Override
  public FSDataInputStream open(org.apache.hadoop.fs.Path file, int bufferSize) throws IOException {
    FSDataInputStream real = super.open(file, bufferSize);
    if (TaskContext.get() == null || !file.getName().startsWith("web-")) {
      return real;
    }
    lastScan = TaskContext.get().taskAttemptId();
    log("open " + file.getName());
    boolean victim = file.getName().equals("web-3.jsonl") && TaskContext.get().attemptNumber() == 0;
    return victim ? new FSDataInputStream(new Victim(real)) : real;
  }

  @Override
  public FSDataOutputStream create(
      org.apache.hadoop.fs.Path file,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    // A task that writes a part file without scanning is in the last stage, so this executor holds
    // output of the first.
    if (faultIs("kill")
        && lastScan >= 0
        && lastScan != TaskContext.get().taskAttemptId()
        && file.getName().startsWith("part-")) {
      haltOnce();
    }
    return super.create(file, permission, overwrite, bufferSize, replication, blockSize, progress);
  }

  private final class Victim extends BufferedFSInputStream {
    Victim(FSDataInputStream real) {
      super((FSInputStream) real.getWrappedStream(), 4096);
    }

    @Override
    public synchronized int read(byte[] target, int offset, int length) throws IOException {
      if (getPos() > FAULT_OFFSET && faultIs("fail")) {
        log("failed");
        throw new IOException("the disk is on fire");
      }
      if (getPos() > FAULT_OFFSET && faultIs("crash")) {
        haltOnce();
      }
      if (getPos() > FAULT_OFFSET && faultIs("stall")) {
        log("stalled");
        while (!TaskContext.get().isInterrupted()) {
          LockSupport.parkNanos(100_000_000);
        }
      }
      return super.read(target, offset, length);
    }
  }
}
