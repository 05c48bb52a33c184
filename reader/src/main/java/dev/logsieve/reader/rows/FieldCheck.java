package dev.logsieve.reader.rows;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.json.LineScanner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Compares the fields that a run reads with those that appeared in the data. */
public final class FieldCheck {
  private final Projection projection;
  private final Set<String> seen;
  private final List<String> wanted;
  private final String badLines;

  /** {@code badLines} is added to any message, as they may be why a field is missing. */
  public FieldCheck(Projection projection, Set<String> seen, String badLines) {
    LineScanner scanner = new LineScanner();
    projection.bind(scanner, 0, row -> {});
    this.projection = projection;
    this.seen = seen;
    this.badLines = badLines;
    this.wanted = scanner.root().wantedPaths();
  }

  /** Throws where a missing field can only be a mistake. */
  public void check() {
    for (String missing : missing()) {
      for (String present : unread()) {
        if (present.equalsIgnoreCase(missing)) {
          throw failure("No record has the field " + missing + ", but " + present + " appears.");
        }
      }
    }
    List<String> read = projection.fields().stream().map(FieldPath::toString).toList();
    if (!read.isEmpty() && Collections.disjoint(read, seen)) {
      throw failure("No record has any field that is read: " + Messages.some(read, 20) + ".");
    }
  }

  /** A problem with the fields, followed by those that appeared. */
  public UserException failure(String problem) {
    return UserException.data(
        problem
            + badLines
            + "\nThe fields seen are: "
            + (seen.isEmpty() ? "none" : Messages.some(seen, 100)),
        "Correct the name in --key or --schema. Letter case matters; a.b is a nested field, and"
            + " `a.b` one key with a dot. logsieve schema --input PATH shows nested fields too.");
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

  /** The fields that appeared but are not read. */
  public Set<String> unread() {
    Set<String> unread = new TreeSet<>(seen);
    wanted.forEach(unread::remove);
    return unread;
  }
}
