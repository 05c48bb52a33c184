package dev.logsieve.pipeline.output.folder;

import dev.logsieve.reader.files.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.jspecify.annotations.Nullable;

/**
 * What publishing needs of a file system besides reading and writing: locks, and access control.
 */
public sealed interface OutputFileSystem permits LocalOutput, HdfsOutput {
  static OutputFileSystem of(Storage storage, Path output) throws IOException {
    return Storage.isLocal(output)
        ? new LocalOutput(output)
        : new HdfsOutput((DistributedFileSystem) storage.fileSystem(output));
  }

  /** Replaces a file with one that only its owner may read. It needs no lock. */
  static void writePrivately(Storage storage, Path file, byte[] content) throws IOException {
    storage.createFolder(file.getParent());
    storage.delete(file);
    try (OutputStream stream = of(storage, file).createPrivateFile(file)) {
      stream.write(content);
    }
  }

  /** A lock that ends with its process. Null if another has it. */
  @Nullable Closeable lock(Path file) throws IOException;

  /** Makes a folder that only its owner may enter. Its parent exists. */
  void createPrivateFolder(Path folder) throws IOException;

  /** Makes a new file that only its owner may read. */
  OutputStream createPrivateFile(Path file) throws IOException;

  /** Whether this user may list a folder, and add and remove its entries. */
  boolean mayChange(Path folder) throws IOException;

  /** Why a new folder could not replace this one, such as "a mount point". Empty if it could. */
  Optional<String> irreplaceable(Path folder) throws IOException;

  Ownership ownership(Path path) throws IOException;

  /** Returns false if this user may not give the path to that owner. */
  boolean setOwner(Path path, String owner) throws IOException;

  /** Returns false if this user may not give the path to that group. */
  boolean setGroup(Path path, String group) throws IOException;

  /**
   * Gives a file or a folder the mode and the ACL of another, and gives a folder the policies that
   * its new files inherit.
   */
  void copyPermissions(Path model, Path target) throws IOException;

  /** Gives a folder the quotas of another. Returns false if this user may not. */
  boolean copyQuotas(Path model, Path target) throws IOException;

  boolean isOverQuota(Path folder) throws IOException;

  /** Who a path belongs to, and its mode with the sticky bit. */
  record Ownership(String owner, String group, int mode) {
    boolean isSticky() {
      return (mode & 01000) != 0;
    }

    /** Whether being in its group changes what someone may do. */
    boolean dependsOnGroup() {
      return (mode >> 3 & 7) != (mode & 7);
    }
  }
}
