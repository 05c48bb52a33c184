package dev.logsieve.reader.files;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/**
 * A file's uncompressed bytes. It tells the two kinds of failure apart: damaged content is a {@link
 * UserException}, and no retry will help; trouble with the storage is an IOException.
 */
public final class FileBytes extends BlockStream {
  private static final LongAdder READ_IN_THIS_JVM = new LongAdder();

  private final Path file;
  private final Stored stored;
  private final Compression compression;
  private @Nullable InputStream decoded;

  private FileBytes(Path file, Stored stored) {
    this.file = file;
    this.stored = stored;
    this.compression = Compression.of(file.getName());
  }

  /**
   * Opens a file at an offset, which is 0 for a compressed one.
   *
   * @param length its stored length when it was listed; it must not end before that
   */
  public static InputStream open(Storage storage, Path file, long length, long offset)
      throws IOException {
    try {
      return new FileBytes(file, new Stored(file, storage.open(file, offset), length - offset));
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
    try {
      if (decoded == null) {
        decoded = compression.decode(stored);
      }
      return decoded.read(target, offset, length);
    } catch (UserException shrunk) {
      throw shrunk;
    } catch (IOException | RuntimeException failure) {
      if (stored.failed) {
        // Not as its cause, since messages show the innermost exception, which may name no file.
        IOException named =
            new IOException("could not read " + Storage.display(file) + ": " + failure);
        named.addSuppressed(failure);
        throw named;
      }
      throw UserException.data(
          Storage.display(file)
              + " is cut short or corrupt as "
              + Messages.label(compression)
              + ": "
              + Objects.toString(failure.getMessage(), "it ends too early"),
          "Check that the ending names its format. If it does, copy the file again, or move it out"
              + " of the input.");
    }
  }

  @Override
  public void close() throws IOException {
    (decoded == null ? stored : decoded).close();
  }

  private static final class Stored extends BlockStream {
    private final Path file;
    private final InputStream source;
    private long expected;
    private boolean failed;

    Stored(Path file, InputStream source, long expected) {
      this.file = file;
      this.source = source;
      this.expected = expected;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      failed = true;
      int count = source.read(target, offset, length);
      failed = false;
      if (count < 0 && expected > 0) {
        throw UserException.data(
            Storage.display(file) + " became shorter while it was read.",
            "Run the job when nothing is rotating or rewriting the input.");
      }
      expected -= Math.max(0, count);
      READ_IN_THIS_JVM.add(Math.max(0, count));
      return count;
    }

    @Override
    public void close() throws IOException {
      source.close();
    }
  }
}
