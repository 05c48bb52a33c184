package dev.logsieve.pipeline.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import org.apache.commons.io.output.ProxyOutputStream;
import org.apache.commons.lang3.StringUtils;

/**
 * The process's stdout. A PrintStream hides why a write failed, and a full disk must not pass for a
 * reader that has had enough.
 */
public final class StandardOutput extends PrintStream {
  private final Watched watched;

  private static final class Watched extends ProxyOutputStream {
    private volatile boolean isPipeClosed;

    Watched() {
      super(new FileOutputStream(FileDescriptor.out));
    }

    @Override
    protected void handleIOException(IOException failure) throws IOException {
      isPipeClosed = StringUtils.containsIgnoreCase(failure.getMessage(), "pipe");
      throw failure;
    }
  }

  public StandardOutput() {
    this(new Watched());
  }

  private StandardOutput(Watched watched) {
    super(watched, true, UTF_8);
    this.watched = watched;
  }

  /** Whether the program that reads it has ended, as head does. */
  public boolean isPipeClosed() {
    return watched.isPipeClosed;
  }
}
