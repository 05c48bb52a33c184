package dev.logsieve.pipeline.output.record;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.error.Failure;
import java.io.IOException;

/**
 * The {@code failed.json} beside an output, which says why its last run failed. It may quote the
 * data, so it is its owner's alone.
 *
 * @param details what was known of the run before it read anything
 */
public record FailureReport(String job, Failure failure, ObjectNode details) {
  public static final String NAME = "failed.json";

  /** The content for a storage that cannot make a file private. */
  public byte[] withoutMessage() throws IOException {
    return content(
        "The message is only in the run's own output. It may quote the data, and this file is not"
            + " private.");
  }

  public byte[] withMessage() throws IOException {
    return content(failure.message());
  }

  private byte[] content(String message) throws IOException {
    ObjectNode json = Json.object().put("format", RunFile.FORMAT).put("job", job);
    json.put("status", failure.status().code()).put("message", message).setAll(details);
    return Json.bytes(json);
  }
}
