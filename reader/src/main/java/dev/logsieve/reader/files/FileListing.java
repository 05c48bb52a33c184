package dev.logsieve.reader.files;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;

/**
 * The files that some paths name, each once, in a fixed order.
 *
 * @param skipped what was passed over as hidden or unfinished, and may hold data
 * @param unfinished the files that are still being written. Only a listing for an incremental load
 *     has any.
 * @param unreadable why each file or folder cannot be read, by its path. Only a listing for an
 *     incremental load has any, since any other fails.
 * @param roots the typed paths made absolute, in an order that does not depend on the typing. They
 *     are not masked.
 * @param places every folder and file that was reached, by its real place
 * @param globs each with the real place of its base
 */
public record FileListing(
    List<InputFile> files,
    List<String> skipped,
    List<String> unfinished,
    Map<String, UserException> unreadable,
    String roots,
    NavigableMap<String, Path> places,
    Map<Glob, String> globs) {
  /** Lists files, folders and globs. {@code flag} says where the user gave them. */
  public static FileListing of(Storage storage, List<String> typedPaths, String flag)
      throws IOException {
    return of(storage, typedPaths, flag, folder -> true);
  }

  /**
   * Lists the paths, and passes over each folder that is not {@code wanted} without looking into
   * it. Several threads ask that at once.
   */
  public static FileListing of(
      Storage storage, List<String> typedPaths, String flag, Predicate<Path> wanted)
      throws IOException {
    return Lister.list(storage, typedPaths, flag, wanted, false);
  }

  /**
   * Lists paths where files may still be arriving. A file that is open or has just gone is no
   * error.
   */
  public static FileListing ofLanding(Storage storage, List<String> typedPaths, String flag)
      throws IOException {
    return Lister.list(storage, typedPaths, flag, folder -> true, true);
  }

  /** Returns a listing in which some of the files are unreadable, for these causes. */
  public FileListing without(Map<Path, UserException> causes) {
    Map<String, UserException> all = new TreeMap<>(unreadable);
    causes.forEach((path, cause) -> all.put(Storage.display(path), cause));
    return new FileListing(
        files.stream().filter(file -> !causes.containsKey(file.path())).toList(),
        skipped,
        unfinished,
        all,
        roots,
        places,
        globs);
  }

  /** Returns a listing of the same paths that has only these files. */
  public FileListing only(List<InputFile> chosen) {
    return new FileListing(chosen, skipped, unfinished, unreadable, roots, places, globs);
  }

  public long bytes() {
    return files.stream().mapToLong(InputFile::bytes).sum();
  }

  /** A guess at the uncompressed size. */
  public long weight() {
    return files.stream().mapToLong(InputFile::weight).sum();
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

  /** A record's own would list every path, with any credentials in it. */
  @Override
  public String toString() {
    return Messages.count(files.size(), "file");
  }
}
