package dev.logsieve.reader.files;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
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
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/** The files that some paths name, each once, in a fixed order. */
public final class FileListing {
  private static final Pattern MARKER =
      Pattern.compile(
          "_SUCCESS|_run\\.json|_rejected|_(common_|spark_)?metadata|\\.logsieve|\\.DS_Store|\\..*\\.crc");

  /** Like a plain file, these hold nothing that the rest of a glob could match. */
  private static final Set<Entry.Kind> UNENTERABLE =
      Set.of(Entry.Kind.BEING_WRITTEN, Entry.Kind.SPECIAL);

  private final Storage storage;
  private final Predicate<Path> wanted;
  private final Lookahead ahead;
  private final List<InputFile> files = new ArrayList<>();
  private final List<String> skipped = new ArrayList<>();
  private final List<String> roots = new ArrayList<>();
  private final Map<Glob, String> globs = new LinkedHashMap<>();

  /** Every folder and file reached, by its real place. */
  private final NavigableMap<String, Path> places = new TreeMap<>();

  // These are kept apart, since on an object store a file and a folder can have the same name.
  private final Set<String> filePlaces = new HashSet<>();

  private final Set<String> folderPlaces = new HashSet<>();

  /** The typed path that is being listed. */
  private String argument = "";

  private FileListing(Storage storage, Predicate<Path> wanted) throws IOException {
    this.wanted = wanted;
    this.storage = storage;
    this.ahead = new Lookahead(storage, this::isWanted);
  }

  /** Lists files, folders and globs. {@code flag} says where the user gave them. */
  public static FileListing of(Storage storage, List<String> typedPaths, String flag)
      throws IOException {
    return of(storage, typedPaths, flag, folder -> true);
  }

  /**
   * The same, passing over each folder that is not {@code wanted} without looking into it. Several
   * threads ask that at once.
   */
  public static FileListing of(
      Storage storage, List<String> typedPaths, String flag, Predicate<Path> wanted)
      throws IOException {
    FileListing listing = new FileListing(storage, wanted);
    try (Lookahead ahead = listing.ahead) {
      List<IOSupplier<Lookahead.Root>> roots = typedPaths.stream().map(ahead::root).toList();
      for (int index = 0; index < roots.size(); index++) {
        listing.addTyped(typedPaths.get(index), roots.get(index), flag);
      }
    }
    return listing;
  }

  private void addTyped(String typed, IOSupplier<Lookahead.Root> root, String flag)
      throws IOException {
    try {
      argument = typed;
      if (!addRoot(root.get())) {
        throw UserException.data(
            "No file or folder matches " + typed + ".", "Check the path given to " + flag + ".");
      }
    } catch (AccessDeniedException | AccessControlException denied) {
      throw UserException.data(
          "Cannot list all of " + typed + ". Permission is denied for " + denied.getMessage(),
          "Check the permissions of that folder.");
    }
  }

  private boolean addRoot(Lookahead.Root root) throws IOException {
    roots.add(Storage.unmasked(root.path()));
    if (root.entry().isPresent()) {
      add(root.entry().get(), root::place);
      return true;
    }
    boolean matched = false;
    for (Glob glob : root.globs()) {
      Lookahead.Visit base = new Lookahead.Visit(glob.base(), glob.patterns());
      globs.put(glob, ahead.folder(base).place());
      matched |= enter(base);
    }
    return matched;
  }

  /** Says whether anything in the folder matched. */
  private boolean enter(Lookahead.Visit visit) throws IOException {
    Lookahead.Folder folder = ahead.folder(visit);
    Predicate<String> matcher = visit.matcher();
    boolean matched = false;
    for (Entry entry : folder.entries()) {
      if (!matcher.test(entry.name())) {
        continue;
      }
      if (visit.skips(entry) || folder.isUncommitted(entry)) {
        noteSkipped(entry);
      } else if (visit.patterns().size() <= 1) {
        // Only a local file can be a link, and asking a NameNode about each file would be slow.
        add(
            entry,
            () ->
                Storage.isLocal(entry.path())
                    ? storage.place(entry.path())
                    : folder.place() + entry.name() + "/");
        matched = true;
      } else if (!entry.isFile() && !UNENTERABLE.contains(entry.kind())) {
        matched |= !isWanted(entry) || enter(visit.into(entry.readable()));
      }
    }
    return matched;
  }

  private void add(Entry entry, IOSupplier<String> placeIfFile) throws IOException {
    if (!isWanted(entry)) {
      return;
    }
    Path path = entry.path();
    if (entry.readable().isFolder()) {
      Lookahead.Visit whole = new Lookahead.Visit(path, List.of());
      if (isNew(ahead.folder(whole).place(), path, folderPlaces)) {
        enter(whole);
      }
    } else if (isNew(placeIfFile.get(), path, filePlaces)) {
      files.add(new InputFile(argument, path, entry.length(), entry.blocks()));
    }
  }

  private boolean isNew(String place, Path path, Set<String> reached) {
    places.putIfAbsent(place, path);
    return reached.add(place);
  }

  /** What cannot be read may be a folder, such as a link to one that is not mounted. */
  private boolean isWanted(Entry entry) {
    boolean isFile = entry.isFile() || UNENTERABLE.contains(entry.kind());
    return wanted.test(isFile ? entry.path().getParent() : entry.path());
  }

  static boolean isHidden(String name) {
    return name.startsWith("_") || name.startsWith(".") || name.endsWith("._COPYING_");
  }

  /** Whether a hidden name is known to hold no data. */
  static boolean isMarker(String name) {
    return MARKER.matcher(name).matches();
  }

  private void noteSkipped(Entry entry) {
    if (!isMarker(entry.name()) && (!entry.isFile() || entry.length() > 0)) {
      skipped.add(Storage.display(entry.path()));
    }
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
    return skippedNote(skipped);
  }

  public static Optional<String> skippedNote(List<String> skipped) {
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
