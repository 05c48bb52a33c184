package dev.logsieve.pipeline.output.record;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Which earlier result a run may replace, in a folder or a table alike.
 *
 * @param inputFiles the JSON files that this run reads, as records show them, each with its stored
 *     bytes
 */
public record RerunRule(
    String job, Identity identity, Map<String, Long> inputFiles, Replace replace) {
  private static final String INPUT_FILES = "input_files";
  private static final String INPUT_FILE_BYTES = "input_file_bytes";

  /** For a command that reads no input, and so has nothing to compare with an earlier run. */
  public RerunRule(String job, Replace replace) {
    this(job, Identity.NONE, Map.of(), replace);
  }

  /**
   * Which earlier outputs a run may replace. No rule lets it touch files that logsieve did not
   * write.
   */
  public enum Replace {
    /** One with the same identity. */
    RERUN,
    /** Any that logsieve wrote, as --overwrite asks. */
    ANY,
    /** Any of the same command, for commands that have no --overwrite. */
    SAME_JOB;

    public static Replace of(boolean overwrite) {
      return overwrite ? ANY : RERUN;
    }
  }

  /** Throws unless the run may replace what {@code place} holds. */
  public void check(String place, RunFile earlier) {
    if (replace != Replace.ANY && !earlier.job().equals(job)) {
      throw different(place, earlier, "the output of " + earlier.job());
    }
    Set<String> differences =
        replace == Replace.RERUN ? identity.differences(earlier.json()) : Set.of();
    if (!differences.isEmpty()) {
      throw different(place, earlier, "a run with another " + String.join(", ", differences));
    }
    if (replace == Replace.RERUN) {
      checkInputIsStillThere(place, earlier);
      checkInputHasNotShrunk(place, earlier);
    }
  }

  /**
   * Otherwise a rerun on an inbox that was emptied would drop the rows of all the earlier files.
   */
  private void checkInputIsStillThere(String place, RunFile earlier) {
    Set<String> gone = new TreeSet<>();
    earlier.json().path(INPUT_FILES).forEach(file -> gone.add(file.asText()));
    gone.removeAll(inputFiles.keySet());
    if (!gone.isEmpty()) {
      throw different(
          place,
          earlier,
          "a result that needs "
              + Messages.count(gone.size(), "file")
              + " that the input no longer has: "
              + Messages.some(gone, 5)
              + ". To add new files to a table and keep the earlier rows, use --incremental");
    }
    // A record from before 0.3.0 has only the number of its files.
    long files = earlier.json().at("/input/files").asLong();
    if (files > inputFiles.size()) {
      throw different(
          place,
          earlier,
          "the result of "
              + Messages.count(files, "file")
              + ", and the input now has "
              + Messages.number(inputFiles.size()));
    }
  }

  /**
   * After copytruncate a file is still there, but its records are not. A new file may be the copy,
   * so it makes up for what others have lost. A file that has grown does not.
   */
  private void checkInputHasNotShrunk(String place, RunFile earlier) {
    long total = inputFiles.values().stream().mapToLong(Long::longValue).sum();
    // Before 0.4.0, a record had only the total.
    long lost = earlier.json().at("/input/bytes").asLong() - total;
    Set<String> shorter = new TreeSet<>();
    JsonNode sizes = earlier.json().path(INPUT_FILE_BYTES);
    for (int index = 0; index < sizes.size(); index++) {
      String file = earlier.json().path(INPUT_FILES).path(index).asText();
      long growth = inputFiles.getOrDefault(file, 0L) - sizes.get(index).asLong();
      lost += Math.max(0, growth);
      if (growth < 0) {
        shorter.add(file + " became " + Messages.size(-growth) + " smaller");
      }
    }
    if (lost > 0) {
      throw different(
          place,
          earlier,
          "a result of more input than there is now, as after copytruncate: "
              + (shorter.isEmpty()
                  ? "the input became " + Messages.size(lost) + " smaller"
                  : Messages.some(shorter, 5)));
    }
  }

  private UserException different(String place, RunFile earlier, String what) {
    return UserException.usage(
        place + " holds " + what + ".",
        replace == Replace.RERUN
            ? "Add --overwrite to replace it, and so delete its "
                + earlier.extent()
                + ", or choose another output."
            : "Choose another folder.");
  }

  /** The content of a _run.json, which the next run's rule checks. */
  public ObjectNode record(
      ObjectNode details, Collection<String> files, Collection<String> rejectFiles) {
    ObjectNode json = Json.object().put("format", RunFile.FORMAT).put("job", job);
    json.setAll(details);
    ObjectNode output =
        json.has("output") ? (ObjectNode) json.get("output") : json.putObject("output");
    files.forEach(output.putArray("files")::add);
    rejectFiles.forEach(output.putArray("rejected_files")::add);
    identity.storeIn(json);
    inputFiles.keySet().forEach(json.putArray(INPUT_FILES)::add);
    inputFiles.values().forEach(json.putArray(INPUT_FILE_BYTES)::add);
    return json;
  }
}
