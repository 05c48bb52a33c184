package dev.logsieve.pipeline.output.table;

import dev.logsieve.reader.error.UserException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** Files in or beside a table's location, through the table's own access to its storage. */
record TableFiles(SupportsPrefixOperations io) implements Serializable {
  static TableFiles of(Table table) {
    if (table.io() instanceof SupportsPrefixOperations io) {
      return new TableFiles(io);
    }
    throw UserException.usage(
        "The storage of "
            + table.name()
            + " cannot list files, so a failed run could not remove its own.",
        "Choose another io-impl.");
  }

  /** The locations of all that is below a folder, which may be absent. */
  Stream<String> list(String folder) {
    return listWithTimes(folder).map(FileInfo::location);
  }

  Stream<FileInfo> listWithTimes(String folder) {
    try {
      return StreamSupport.stream(
          Spliterators.spliteratorUnknownSize(io.listPrefix(folder + "/").iterator(), 0), false);
    } catch (UncheckedIOException failure) {
      if (failure.getCause() instanceof FileNotFoundException) {
        return Stream.empty();
      }
      throw failure;
    }
  }

  boolean exists(String file) {
    return io.newInputFile(file).exists();
  }

  byte[] read(String file) throws IOException {
    try (InputStream stream = io.newInputFile(file).newStream()) {
      return stream.readAllBytes();
    }
  }

  OutputStream create(String file) {
    return io.newOutputFile(file).createOrOverwrite();
  }

  void write(String file, byte[] content) throws IOException {
    try (OutputStream stream = create(file)) {
      stream.write(content);
    }
  }

  void deleteFolder(String folder) {
    io.deletePrefix(folder + "/");
  }

  /** Copies a file that never changes, unless the copy is there already. */
  void copy(String from, String to) throws IOException {
    InputFile source = io.newInputFile(from);
    if (!exists(to) || io.newInputFile(to).getLength() != source.getLength()) {
      try (InputStream bytes = source.newStream();
          OutputStream target = create(to)) {
        bytes.transferTo(target);
      }
    }
  }
}
