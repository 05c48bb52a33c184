package dev.logsieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.reader.files.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import org.apache.commons.io.output.TeeOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.slf4j.LoggerFactory;

/**
 * Takes what a cluster-mode driver printed, and its status, back to deploy/submit, as YARN would
 * not. The driver leaves them in a private file beside Spark's staging folders, and the script then
 * runs {@link #main} to fetch it.
 */
public final class DriverResult {

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  DriverResult() {}

  /** A console that also records what it prints. */
  Console recording(Console console) {
    return new Console(
        new PrintStream(new TeeOutputStream(console.out(), out), true, UTF_8),
        new PrintStream(new TeeOutputStream(console.err(), err), true, UTF_8),
        console.data(),
        console.terminal(),
        console.previewRows());
  }

  /** Writes the result file. Returns whether it was written. */
  boolean leave(ExitStatus status) {
    if (System.getProperty(Submission.ID) == null) {
      return false;
    }
    ObjectNode json = Json.object().put("status", status.code());
    json.put("out", out.toString(UTF_8)).put("err", err.toString(UTF_8));
    try {
      Submission submission = Submission.current();
      Storage storage = submission.storage();
      Path file = submission.resultFile();
      try (OutputStream stream =
          storage
              .fileSystem(file)
              .createFile(file)
              .permission(new FsPermission((short) 0600))
              .recursive()
              .build()) {
        stream.write(Json.bytes(json));
      }
      return true;
    } catch (IOException | RuntimeException failure) {
      LoggerFactory.getLogger(DriverResult.class).warn("Could not leave the result", failure);
      return false;
    }
  }

  /** Moves the result into the files out, err and status of a local folder. */
  public static void main(String[] arguments) throws IOException {
    Submission submission = Submission.current();
    Storage storage = submission.storage();
    Path file = submission.resultFile();
    if (storage.exists(file)) {
      JsonNode json = Json.parse(storage.read(file));
      for (String part : List.of("out", "err", "status")) {
        Files.writeString(Paths.get(arguments[0], part), json.required(part).asText());
      }
      storage.delete(file);
    }
  }
}
