package dev.logsieve.reader.files;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/** Makes a {@link FileListing}, by walking folders and globs in a fixed order. */
final class Lister {
  private static final Pattern MARKER =
      Pattern.compile(
          "_SUCCESS|_run\\.json|_rejected|_(common_|spark_)?metadata|\\.logsieve|\\.DS_Store|\\..*\\.crc");

  /** Like a plain file, these hold nothing that the rest of a glob could match. */
  private static final Set<Entry.Kind> UNENTERABLE =
      Set.of(Entry.Kind.BEING_WRITTEN, Entry.Kind.SPECIAL);

  private final Storage storage;
  private final Predicate<Path> wanted;
  private final boolean allowsUnfinished;
  private final Lookahead ahead;
  private final List<InputFile> files = new ArrayList<>();
  private final List<String> skipped = new ArrayList<>();
  private final List<String> unfinished = new ArrayList<>();
  private final Map<String, UserException> unreadable = new TreeMap<>();
  private final List<String> roots = new ArrayList<>();
  private final Map<Glob, String> globs = new LinkedHashMap<>();

  /** Every folder and file reached, by its real place. */
  private final NavigableMap<String, Path> places = new TreeMap<>();

  // These are kept apart, since on an object store a file and a folder can have the same name.
  private final Set<String> filePlaces = new HashSet<>();

  private final Set<String> folderPlaces = new HashSet<>();

  /** The typed path that is being listed. */
  private String argument = "";

  private Lister(Storage storage, Predicate<Path> wanted, boolean allowsUnfinished)
      throws IOException {
    this.allowsUnfinished = allowsUnfinished;
    this.wanted = wanted;
    this.storage = storage;
    this.ahead = new Lookahead(storage, this::isWanted);
  }

  static FileListing list(
      Storage storage,
      List<String> typedPaths,
      String flag,
      Predicate<Path> wanted,
      boolean allowsUnfinished)
      throws IOException {
    Lister listing = new Lister(storage, wanted, allowsUnfinished);
    try (Lookahead ahead = listing.ahead) {
      List<IOSupplier<Lookahead.Root>> roots = typedPaths.stream().map(ahead::root).toList();
      for (int index = 0; index < roots.size(); index++) {
        listing.addTyped(typedPaths.get(index), roots.get(index), flag);
      }
    }
    return new FileListing(
        List.copyOf(listing.files),
        List.copyOf(listing.skipped),
        List.copyOf(listing.unfinished),
        listing.unreadable,
        String.join(", ", new TreeSet<>(listing.roots)),
        listing.places,
        listing.globs);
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
    // In a landing folder, the files that a glob waits for may not have come yet.
    return matched || (allowsUnfinished && !root.globs().isEmpty());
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
        isolating(
            entry,
            () ->
                add(
                    entry,
                    () ->
                        Storage.isLocal(entry.path())
                            ? storage.place(entry.path())
                            : folder.place() + entry.name() + "/"));
        matched = true;
      } else if (!entry.isFile() && !UNENTERABLE.contains(entry.kind())) {
        AtomicBoolean hasMatch = new AtomicBoolean();
        isolating(
            entry, () -> hasMatch.set(!isWanted(entry) || enter(visit.into(entry.readable()))));
        matched |= hasMatch.get();
      }
    }
    return matched;
  }

  /** In a landing folder, an entry that cannot be read is noted, and costs the others nothing. */
  private void isolating(Entry entry, IORunnable step) throws IOException {
    try {
      step.run();
    } catch (UserException problem) {
      if (!allowsUnfinished) {
        throw problem;
      }
      noteUnreadable(entry, problem);
    } catch (AccessDeniedException
        | AccessControlException
        | NoSuchFileException
        | FileNotFoundException problem) {
      if (!allowsUnfinished) {
        throw problem;
      }
      noteUnreadable(
          entry,
          UserException.data(
              "Cannot list " + Storage.display(entry.path()) + ": " + Messages.reason(problem),
              "Check the permissions of that folder."));
    }
  }

  private void noteUnreadable(Entry entry, UserException problem) throws IOException {
    String path = Storage.display(entry.path());
    if (entry.kind() == Entry.Kind.GONE || (entry.isFolder() && !storage.exists(entry.path()))) {
      unfinished.add(path);
    } else {
      unreadable.put(path, problem);
    }
  }

  private void add(Entry entry, IOSupplier<String> placeIfFile) throws IOException {
    if (!isWanted(entry)) {
      return;
    }
    Path path = entry.path();
    if (allowsUnfinished
        && (entry.kind() == Entry.Kind.BEING_WRITTEN || entry.kind() == Entry.Kind.GONE)) {
      unfinished.add(Storage.display(path));
    } else if (entry.readable().isFolder()) {
      Lookahead.Visit whole = new Lookahead.Visit(path, List.of());
      if (isNew(ahead.folder(whole).place(), path, folderPlaces)) {
        enter(whole);
      }
    } else if (isNew(placeIfFile.get(), path, filePlaces)) {
      files.add(new InputFile(argument, path, entry.length(), entry.modified(), entry.blocks()));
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
}
