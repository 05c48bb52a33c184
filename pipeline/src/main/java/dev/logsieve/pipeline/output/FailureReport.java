package dev.logsieve.pipeline.output;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.Path;
import org.slf4j.LoggerFactory;

/**
 * The {@code failed.json} beside an output, which says why its last run failed. It may quote the
 * data, so it is its owner's alone.
 */
public final class FailureReport {

  private FailureReport() {}

  /** Leaves a report, as far as the storage still allows. It needs no lock. */
  public static void write(
      Storage storage, Path output, String job, Failure failure, ObjectNode details) {
    ObjectNode json = Json.object().put("format", RunFile.FORMAT).put("job", job);
    json.put("status", failure.status().code()).put("message", failure.message()).setAll(details);
    Path file = file(output);
    try {
      storage.createFolder(file.getParent());
      storage.delete(file);
      try (OutputStream stream = OutputFileSystem.of(storage, output).createPrivateFile(file)) {
        stream.write(Json.bytes(json));
      }
    } catch (IOException unwritable) {
      // The same message goes to stderr, and must not be lost to this one.
      LoggerFactory.getLogger(FailureReport.class).warn("Could not write the report", unwritable);
    }
  }

  static void remove(Storage storage, Path output) throws IOException {
    storage.delete(file(output));
  }

  private static Path file(Path output) {
    return Storage.child(Destination.workFolder(output), "failed.json");
  }
}
