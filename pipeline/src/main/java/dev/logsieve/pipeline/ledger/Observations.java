package dev.logsieve.pipeline.ledger;

import static java.util.stream.Collectors.joining;

import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.Unpacker;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a scan noticed besides counts. All of it is bounded, and none of it changes when a split
 * reports twice, so the ledger keeps one for the whole scan.
 */
public final class Observations implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MOST_BAD_LINES = 5;

  /** Later splits give one bad line each, as the results of all tasks must fit the driver. */
  private static final int SPLITS_QUOTED_IN_FULL = 1000;

  private final List<BadLine> badLines = new ArrayList<>();
  private final Map<String, Integer> fieldLogs = new HashMap<>();

  private final NavigableSet<String> skipped = new TreeSet<>();

  boolean wantsBadLines(int split) {
    return badLines.size() < (split < SPLITS_QUOTED_IN_FULL ? MOST_BAD_LINES : 1);
  }

  void badLine(BadLine line) {
    if (!badLines.contains(line)) {
      badLines.add(line);
      badLines.sort(BadLine.IN_FILE_ORDER);
      badLines.subList(Math.min(MOST_BAD_LINES, badLines.size()), badLines.size()).clear();
    }
  }

  void skipped(String member) {
    skipped.add(member);
    if (skipped.size() > Unpacker.MOST_SKIPPED) {
      skipped.pollLast();
    }
  }

  /** The first members of archives that were skipped, and may hold data. */
  public List<String> skipped() {
    return List.copyOf(skipped);
  }

  /** Takes the newest files of some {@link FieldLog}s. */
  void fieldLogs(Map<String, Integer> newest) {
    newest.forEach((log, file) -> fieldLogs.merge(log, file, Math::max));
  }

  void absorb(Observations other) {
    other.badLines.forEach(this::badLine);
    fieldLogs(other.fieldLogs);
    other.skipped.forEach(this::skipped);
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
  public Set<String> fields(Storage storage) throws IOException {
    return FieldLog.read(fieldLogs, storage);
  }
}
