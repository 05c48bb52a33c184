package dev.logsieve.pipeline.output;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.reader.error.UserException;
import java.util.Collection;
import java.util.Set;

/** Which earlier result a run may replace, in a folder or a table alike. */
public record RerunRule(String job, Identity identity, Replace replace) {
  /** Which earlier outputs a run may replace. No rule lets it touch files that are not its own. */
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

  /** The content of a _run.json, which the next run's rule is held against. */
  public ObjectNode record(
      ObjectNode details, Collection<String> files, Collection<String> rejectFiles) {
    ObjectNode json = Json.object().put("format", RunFile.FORMAT).put("job", job);
    json.setAll(details);
    ObjectNode output =
        json.has("output") ? (ObjectNode) json.get("output") : json.putObject("output");
    files.forEach(output.putArray("files")::add);
    rejectFiles.forEach(output.putArray("rejected_files")::add);
    identity.storeIn(json);
    return json;
  }
}
