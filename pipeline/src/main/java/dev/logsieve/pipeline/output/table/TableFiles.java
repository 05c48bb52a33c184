package dev.logsieve.pipeline.output.table;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** Files in a table's location, through the table's own access to its storage. */
record TableFiles(SupportsPrefixOperations io) implements Serializable {
  static TableFiles of(Table table) {
    return new TableFiles((SupportsPrefixOperations) table.io());
  }

  /** The locations of all that is below a folder, which may be absent. */
  List<String> list(String folder) {
    List<String> files = new ArrayList<>();
    try {
      io.listPrefix(folder + "/").forEach(file -> files.add(file.location()));
    } catch (UncheckedIOException failure) {
      if (!(failure.getCause() instanceof FileNotFoundException)) {
        throw failure;
      }
    }
    return files;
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
}
