package dev.logsieve.reader.files;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/** The files that some paths name, each once, in a fixed order. */
public final class FileListing {
  private static final Pattern MARKER =
      Pattern.compile(
          "_SUCCESS|_run\\.json|_rejected|_(common_)?metadata|\\.logsieve|\\.DS_Store|\\..*\\.crc");

  /** Like a plain file, these hold nothing that the rest of a glob could match. */
  private static final Set<Entry.Kind> UNENTERABLE =
      Set.of(Entry.Kind.BEING_WRITTEN, Entry.Kind.SPECIAL);

  private final Storage storage;
  private final Predicate<Path> wanted;
  private final List<InputFile> files = new ArrayList<>();
  private final List<String> skipped = new ArrayList<>();
  private final List<String> roots = new ArrayList<>();
  private final Map<Glob, String> globs = new LinkedHashMap<>();

  /** Every folder and file reached, by its real place. */
  private final NavigableMap<String, Path> places = new TreeMap<>();

  /** The typed path that is being listed. */
  private String argument = "";

  private FileListing(Storage storage, Predicate<Path> wanted) {
    this.wanted = wanted;
    this.storage = storage;
  }

  /** Lists files, folders and globs. {@code flag} is the one that gave them. */
  public static FileListing of(Storage storage, List<String> typedPaths, String flag)
      throws IOException {
    return of(storage, typedPaths, flag, folder -> true);
  }

  /** The same, passing over each folder that is not {@code wanted} without looking into it. */
  public static FileListing of(
      Storage storage, List<String> typedPaths, String flag, Predicate<Path> wanted)
      throws IOException {
    FileListing listing = new FileListing(storage, wanted);
    for (String typed : typedPaths) {
      try {
        listing.argument = typed;
        if (!listing.addRoot(storage.resolve(typed))) {
          throw UserException.data(
              "No file or folder matches " + typed + ".", "Check the path given to " + flag + ".");
        }
      } catch (AccessDeniedException | AccessControlException denied) {
        throw UserException.data(
            "Cannot list all of " + typed + ". Permission is denied for " + denied.getMessage(),
            "Check the permissions of that folder.");
      }
    }
    return listing;
  }

  private boolean addRoot(Path path) throws IOException {
    roots.add(Storage.unmasked(path));
    Optional<Entry> literal = storage.entry(path);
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
    for (Entry entry : storage.list(folder)) {
      if (!matcher.test(entry.name()) || (Glob.isPattern(pattern) && skip(entry))) {
        continue;
      }
      if (patterns.size() == 1) {
        add(entry, storage.place(entry.path()));
        matched = true;
      } else if (!entry.isFile() && !UNENTERABLE.contains(entry.kind())) {
        matched |=
            !isWanted(entry)
                || expand(entry.readable().path(), patterns.subList(1, patterns.size()));
      }
    }
    return matched;
  }

  private void add(Entry entry, String place) throws IOException {
    Path path = entry.path();
    if (!isWanted(entry) || places.putIfAbsent(place, entry.readable().path()) != null) {
      return;
    }
    if (entry.isFile()) {
      files.add(new InputFile(argument, path, entry.length(), entry.blocks()));
      return;
    }
    for (Entry child : storage.list(path)) {
      if (!skip(child) && isWanted(child)) {
        // Only a local file can be a link, and asking a NameNode about each file would be slow.
        boolean ask = child.readable().isFolder() || Storage.isLocal(path);
        add(child, ask ? storage.place(child.path()) : place + child.name() + "/");
      }
    }
  }

  /** What cannot be read may be a folder, such as a link to one that is not mounted. */
  private boolean isWanted(Entry entry) {
    boolean isFile = entry.isFile() || UNENTERABLE.contains(entry.kind());
    return wanted.test(isFile ? entry.path().getParent() : entry.path());
  }

  private boolean skip(Entry entry) {
    String name = entry.name();
    if (!name.startsWith("_") && !name.startsWith(".") && !name.endsWith("._COPYING_")) {
      return false;
    }
    if (!MARKER.matcher(name).matches() && (!entry.isFile() || entry.length() > 0)) {
      skipped.add(Storage.display(entry.path()));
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

  /** The typed paths made absolute, in an order that does not depend on the typing. Not masked. */
  public String roots() {
    return String.join(", ", new TreeSet<>(roots));
  }

  /** What was passed over as hidden or unfinished, and may hold data. */
  public List<String> skipped() {
    return Collections.unmodifiableList(skipped);
  }

  /** A line for the summary, if anything was skipped that may hold data. */
  public Optional<String> skippedNote() {
    return skipped.isEmpty()
        ? Optional.empty()
        : Optional.of("Skipped as hidden or unfinished: " + Messages.some(skipped, 10));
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
