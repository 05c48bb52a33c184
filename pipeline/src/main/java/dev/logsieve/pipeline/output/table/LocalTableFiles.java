package dev.logsieve.pipeline.output.table;

import dev.logsieve.reader.files.LocalFiles;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.util.functional.RemoteIterators;

/** The local disk, made as safe for Iceberg's Hadoop catalog as HDFS is. */
public final class LocalTableFiles extends LocalFileSystem {
  /** S3A, among others, needs the local file system to be of Hadoop's own class. */
  public LocalTableFiles() {
    super(new LocalFiles());
    setWriteChecksum(false);
    setVerifyChecksum(false);
  }

  /**
   * The Hadoop catalog commits by a rename, which must fail if another writer's rename came first.
   */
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
   * This leaves out the owner and the mode, for which Hadoop would start a process for each file.
   */
  @Override
  public RemoteIterator<LocatedFileStatus> listLocatedStatus(Path folder) throws IOException {
    return RemoteIterators.mappingRemoteIterator(
        RemoteIterators.remoteIteratorFromArray(listStatus(folder)),
        file ->
            new LocatedFileStatus(
                new FileStatus(
                    file.getLen(),
                    file.isDirectory(),
                    1,
                    file.getBlockSize(),
                    file.getModificationTime(),
                    file.getPath()),
                null));
  }
}
