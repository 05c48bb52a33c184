package dev.logsieve.pipeline.output;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.error.UserException;
import dev.logsieve.pipeline.storage.Entry;
import dev.logsieve.pipeline.storage.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import org.apache.commons.io.function.IORunnable;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.slf4j.LoggerFactory;

/**
 * One run's hold on an output: lock, recover, stage, seal, swap. Until the swap, nothing at the
 * output changes.
 */
public final class Publication implements AutoCloseable {
  private static final String FAILURE_REPORT = "failed.json";

  private final Destination destination;
  private final Storage storage;
  private final OutputLock lock;
  private final Attempt attempt;
  private Set<String> manifest = Set.of();

  private Publication(Destination destination, OutputLock lock) {
    this.destination = destination;
    this.storage = destination.storage();
    this.lock = lock;
    this.attempt =
        attempt(Storage.child(destination.workFolder(), Attempt.PREFIX + UUID.randomUUID()));
  }

  /** Takes the lock, and puts right whatever a killed run left behind. */
  public static Publication begin(Destination destination) throws IOException {
    Publication publication = new Publication(destination, lock(destination));
    try {
      publication.recover();
      return publication;
    } catch (IOException | RuntimeException failure) {
      publication.close();
      throw failure;
    }
  }

  private static OutputLock lock(Destination destination) throws IOException {
    Storage storage = destination.storage();
    Path work = destination.workFolder();
    try {
      if (!storage.fileSystem(work).mkdirs(work)) {
        throw new AccessDeniedException(Storage.display(work));
      }
      return OutputLock.acquire(storage, Storage.child(work, "lock"))
          .orElseThrow(
              () ->
                  UserException.usage(
                      "Another run is writing " + destination + ".",
                      "Wait for it to end, then run this one again."));
    } catch (FileSystemException
        | FileNotFoundException
        | ParentNotDirectoryException
        | org.apache.hadoop.fs.FileAlreadyExistsException
        | AccessControlException refused) {
      throw UserException.usage(
          "Cannot write beside the output " + destination + ": " + refused.getMessage(),
          "Choose an output in a folder that you may write to.");
    }
  }

  private Attempt attempt(Path folder) {
    return new Attempt(storage, folder, destination.folder());
  }

  private void recover() throws IOException {
    for (Entry entry : storage.list(destination.workFolder())) {
      if (entry.name().startsWith(Attempt.PREFIX)) {
        attempt(entry.path()).settle();
      }
    }
    destination.checkReplaceable();
    storage.write(attempt.marker(), new byte[0]);
    if (storage.exists(destination.folder())) {
      // The work in progress is as private as the result that it will replace.
      storage.copyAccess(destination.folder(), attempt.folder());
    }
  }

  /** A place for anything temporary. It is deleted when the run ends. */
  public Path workFolder() {
    return Storage.child(attempt.folder(), "work");
  }

  /** A file of the result, before it is published. */
  public Path staged(String name) {
    return Storage.child(attempt.staged(), name);
  }

  /**
   * Takes a folder that Spark wrote as the result. It is moved, so that a speculative task that is
   * still running can add nothing to it.
   */
  public void stageFolder(Path written) throws IOException {
    storage.rename(written, attempt.staged());
    storage.delete(staged("_temporary"));
  }

  /** Adds a scan's reject files to the result: moved from its own work folder, or else copied. */
  public void stageRejects(String source, List<Path> files) throws IOException {
    for (int index = 0; index < files.size(); index++) {
      String name = String.format(Locale.ROOT, "%s/%s-%05d.jsonl", RunFile.REJECTED, source, index);
      Path file = files.get(index);
      if (file.toString().startsWith(workFolder() + "/")) {
        storage.fileSystem(file).mkdirs(staged(RunFile.REJECTED));
        storage.rename(file, staged(name));
      } else {
        storage.copy(file, staged(name));
      }
    }
  }

  /** Completes the staged result with its _run.json, which gains the format and the file names. */
  public void seal(ObjectNode details) throws IOException {
    storage.write(staged(RunFile.SUCCESS), new byte[0]);
    ObjectNode json = Json.object().put("format", RunFile.FORMAT).put("job", destination.job());
    json.setAll(details);
    ObjectNode output =
        json.has("output") ? (ObjectNode) json.get("output") : json.putObject("output");
    ArrayNode files = output.putArray("files");
    ArrayNode rejected = output.putArray("rejected_files");
    for (String name : Contents.of(storage, attempt.staged()).files()) {
      if (!name.equals(RunFile.SUCCESS)) {
        (name.startsWith(RunFile.REJECTED + "/") ? rejected : files).add(name);
      }
    }
    destination.identity().storeIn(json);
    storage.write(staged(RunFile.NAME), Json.bytes(json));
    manifest = new RunFile(json).files();
  }

  private void verify() throws IOException {
    if (!storage.exists(attempt.marker())) {
      throw new IOException(
          "another run has taken over " + destination + "; nothing was published");
    }
    if (!Contents.of(storage, attempt.staged()).files().equals(manifest)) {
      throw new IOException(
          "the staged files of " + destination + " are not those that were written");
    }
    destination.checkReplaceable();
  }

  public void publish() throws IOException {
    publish(List.of(this));
  }

  /** Publishes none unless all are fit to be. */
  public static void publish(List<Publication> publications) throws IOException {
    for (Publication publication : publications) {
      publication.verify();
    }
    for (Publication publication : publications) {
      publication.attempt.swap();
      quietly(() -> publication.storage.delete(publication.failureReport()));
    }
  }

  /** Leaves a report of why the run failed, as far as the storage still allows. */
  public void reportFailure(Failure failure, ObjectNode details) {
    ObjectNode json = Json.object().put("format", RunFile.FORMAT).put("job", destination.job());
    json.put("status", failure.status().code()).put("message", failure.message()).setAll(details);
    quietly(() -> storage.write(failureReport(), Json.bytes(json)));
  }

  private Path failureReport() {
    return Storage.child(destination.workFolder(), FAILURE_REPORT);
  }

  public Destination destination() {
    return destination;
  }

  /** Clears up and unlocks. What cannot be cleared now, the next run clears. */
  @Override
  public void close() {
    try {
      quietly(attempt::settle);
    } finally {
      quietly(lock::close);
    }
  }

  /** For steps whose failure must not hide the run's own outcome. */
  private static void quietly(IORunnable step) {
    try {
      step.run();
    } catch (IOException failure) {
      LoggerFactory.getLogger(Publication.class).warn("Could not clear up", failure);
    }
  }
}
