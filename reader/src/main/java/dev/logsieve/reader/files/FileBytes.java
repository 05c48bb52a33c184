package dev.logsieve.reader.files;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/** A file's bytes as they are stored. It fails if the file ends before its listed length. */
public final class FileBytes extends BlockStream {
  private static final LongAdder READ_IN_THIS_JVM = new LongAdder();

  private static final int LONGEST_SKIP = 1 << 16;

  private final Storage storage;
  private final Split split;
  private final Path file;
  private InputStream source;

  /** How many bytes are left up to the listed length. */
  private long expected;

  private @Nullable IOException failure;

  private FileBytes(Storage storage, Split split, long offset) throws IOException {
    this.storage = storage;
    this.split = split;
    this.file = split.path();
    this.source = openAt(offset);
    this.expected = split.fileLength() - offset;
  }

  static FileBytes open(Storage storage, Split split, long offset) throws IOException {
    return new FileBytes(storage, split, offset);
  }

  /** Moves to an offset. It opens the file anew, unless that is only a little further on. */
  FileBytes seek(long offset) throws IOException {
    long distance = offset - (split.fileLength() - expected);
    if (distance >= 0 && distance < LONGEST_SKIP) {
      IOUtils.skip(this, distance);
    } else {
      try {
        source.close();
        source = openAt(offset);
      } catch (IOException trouble) {
        throw noteFailure(trouble);
      }
      expected = split.fileLength() - offset;
    }
    return this;
  }

  private InputStream openAt(long offset) throws IOException {
    try {
      return storage.open(file, offset);
    } catch (FileNotFoundException | FileSystemException | AccessControlException gone) {
      throw UserException.data(
          "Cannot open " + Storage.display(file) + ": " + Messages.reason(gone),
          "Check its permissions, and that nothing moves the input while the job runs.");
    }
  }

  /** Stored bytes read by all tasks in this JVM, for the progress bar of embedded Spark. */
  public static long readInThisJvm() {
    return READ_IN_THIS_JVM.sum();
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    boolean stopsAtLength = split.isIncremental();
    if (stopsAtLength && expected <= 0) {
      return -1;
    }
    int count;
    try {
      count =
          source.read(target, offset, stopsAtLength ? (int) Math.min(length, expected) : length);
    } catch (IOException | RuntimeException trouble) {
      throw noteFailure(trouble);
    }
    if (count < 0 && expected > 0) {
      throw UserException.data(
          Storage.display(file) + " became shorter while it was read.",
          "Run the job when nothing is rotating or rewriting the input.");
    }
    expected -= Math.max(0, count);
    READ_IN_THIS_JVM.add(Math.max(0, count));
    return count;
  }

  /**
   * The trouble is not its cause, since messages show the innermost exception, which may name no
   * file.
   */
  private IOException noteFailure(Exception trouble) {
    failure = new IOException("could not read " + Storage.display(file) + ": " + trouble);
    failure.addSuppressed(trouble);
    return failure;
  }

  /**
   * Runs a step of unpacking these bytes, and tells two kinds of failure apart. Damaged content is
   * a {@link UserException}, and no retry will help. Trouble with the storage is an IOException.
   */
  <T> T unpacking(String name, Wrapping wrapping, IOSupplier<T> step) throws IOException {
    try {
      return step.get();
    } catch (UserException explained) {
      throw explained;
    } catch (IOException | RuntimeException damage) {
      if (failure != null) {
        throw failure;
      }
      throw UserException.data(
          name
              + " is cut short or corrupt as "
              + Messages.label(wrapping)
              + ": "
              + Messages.printable(Objects.toString(damage.getMessage(), "it ends too early")),
          "Copy the file again, or move it out of the input. If another program can unpack it, give"
              + " logsieve the unpacked files.");
    }
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
