package dev.logsieve.reader.rows;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.LineScanner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Compares the fields that a run reads with those that appeared in the data. */
public final class FieldCheck {
  private final Projection projection;
  private final Set<String> seen;
  private final List<String> wanted;
  private final List<InputFile> files;
  private final String folderOption;
  private final String badLines;
  private final Supplier<String> formHint;

  /**
   * What a scan, or a sample, found.
   *
   * @param fields the paths of those that appeared
   * @param badLines goes into any message, as they may be why a field is missing
   * @param formHint works out a sentence on the form that the files seem to have, or an empty text
   */
  public record Seen(
      Set<String> fields, List<InputFile> files, String badLines, Supplier<String> formHint) {}

  /** {@code folderOption} is the name by which the user declares folder columns. */
  public FieldCheck(Projection projection, Seen found, String folderOption) {

    this.projection = projection;
    this.seen = found.fields;
    this.files = found.files;
    this.badLines = found.badLines;
    this.formHint = found.formHint;
    this.folderOption = folderOption;
    this.wanted = pathsOf(projection);
  }

  private List<String> pathsOf(Projection reader) {
    LineScanner scanner = new LineScanner();
    if (!files.isEmpty()) {
      reader.bind(scanner, Split.whole(files.get(0)), row -> {});
    }
    return scanner.root().wantedPaths();
  }

  /**
   * Throws where a missing field can only be a mistake, even going by a sample. A projection that
   * rescues loses nothing by one, so it is only noted.
   */
  public void checkNames() {
    if (projection.rescues()) {
      return;
    }
    Set<String> inFolders = missing().isEmpty() ? Set.of() : folderNames();
    Set<String> unread = unread();
    for (String missing : missing()) {
      if (inFolders.contains(missing)) {
        throw UserException.data(
            "No record has the field " + missing + ", but the folders of the input name it.",
            "Declare it in " + folderOption + ", to take it from there.");
      }
      for (String present : unread) {
        if (present.equalsIgnoreCase(missing)) {
          throw failure("No record has the field " + missing + ", but " + present + " appears.");
        }
      }
    }
  }

  /** The final check, once all is read. It also throws if no field that is read appeared. */
  public void check() {
    checkNames();
    List<String> read = projection.fields().stream().map(FieldPath::toString).toList();
    if (!projection.rescues() && !read.isEmpty() && Collections.disjoint(read, seen)) {
      throw failure("No record has any field that is read: " + Messages.some(read, 20) + ".");
    }
  }

  private Set<String> folderNames() {
    return files.stream()
        .map(file -> file.path().getParent())
        .distinct()
        .flatMap(folder -> FolderColumns.namedBy(folder).keySet().stream())
        .map(name -> Field.join("", name))
        .collect(Collectors.toSet());
  }

  /** A problem with the fields, followed by those that appeared. */
  public UserException failure(String problem) {
    String hint = formHint.get();
    return UserException.data(
        problem
            + badLines
            + (badLines.contains(hint) ? "" : "\n" + hint)
            + "\nThe fields seen are: "
            + (seen.isEmpty()
                ? "none"
                : Messages.some(
                    seen.stream().filter(path -> !projection.hides(path)).toList(), 100)),
        !hint.isEmpty()
            ? "Try that form first."
            : "Correct the name. Letter case matters; a.b is a nested field, and `a.b` one key with"
                + " a dot. logsieve schema --input PATH shows nested fields too.");
  }

  /**
   * A line for the summary, if any field never appeared. If most did not, the form may be wrong.
   */
  public Optional<String> missingNote() {
    List<String> missing = missing();
    String hint =
        2 * missing.size() >= Math.max(1, projection.fields().size()) ? formHint.get() : "";
    return missing.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Fields that no record has: "
                + Messages.some(missing, 30)
                + (hint.isEmpty() ? "" : ". " + hint));
  }

  /** The fields that are read but never appeared, less those inside one that is itself missing. */
  public List<String> missing() {
    List<String> missing = new ArrayList<>();
    for (String path : wanted) {
      if (!seen.contains(path) && missing.stream().noneMatch(gone -> path.startsWith(gone + "."))) {
        missing.add(path);
      }
    }
    return missing;
  }

  /** The paths of the fields that appeared. */
  public Set<String> seen() {
    return seen;
  }

  /** The fields that appeared but are not read. */
  public Set<String> unread() {
    return unreadBy(projection);
  }

  /**
   * The fields that appeared, and that are not among those of another projection, such as that of
   * the whole schema.
   */
  public Set<String> unreadBy(Projection other) {
    Set<String> unread = new TreeSet<>(seen);
    pathsOf(other).forEach(unread::remove);
    return unread;
  }
}
