package dev.logsieve.reader.files;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The operations in which the local disk differs from Hadoop's other file systems. */
sealed interface Backend permits LocalBackend, HadoopBackend {
  FileSystem fileSystem();

  Optional<Entry> entry(Path path) throws IOException;

  /** Every name in a folder, also those that cannot be read. */
  List<Entry> list(Path folder) throws IOException;

  /** The path behind any links and mounts, for one that exists. */
  Path real(Path path) throws IOException;

  /** Text that is equal for two real paths only if they are on one file system. */
  String identity(Path real);

  InputStream open(Path file, long offset) throws IOException;

  void rename(Path from, Path to) throws IOException;

  void delete(Path path) throws IOException;

  void createFolder(Path folder) throws IOException;
}
