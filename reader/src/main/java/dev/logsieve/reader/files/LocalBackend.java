package dev.logsieve.reader.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The local disk, through java.nio. Hadoop's own listing drops every entry that it cannot stat, and
 * takes a file that it may not reach for an absent one.
 */
record LocalBackend(LocalFiles fileSystem) implements Backend {
  @Override
  public Optional<Entry> entry(Path path) throws IOException {
    return entry(Storage.local(path));
  }

  private static Optional<Entry> entry(java.nio.file.Path local) throws IOException {
    Path path = Storage.of(local);
    try {
      PosixFileAttributes found = Files.readAttributes(local, PosixFileAttributes.class);
      Entry.Kind kind =
          found.isDirectory()
              ? Entry.Kind.FOLDER
              : found.isRegularFile() ? Entry.Kind.FILE : Entry.Kind.SPECIAL;
      int mode =
          FsPermission.valueOf("-" + PosixFilePermissions.toString(found.permissions())).toShort();
      return Optional.of(
          new Entry(
              path, kind, found.size(), found.lastModifiedTime().toMillis(), mode, List.of()));
    } catch (AccessDeniedException denied) {
      return Optional.of(Entry.unreadable(path, Entry.Kind.DENIED));
    } catch (FileSystemException failure) {
      if (Files.isSymbolicLink(local)) {
        return Optional.of(Entry.unreadable(path, Entry.Kind.BROKEN_LINK));
      }
      if (failure instanceof NoSuchFileException || !Files.isDirectory(local.resolveSibling("."))) {
        return Optional.empty();
      }
      throw failure;
    }
  }

  @Override
  public List<Entry> list(Path folder) throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (DirectoryStream<java.nio.file.Path> names =
        Files.newDirectoryStream(Storage.local(folder))) {
      for (java.nio.file.Path name : names) {
        Path path = Storage.of(name);
        entries.add(
            survivesAsText(name)
                ? entry(name).orElse(Entry.unreadable(path, Entry.Kind.GONE))
                : Entry.unreadable(path, Entry.Kind.MISENCODED));
      }
    } catch (DirectoryIteratorException failure) {
      throw failure.getCause();
    }
    return entries;
  }

  /** A listed path holds the name's bytes, and a Hadoop path only its text. */
  private static boolean survivesAsText(java.nio.file.Path name) {
    try {
      return Paths.get(name.toString()).equals(name);
    } catch (java.nio.file.InvalidPathException unmappable) {
      return false;
    }
  }

  @Override
  public Path real(Path path) throws IOException {
    return Storage.of(Storage.local(path).toRealPath());
  }

  @Override
  public String identity(Path real) {
    return "";
  }

  @Override
  public InputStream open(Path file, long offset) throws IOException {
    return fileSystem.open(file, offset);
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    Files.move(Storage.local(from), Storage.local(to), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void delete(Path path) throws IOException {
    delete(Storage.local(path));
  }

  /** Follows no link, and opens up any folder of the user's own that is read-only. */
  private static void delete(java.nio.file.Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      if (!Files.isWritable(path) || !Files.isExecutable(path) || !Files.isReadable(path)) {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
      }
      try (Stream<java.nio.file.Path> entries = Files.list(path)) {
        for (java.nio.file.Path entry : entries.toList()) {
          delete(entry);
        }
      }
    }
    Files.deleteIfExists(path);
  }

  @Override
  public void createFolder(Path folder) throws IOException {
    Files.createDirectories(Storage.local(folder));
  }
}
