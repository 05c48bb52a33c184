package dev.logsieve.reader.files;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.fs.Path;

/**
 * Lists folders in parallel, ahead of a {@link FileListing} that takes them one by one. So the
 * order of the files, and of the errors, does not depend on timing.
 */
final class Lookahead implements AutoCloseable {
  private final Storage storage;
  private final Predicate<Entry> wanted;
  private final Parallel calls;
  private final Map<Visit, IOSupplier<Folder>> started = new ConcurrentHashMap<>();

  /** A folder, with the patterns that are left of a glob. With none, all below it is wanted. */
  record Visit(Path folder, List<String> patterns) {
    /** Whether the name of one of its entries fits. */
    Predicate<String> matcher() {
      return patterns.isEmpty() ? name -> true : Glob.matcher(patterns.get(0));
    }

    /** Only a name that was typed reaches what is hidden. */
    boolean skips(Entry entry) {
      String name = entry.name();
      return (patterns.isEmpty() || Glob.isPattern(patterns.get(0)))
          && (name.startsWith("_") || name.startsWith(".") || name.endsWith("._COPYING_"));
    }

    Visit into(Entry entry) {
      return new Visit(entry.path(), patterns.stream().skip(1).toList());
    }
  }

  /** {@code place} is as {@link Storage#place} spells it. */
  record Folder(String place, List<Entry> entries) {}

  /** A typed path: the entry that it names and its place, or else the globs that it stands for. */
  record Root(Path path, Optional<Entry> entry, String place, List<Glob> globs) {}

  Lookahead(Storage storage, Predicate<Entry> wanted) throws IOException {
    this.storage = storage;
    this.wanted = wanted;
    this.calls = new Parallel();
  }

  IOSupplier<Root> root(String typed) {
    return calls.start(
        () -> {
          Path path = storage.resolve(typed);
          Optional<Entry> entry = storage.entry(path);
          if (entry.isPresent()) {
            if (entry.get().isFolder() && wanted.test(entry.get())) {
              start(new Visit(path, List.of()));
            }
            return new Root(path, entry, storage.place(path), List.of());
          }
          List<Glob> globs = Glob.parse(storage, path);
          globs.forEach(glob -> start(new Visit(glob.base(), glob.patterns())));
          return new Root(path, entry, "", globs);
        });
  }

  Folder folder(Visit visit) throws IOException {
    return start(visit).get();
  }

  private IOSupplier<Folder> start(Visit visit) {
    return started.computeIfAbsent(visit, first -> calls.start(() -> list(visit)));
  }

  /** A link may lead in a circle, so it is followed only when the listing asks for it. */
  private Folder list(Visit visit) throws IOException {
    List<Entry> entries = storage.list(visit.folder);
    Predicate<String> matcher = visit.matcher();
    for (Entry entry : entries) {
      if (storage.isRealFolder(entry)
          && matcher.test(entry.name())
          && !visit.skips(entry)
          && wanted.test(entry)) {
        start(visit.into(entry));
      }
    }
    return new Folder(storage.place(visit.folder), entries);
  }

  @Override
  public void close() {
    calls.close();
  }
}
