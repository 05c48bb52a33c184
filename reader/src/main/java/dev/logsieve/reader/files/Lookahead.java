package dev.logsieve.reader.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.fs.Path;

/**
 * Lists folders in parallel, ahead of a {@link Lister} that takes them one by one. So the order of
 * the files, and of the errors, does not depend on timing.
 */
final class Lookahead implements AutoCloseable {
  private final Storage storage;
  private final Predicate<Entry> wanted;
  private final Parallel calls;
  private final Map<Visit, IOSupplier<Folder>> started = new ConcurrentHashMap<>();
  private final Map<Path, Optional<StreamLog>> streams = new ConcurrentHashMap<>();

  /** A folder, with the patterns that are left of a glob. With none, all below it is wanted. */
  record Visit(Path folder, List<String> patterns) {
    /** Whether the name of one of its entries fits. */
    Predicate<String> matcher() {
      return patterns.isEmpty() ? name -> true : Glob.matcher(patterns.get(0));
    }

    /** Only a name that was typed reaches what is hidden. */
    boolean skips(Entry entry) {
      return (patterns.isEmpty() || Glob.isPattern(patterns.get(0)))
          && Lister.isHidden(entry.name());
    }

    Visit into(Entry entry) {
      return new Visit(entry.path(), patterns.stream().skip(1).toList());
    }
  }

  /** {@code place} is as {@link Storage#place} spells it. */
  record Folder(String place, List<Entry> entries, Optional<StreamLog> stream) {
    /** Whether an entry is a file of a Spark stream's output that the stream never committed. */
    boolean isUncommitted(Entry entry) {
      return !entry.isFolder() && stream.isPresent() && !stream.get().has(entry);
    }
  }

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
    List<Entry> entries = new ArrayList<>(storage.list(visit.folder));
    Optional<StreamLog> stream =
        stream(
            visit.folder,
            entries.stream()
                .anyMatch(entry -> entry.isFolder() && entry.name().equals(StreamLog.FOLDER)));
    for (int index = 0; stream.isPresent() && index < entries.size(); index++) {
      entries.set(index, stream.get().refreshed(storage, entries.get(index)));
    }
    Predicate<String> matcher = visit.matcher();
    for (Entry entry : entries) {
      if (storage.isRealFolder(entry)
          && matcher.test(entry.name())
          && !visit.skips(entry)
          && wanted.test(entry)) {
        start(visit.into(entry));
      }
    }
    return new Folder(storage.place(visit.folder), entries, stream);
  }

  /**
   * The log of the stream that writes to a folder. That of a partition is at the top of its table.
   */
  private Optional<StreamLog> stream(Path folder, boolean hasLog) throws IOException {
    Optional<StreamLog> log = Optional.empty();
    if (hasLog) {
      log = Optional.of(StreamLog.read(storage, Storage.child(folder, StreamLog.FOLDER)));
    } else if (folder.getName().contains("=")) {
      Path parent = folder.getParent();
      log =
          streams.containsKey(parent)
              ? requireNonNull(streams.get(parent))
              : stream(
                  parent,
                  storage
                      .entry(Storage.child(parent, StreamLog.FOLDER))
                      .filter(Entry::isFolder)
                      .isPresent());
    }
    streams.put(folder, log);
    return log;
  }

  @Override
  public void close() {
    calls.close();
  }
}
