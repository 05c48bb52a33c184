package dev.logsieve.pipeline.incremental;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.pipeline.output.record.LoadedFile.Status;
import dev.logsieve.reader.error.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an incremental load did with each file, for the summary and _run.json. A file that was
 * loaded up to half a record is also counted as waiting.
 *
 * @param unopened waiting files that have no entry
 * @param overwritten the new files that have taken the place of a loaded one, each with the id of
 *     that one
 */
public record IncrementReport(
    List<LoadedFile> entries,
    List<String> unopened,
    long unchanged,
    List<String> heldBack,
    List<String> overwritten) {
  private static final int NAMES_SHOWN = 50;

  private List<String> names(Status status) {
    return status == Status.WAITING
        ? waiting()
        : entries.stream().filter(entry -> entry.status() == status).map(LoadedFile::name).toList();
  }

  public List<String> waiting() {
    return Stream.concat(
            entries.stream().filter(LoadedFile::isWaiting).map(LoadedFile::name), unopened.stream())
        .toList();
  }

  /** The kinds of file that every load counts, and the repairs that this one has made. */
  private List<Status> counted() {
    return Stream.of(Status.values())
        .filter(status -> status.compareTo(Status.WAITING) <= 0 || !names(status).isEmpty())
        .toList();
  }

  public ObjectNode toJson() {
    ObjectNode json = Json.object();
    counted().forEach(status -> json.put(Messages.label(status), names(status).size()));
    return json.put("unchanged", unchanged);
  }

  /** Lines for the summary. They name the new and the continued files only with {@code all}. */
  public List<String> notes(boolean all) {
    List<String> notes = new ArrayList<>();
    notes.add(
        counted().stream()
            .map(status -> Messages.number(names(status).size()) + " " + Messages.label(status))
            .collect(joining(", ", "Files: ", ", " + Messages.number(unchanged) + " unchanged.")));
    for (Status status : counted()) {
      String heading =
          switch (status) {
            case NEW -> all ? "New" : "";
            case CONTINUED -> all ? "Continued" : "";
            case REPEATED -> "Repeated, and so skipped";
            case WAITING ->
                "Waiting, as they are not whole yet, were replaced during the run, or begin a file"
                    + " that is held back";
            case RELOADED -> "Reloaded";
            case MARKED -> "Marked as loaded, so that their unread records are given up";
            case HELD -> "";
          };
      if (!heading.isEmpty() && !names(status).isEmpty()) {
        notes.add(heading + ": " + Messages.some(names(status), NAMES_SHOWN));
      }
    }
    if (!overwritten.isEmpty()) {
      notes.add(
          "Taken for new logs, although the old content of their name is nowhere in the input. If"
              + " one is a corrected copy, DELETE the rows with the _source.id shown: "
              + Messages.some(overwritten, NAMES_SHOWN));
    }
    if (!heldBack.isEmpty()) {
      notes.add("Held back: " + Messages.some(heldBack, NAMES_SHOWN));
    }
    return notes;
  }
}
