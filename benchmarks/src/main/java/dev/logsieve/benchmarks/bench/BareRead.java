package dev.logsieve.benchmarks.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Reads files on every core and does nothing with them: the limit for any job. */
public final class BareRead {
  private BareRead() {}

  /** Takes a folder. */
  public static void main(String[] arguments) throws IOException {
    readAll(Path.of(arguments[0]));
  }

  public static void readAll(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      files.toList().parallelStream().forEach(BareRead::read);
    }
  }

  private static void read(Path file) {
    ByteBuffer buffer = ByteBuffer.allocateDirect(256 << 10);
    try (FileChannel channel = FileChannel.open(file)) {
      while (channel.read(buffer) >= 0) {
        buffer.clear();
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
