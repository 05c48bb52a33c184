package dev.logsieve.pipeline.ledger;

import static java.util.stream.Collectors.joining;

import dev.logsieve.reader.error.UserException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a scan noticed besides counts. All of it is bounded, and none of it changes when a split
 * reports twice, so the ledger keeps one for the whole scan.
 */
public final class Observations implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MOST_BAD_LINES = 5;
  private static final int MOST_OTHER_FIELDS = 2000;

  private final List<BadLine> badLines = new ArrayList<>();
  private final NavigableSet<String> wantedFields = new TreeSet<>();
  private final NavigableSet<String> otherFields = new TreeSet<>();

  private @Nullable UserException fatal;

  boolean wantsBadLines() {
    return badLines.size() < MOST_BAD_LINES;
  }

  void badLine(BadLine line) {
    if (!badLines.contains(line)) {
      badLines.add(line);
      badLines.sort(BadLine.IN_FILE_ORDER);
      badLines.subList(Math.min(MOST_BAD_LINES, badLines.size()), badLines.size()).clear();
    }
  }

  /** A field appeared that the run reads, in that or another letter case. */
  public void wantedField(String path) {
    wantedFields.add(path);
  }

  public void otherField(String path) {
    otherFields.add(path);
    if (otherFields.size() > MOST_OTHER_FIELDS) {
      otherFields.pollLast();
    }
  }

  /** Something that fails the run whatever the reject limit, such as a truncated file. */
  public void fatal(UserException problem) {
    if (fatal == null) {
      fatal = problem;
    }
  }

  public Optional<UserException> fatal() {
    return Optional.ofNullable(fatal);
  }

  void absorb(Observations other) {
    other.badLines.forEach(this::badLine);
    other.wantedFields.forEach(this::wantedField);
    other.otherFields.forEach(this::otherField);

    other.fatal().ifPresent(this::fatal);
  }

  public List<BadLine> badLines() {
    return List.copyOf(badLines);
  }

  /** The first bad lines and their likely cause, each after a line break. */
  public String describeBadLines() {
    return Stream.concat(
            badLines.stream().map(line -> "\n  " + line.text()),
            badLines.stream()
                .map(BadLine::cause)
                .filter(cause -> !cause.isEmpty())
                .limit(1)
                .map(cause -> "\n" + cause))
        .collect(joining());
  }

  /** The paths of the fields that appeared. */
  public Set<String> fields() {
    Set<String> fields = new TreeSet<>(wantedFields);
    fields.addAll(otherFields);
    return fields;
  }
}
