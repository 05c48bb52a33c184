package dev.logsieve.pipeline.output.record;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.error.Failure;
import java.io.IOException;

/**
 * The {@code failed.json} beside an output, which says why its last run failed. It may quote the
 * data, so it is its owner's alone.
 *
 * @param details what is known of the run so far
 */
public record FailureReport(String job, Failure failure, ObjectNode details) {
  public static final String NAME = "failed.json";

  /**
   * The content for a storage that cannot make a file private. It has no message, notes or values
   * of checks.
   */
  public byte[] withoutData() throws IOException {
    ObjectNode known = details.deepCopy();
    known.remove("notes");
    known.path("checks").forEach(check -> ((ObjectNode) check).remove("values"));
    return content(
        known,
        "The message is only in the run's own output. It may quote the data, and this file is not"
            + " private.");
  }

  public byte[] withData() throws IOException {
    return content(details, failure.message());
  }

  private byte[] content(ObjectNode known, String message) throws IOException {
    ObjectNode json = Json.object().put("format", RunFile.FORMAT).put("job", job);
    json.put("status", failure.status().code()).put("message", message).setAll(known);
    return Json.bytes(json);
  }
}
