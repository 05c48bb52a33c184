package dev.logsieve.reader.files;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.InvalidPathException;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.viewfs.ViewFileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.HdfsLocatedFileStatus;
import org.apache.hadoop.hdfs.web.WebHdfsFileSystem;
import org.apache.hadoop.security.AccessControlException;

/** HDFS, viewfs, or any other file system that Hadoop can open. */
record HadoopBackend(FileSystem fileSystem) implements Backend {
  @Override
  public Optional<Entry> entry(Path path) throws IOException {
    FileStatus status;
    try {
      status = fileSystem.getFileStatus(path);
    } catch (FileNotFoundException | ParentNotDirectoryException | InvalidPathException absent) {
      return Optional.empty();
    } catch (AccessControlException denied) {
      // HDFS says this too of a path that leads through a file.
      boolean belowAFile = String.valueOf(denied.getMessage()).contains("is not a directory");
      return belowAFile ? Optional.empty() : Optional.of(Entry.unreadable(path, Entry.Kind.DENIED));
    } catch (IllegalArgumentException notAName) {
      // HDFS says this of a name that it could never hold, such as one with a colon.
      return Optional.empty();
    }
    if (status.isDirectory()) {
      return Optional.of(entry(path, status));
    }
    if (status.getLen() == 0 && hasChildren(path)) {
      return Optional.of(
          new Entry(path, Entry.Kind.FOLDER, 0, status.getModificationTime(), 0, List.of()));
    }
    Path real = real(path);
    return Optional.of(
        at(real) instanceof DistributedFileSystem hdfs
            ? entry(path, hdfs.listLocatedStatus(real).next())
            : entry(path, status));
  }

  /**
   * Some tools mark a folder on an object store with an empty object of the same name. A file lists
   * as itself.
   */
  private boolean hasChildren(Path file) throws IOException {
    RemoteIterator<FileStatus> listed = fileSystem.listStatusIterator(file);
    return listed.hasNext() && listed.next().getPath().depth() > file.depth();
  }

  /**
   * HDFS lists a stale length for a file that is being written. A listing with locations says which
   * files those are. WebHDFS does not, but there the file goes on beyond its listed end.
   */
  private boolean isOpen(FileStatus status) throws IOException {
    if (at(status.getPath()) instanceof WebHdfsFileSystem web) {
      // WebHDFS refuses to start at the listed end, so this starts one byte before it.
      int listed = (int) Math.min(1, status.getLen());
      try (FSDataInputStream stream = web.open(status.getPath())) {
        stream.seek(status.getLen() - listed);
        return stream.readNBytes(2).length > listed;
      }
    }
    return status instanceof HdfsLocatedFileStatus hdfs
        && hdfs.getLocatedBlocks() != null
        && hdfs.getLocatedBlocks().isUnderConstruction();
  }

  private Entry entry(Path path, FileStatus status) throws IOException {
    BlockLocation[] blocks =
        status instanceof LocatedFileStatus located ? located.getBlockLocations() : null;
    return new Entry(
        path,
        status.isDirectory()
            ? Entry.Kind.FOLDER
            : isOpen(status) ? Entry.Kind.BEING_WRITTEN : Entry.Kind.FILE,
        status.getLen(),
        status.getModificationTime(),
        status instanceof HdfsFileStatus ? status.getPermission().toShort() : 0,
        blocks == null ? List.of() : List.of(blocks));
  }

  @Override
  public List<Entry> list(Path folder) throws IOException {
    Path real = fileSystem instanceof ViewFileSystem ? real(folder) : folder;
    List<Entry> entries = new ArrayList<>();
    RemoteIterator<LocatedFileStatus> listed = at(real).listLocatedStatus(real);
    while (listed.hasNext()) {
      FileStatus status = listed.next();
      Path path = Storage.child(folder, status.getPath().getName());
      // viewfs lists a mount as a link of no length, and hides whether a file is open.
      entries.add(
          at(real) instanceof ViewFileSystem || status.isSymlink()
              ? entry(path).orElse(Entry.unreadable(path, Entry.Kind.BROKEN_LINK))
              : entry(path, status));
    }
    return entries;
  }

  private FileSystem at(Path real) throws IOException {
    return fileSystem instanceof ViewFileSystem
        ? real.getFileSystem(fileSystem.getConf())
        : fileSystem;
  }

  @Override
  public Path real(Path path) throws IOException {
    return fileSystem instanceof ViewFileSystem || fileSystem instanceof DistributedFileSystem
        ? fileSystem.resolvePath(path)
        : path;
  }

  /**
   * A NameNode is known by its address, however that is spelt. Elsewhere several stores may share
   * an address, and on Azure even a host: the user part names the container.
   */
  @Override
  public String identity(Path real) {
    String authority = Objects.toString(real.toUri().getAuthority(), "");
    int host = authority.lastIndexOf('@') + 1;
    return fileSystem instanceof DistributedFileSystem
        ? fileSystem.getCanonicalServiceName()
        : authority.substring(0, host) + authority.substring(host).toLowerCase(Locale.ROOT);
  }

  @Override
  public InputStream open(Path file, long offset) throws IOException {
    FSDataInputStream stream = fileSystem.open(file);
    try {
      stream.seek(offset);
      return stream;
    } catch (EOFException beyondTheEnd) {
      stream.close();
      return InputStream.nullInputStream();
    }
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    ((DistributedFileSystem) fileSystem).rename(from, to, Options.Rename.NONE);
  }

  @Override
  public void delete(Path path) throws IOException {
    if (!fileSystem.delete(path, true) && fileSystem.exists(path)) {
      throw new IOException("could not delete " + Storage.display(path));
    }
  }

  @Override
  public void createFolder(Path folder) throws IOException {
    if (!fileSystem.mkdirs(folder)) {
      throw new IOException("could not create " + Storage.display(folder));
    }
  }
}
