package dev.logsieve.pipeline.output.table;

import dev.logsieve.reader.files.LocalFiles;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.Path;

/** The local disk, made as safe for Iceberg's Hadoop catalog as HDFS is. */
public final class LocalTableFiles extends LocalFiles {
  /** That catalog commits by a rename, which must fail if another writer's came first. */
  @Override
  public boolean rename(Path from, Path to) throws IOException {
    try {
      Files.createLink(pathToFile(to).toPath(), pathToFile(from).toPath());
    } catch (FileAlreadyExistsException taken) {
      return false;
    }
    // The rename has happened, whatever becomes of the old name.
    FileUtils.deleteQuietly(pathToFile(from));
    return true;
  }

  /**
   * Hadoop's usual local file system may have left a checksum, which would not fit the next file.
   */
  @Override
  public boolean delete(Path file, boolean recursive) throws IOException {
    Files.deleteIfExists(pathToFile(file).toPath().resolveSibling("." + file.getName() + ".crc"));
    return super.delete(file, recursive);
  }
}
