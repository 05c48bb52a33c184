package dev.logsieve.pipeline.output.folder;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.pipeline.output.write.Contents;
import dev.logsieve.pipeline.output.write.TaskFiles;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IORunnable;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.slf4j.LoggerFactory;

/**
 * One run's hold on an output: lock, recover, stage, seal, swap. Until the swap, nothing at the
 * output changes.
 */
public final class Publication implements AutoCloseable {

  private final Destination destination;
  private final Storage storage;
  private final OutputLock lock;
  private final Attempt attempt;
  private final Abort.Registration onAbort;
  private Set<String> manifest = Set.of();
  private long replacedRows;

  private Publication(Destination destination, OutputLock lock) {
    this.destination = destination;
    this.storage = destination.storage();
    this.lock = lock;
    this.attempt = new Attempt(storage, destination.folder(), UUID.randomUUID().toString());
    this.onAbort = Abort.then(failure -> settle());
  }

  /** Takes the lock, and puts right whatever a killed run left behind. */
  public static Publication begin(Destination destination) throws IOException {
    Publication publication =
        new Publication(
            destination, OutputLock.acquire(destination.storage(), destination.folder()));
    try {
      publication.open();
      return publication;
    } catch (IOException | RuntimeException failure) {
      publication.close();
      throw failure;
    }
  }

  private void open() throws IOException {
    Path output = destination.folder();
    Swaps.recover(storage, output);
    destination.checkReplaceable();
    try {
      storage.createFolder(attempt.folder());
    } catch (java.nio.file.FileSystemException | AccessControlException refused) {
      throw Destination.notWritable(output, refused);
    }
    storage.write(attempt.marker(), new byte[0]);
    OutputFileSystem.of(storage, output).createPrivateFolder(attempt.privateFolder());
    storage.createFolder(workFolder());
    if (storage.exists(output)) {
      Replacement.of(storage, output).prepare(workFolder());
    }
  }

  /**
   * A place for anything temporary, which only this user can read. It is deleted when the run ends.
   */
  public Path workFolder() {
    return Storage.child(attempt.privateFolder(), "work");
  }

  /** A file of the result, before it is published. */
  public Path staged(String name) {
    return Storage.child(staged(), name);
  }

  private Path staged() {
    return Storage.child(workFolder(), "staged");
  }

  /**
   * Takes a folder that Spark wrote as the result. It is moved, so that a speculative task that is
   * still running can add nothing to it.
   */
  public void stageFolder(Path written) throws IOException {
    storage.rename(written, staged());
    storage.delete(staged("_temporary"));
  }

  /** Moves the files of rejects, which share a folder, into the result. */
  public void stageRejects(List<Path> files) throws IOException {
    if (!files.isEmpty()) {
      TaskFiles.move(storage, files, staged(RunFile.REJECTED));
    }
  }

  /** Completes the staged result with its _run.json, which gains the format and the file names. */
  public void seal(ObjectNode details) throws IOException {
    storage.write(staged(RunFile.SUCCESS), new byte[0]);
    Map<Boolean, List<String>> byRejected =
        Contents.of(storage, staged()).files().stream()
            .filter(name -> !name.equals(RunFile.SUCCESS))
            .collect(Collectors.partitioningBy(name -> name.startsWith(RunFile.REJECTED + "/")));
    ObjectNode json =
        destination
            .rule()
            .record(
                details,
                requireNonNull(byRejected.get(false)),
                requireNonNull(byRejected.get(true)));
    storage.write(staged(RunFile.NAME), Json.bytes(json));
    manifest = new RunFile(json).files();
  }

  /** Checks the result and the output once more, and gives the one the access of the other. */
  void finish() throws IOException {
    if (!storage.exists(attempt.marker())) {
      throw new IOException(
          "another run has taken over " + destination + "; nothing was published");
    }
    if (!Contents.of(storage, staged()).files().equals(manifest)) {
      throw new IOException(
          "the staged files of " + destination + " are not those that were written");
    }
    replacedRows = destination.checkReplaceable();
    if (storage.exists(destination.folder())) {
      Replacement.of(storage, destination.folder()).finish(staged());
    }
  }

  long replacedRows() {
    return replacedRows;
  }

  public void publish() throws IOException {
    finish();
    Abort.publishing(() -> swap(List.of(this)));
  }

  /** Each is finished. */
  static void swap(List<Publication> publications) throws IOException {
    for (Publication publication : publications) {
      publication.storage.rename(publication.staged(), publication.attempt.staged());
    }
    Swaps.commit(publications.stream().map(publication -> publication.attempt).toList());
    for (Publication publication : publications) {
      quietly(() -> FailureReport.remove(publication.storage, publication.destination.folder()));
    }
  }

  public Destination destination() {
    return destination;
  }

  /** Clears up and unlocks. What cannot be cleared now, the next run clears. */
  @Override
  public void close() {
    close(List.of(this));
  }

  /** Those that were published together keep all their locks until each is settled. */
  static void close(List<Publication> publications) {
    try {
      publications.forEach(Publication::settle);
    } finally {
      publications.forEach(publication -> publication.onAbort.close());
      publications.forEach(publication -> quietly(publication.lock::close));
    }
  }

  private void settle() {
    Abort.unlessAborted(() -> quietly(() -> Swaps.settleOwn(attempt)));
  }

  /** For steps whose failure must not hide the run's own outcome. */
  public static void quietly(IORunnable step) {
    try {
      step.run();
    } catch (IOException | RuntimeException failure) {
      LoggerFactory.getLogger(Publication.class).warn("Could not clear up", failure);
    }
  }
}
