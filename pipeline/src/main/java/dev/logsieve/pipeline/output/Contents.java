package dev.logsieve.pipeline.output;

import dev.logsieve.pipeline.storage.Storage;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** The files below a folder, by their names relative to it. Dot files are listed apart. */
record Contents(SortedSet<String> files, SortedSet<String> dotFiles) {
  static Contents of(Storage storage, Path folder) throws IOException {
    Contents contents = new Contents(new TreeSet<>(), new TreeSet<>());
    contents.add(storage, folder, "");
    return contents;
  }

  private void add(Storage storage, Path folder, String prefix) throws IOException {
    if (Storage.isLocal(folder)) {
      // Hadoop would follow a link, and pass over a broken one. Either is somebody's file.
      try (DirectoryStream<java.nio.file.Path> entries =
          Files.newDirectoryStream(Storage.local(folder))) {
        for (java.nio.file.Path entry : entries) {
          boolean isFolder = Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS);
          add(storage, Storage.of(entry), prefix, isFolder);
        }
      }
    } else {
      for (FileStatus entry : storage.fileSystem(folder).listStatus(folder)) {
        add(storage, entry.getPath(), prefix, entry.isDirectory());
      }
    }
  }

  private void add(Storage storage, Path entry, String prefix, boolean isFolder)
      throws IOException {
    String name = prefix + entry.getName();
    if (entry.getName().startsWith(".")) {
      dotFiles.add(name);
    } else if (isFolder) {
      add(storage, entry, name + "/");
    } else {
      files.add(name);
    }
  }
}
