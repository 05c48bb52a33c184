package dev.logsieve.pipeline.input;

import dev.logsieve.pipeline.error.UserException;
import dev.logsieve.pipeline.error.Words;
import dev.logsieve.pipeline.storage.Storage;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/** The files that some paths name, each once, in a fixed order. */
public final class FileListing {
  private static final Pattern MARKER =
      Pattern.compile(
          "_SUCCESS|_run\\.json|_rejected|_(common_)?metadata|\\.logsieve|\\.DS_Store|\\..*\\.crc");

  private final Storage storage;
  private final List<InputFile> files = new ArrayList<>();
  private final List<String> skipped = new ArrayList<>();
  private final List<String> roots = new ArrayList<>();
  private final Map<Glob, String> globs = new LinkedHashMap<>();

  /** Every folder and file reached, by its real place. */
  private final NavigableMap<String, Path> places = new TreeMap<>();

  private FileListing(Storage storage) {
    this.storage = storage;
  }

  /** Lists files, folders and globs. {@code flag} is the one that gave them. */
  public static FileListing of(Storage storage, List<String> typedPaths, String flag)
      throws IOException {
    FileListing listing = new FileListing(storage);
    for (String typed : typedPaths) {
      try {
        if (!listing.addRoot(storage.resolve(typed))) {
          throw UserException.data(
              "No file or folder matches " + typed + ".", "Check the path given to " + flag + ".");
        }
      } catch (AccessDeniedException | AccessControlException denied) {
        throw UserException.data(
            "Cannot list " + typed + ": " + denied.getMessage(), "Check its permissions.");
      }
    }
    return listing;
  }

  private boolean addRoot(Path path) throws IOException {
    roots.add(Storage.display(path));
    Optional<FileStatus> literal = storage.status(path);
    if (literal.isPresent()) {
      add(literal.get(), storage.place(path));
      return true;
    }
    boolean matched = false;
    for (Glob glob : Glob.parse(storage, path)) {
      globs.put(glob, storage.place(glob.base()));
      matched |= expand(glob.base(), glob.patterns());
    }
    return matched;
  }

  private boolean expand(Path folder, List<String> patterns) throws IOException {
    String pattern = patterns.get(0);
    Predicate<String> matcher = Glob.matcher(pattern);
    boolean matched = false;
    for (FileStatus entry : storage.list(folder)) {
      if (!matcher.test(entry.getPath().getName()) || (Glob.isPattern(pattern) && skip(entry))) {
        continue;
      }
      if (patterns.size() == 1) {
        add(entry, storage.place(entry.getPath()));
        matched = true;
      } else if (entry.isDirectory()) {
        matched |= expand(entry.getPath(), patterns.subList(1, patterns.size()));
      }
    }
    return matched;
  }

  private void add(FileStatus entry, String place) throws IOException {
    Path path = entry.getPath();
    if (places.putIfAbsent(place, path) != null) {
      return;
    }
    if (!entry.isDirectory()) {
      files.add(file(entry));
      return;
    }
    for (FileStatus child : storage.list(path)) {
      if (!skip(child)) {
        // Only a local file can be a link, and asking a NameNode about each file would be slow.
        boolean ask = child.isDirectory() || Storage.isLocal(path);
        add(child, ask ? storage.place(child.getPath()) : place + child.getPath().getName() + "/");
      }
    }
  }

  private InputFile file(FileStatus entry) throws IOException {
    Path path = entry.getPath();
    if (!Storage.isLocal(path)) {
      BlockLocation[] blocks =
          entry instanceof LocatedFileStatus located
              ? located.getBlockLocations()
              : storage.fileSystem(path).getFileBlockLocations(entry, 0, entry.getLen());
      return new InputFile(path, entry.getLen(), List.of(blocks));
    }
    if (!Files.isRegularFile(Storage.local(path))) {
      throw UserException.data(
          Storage.display(path) + " is a pipe or a device, and Spark needs a file.",
          "Save its content to a file first.");
    }
    return new InputFile(path, entry.getLen(), List.of());
  }

  private boolean skip(FileStatus entry) throws IOException {
    String name = entry.getPath().getName();
    if (!name.startsWith("_") && !name.startsWith(".") && !name.endsWith("._COPYING_")) {
      return false;
    }
    if (!MARKER.matcher(name).matches() && (entry.isDirectory() || entry.getLen() > 0)) {
      skipped.add(Storage.display(entry.getPath()));
    }
    return true;
  }

  public List<InputFile> files() {
    return Collections.unmodifiableList(files);
  }

  public long bytes() {
    return files.stream().mapToLong(InputFile::length).sum();
  }

  /** A guess at the uncompressed size. */
  public long weight() {
    return files.stream().mapToLong(InputFile::weight).sum();
  }

  /** The typed paths made absolute, in an order that does not depend on the typing. */
  public String roots() {
    return String.join(", ", new TreeSet<>(roots));
  }

  /** A line for the summary, if anything was skipped that may hold data. */
  public Optional<String> skippedNote() {
    return skipped.isEmpty()
        ? Optional.empty()
        : Optional.of("Skipped as hidden or unfinished: " + Words.some(skipped, 10));
  }

  /** The input that an output at {@code place} would be, contain, lie inside or be matched by. */
  public Optional<String> overlap(String place) {
    Map.Entry<String, Path> inside = places.ceilingEntry(place);
    if (inside != null && inside.getKey().startsWith(place)) {
      return Optional.of(Storage.display(inside.getValue()));
    }
    for (int slash = place.indexOf('/'); slash >= 0; slash = place.indexOf('/', slash + 1)) {
      Path around = places.get(place.substring(0, slash + 1));
      if (around != null) {
        return Optional.of(Storage.display(around));
      }
    }
    return globs.entrySet().stream()
        .filter(glob -> glob.getKey().wouldMatch(glob.getValue(), place))
        .map(Map.Entry::getKey)
        .map(glob -> Storage.display(glob.base()) + "/" + String.join("/", glob.patterns()))
        .findFirst();
  }
}
