package dev.logsieve.pipeline.output.write;

import dev.logsieve.reader.files.Entry;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;

/** The files below a folder, by their names relative to it. Dot files are listed apart. */
public record Contents(SortedSet<String> files, SortedSet<String> dotFiles) {
  public static Contents of(Storage storage, Path folder) throws IOException {
    Contents contents = new Contents(new TreeSet<>(), new TreeSet<>());
    contents.add(storage, folder, "");
    return contents;
  }

  private void add(Storage storage, Path folder, String prefix) throws IOException {
    for (Entry entry : storage.list(folder)) {
      String name = prefix + entry.name();
      if (entry.name().startsWith(".") && entry.kind() != Entry.Kind.MISENCODED) {
        dotFiles.add(name);
      } else if (storage.isRealFolder(entry)) {
        add(storage, entry.path(), name + "/");
      } else {
        files.add(name);
      }
    }
  }
}
