package dev.logsieve.pipeline.output.folder;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.Path;
import org.slf4j.LoggerFactory;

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

  private byte[] content(String message) throws IOException {
    ObjectNode json = Json.object().put("format", RunFile.FORMAT).put("job", job);
    json.put("status", failure.status().code()).put("message", message).setAll(details);
    return Json.bytes(json);
  }

  /** Leaves a report on HDFS or the local disk, as far as that still allows. It needs no lock. */
  public void write(Storage storage, Path file) {
    try {
      storage.createFolder(file.getParent());
      storage.delete(file);
      try (OutputStream stream = OutputFileSystem.of(storage, file).createPrivateFile(file)) {
        stream.write(content(failure.message()));
      }
    } catch (IOException unwritable) {
      // The same message goes to stderr, and must not be lost to this one.
      LoggerFactory.getLogger(FailureReport.class).warn("Could not write the report", unwritable);
    }
  }

  static void remove(Storage storage, Path output) throws IOException {
    storage.delete(beside(output));
  }

  static Path beside(Path output) {
    return Storage.child(Destination.workFolder(output), NAME);
  }
}
