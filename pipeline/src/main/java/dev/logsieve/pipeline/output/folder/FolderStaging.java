package dev.logsieve.pipeline.output.folder;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.Committer;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.pipeline.output.write.Contents;
import dev.logsieve.pipeline.output.write.FileTarget;
import dev.logsieve.pipeline.output.write.FolderTarget;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.pipeline.output.write.ResultReader;
import dev.logsieve.pipeline.output.write.ResultWriter;
import dev.logsieve.pipeline.output.write.TaskFiles;
import dev.logsieve.pipeline.output.write.Written;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A new folder that is built up in private, to take an output's place. */
public final class FolderStaging implements Staging {
  private final FolderOutput output;
  private final RerunRule rule;
  private final Storage storage;
  private final Attempt attempt;
  private Set<String> manifest = Set.of();
  private long replacedRows;

  public FolderStaging(FolderOutput output, RerunRule rule) {
    this.output = output;
    this.rule = rule;
    this.storage = output.storage();
    this.attempt = new Attempt(storage, output.folder(), UUID.randomUUID().toString());
  }

  /**
   * For a command that writes its own files, such as a report. It checks at once that the folder
   * may be replaced.
   */
  public static FolderStaging checked(Storage storage, String typed, RerunRule rule)
      throws IOException {
    FolderOutput output = FolderOutput.locate(storage, typed);
    output.checkReplaceable(rule);
    return new FolderStaging(output, rule);
  }

  @Override
  public FolderOutput output() {
    return output;
  }

  Attempt attempt() {
    return attempt;
  }

  @Override
  public Path workFolder() {
    return Storage.child(attempt.privateFolder(), "work");
  }

  @Override
  public Optional<String> checkColumns(ResultLayout result) throws IOException {
    return SiblingPartitions.of(output, rule).check(result);
  }

  @Override
  public void open(List<Committer> committers) throws IOException {
    FolderCommitter.findOrAddTo(committers).lock(this);
    Path folder = output.folder();
    Swaps.recover(storage, folder);
    try {
      storage.createFolder(attempt.folder());
    } catch (java.nio.file.FileSystemException | AccessControlException refused) {
      throw FolderOutput.notWritable(folder, refused);
    }
    storage.write(attempt.marker(), new byte[0]);
    OutputFileSystem.of(storage, folder).createPrivateFolder(attempt.privateFolder());
    storage.createFolder(workFolder());
    if (storage.exists(folder)) {
      Replacement.of(storage, folder).prepare(workFolder());
    }
  }

  @Override
  public Written write(Engine engine, Result result) throws IOException {
    return ResultWriter.write(engine, result, written());
  }

  @Override
  public FileTarget openTarget(ResultLayout result, long heap) throws IOException {
    return FolderTarget.of(result, written(), heap);
  }

  @Override
  public Dataset<Row> read(Engine engine, ResultLayout result, Written files) {
    return ResultReader.read(engine, result, written());
  }

  /** Where a job's files are, from its write until they are sealed. */
  public Path written() {
    return Storage.child(workFolder(), "written");
  }

  /** A file of the result, before it is published. */
  public Path sealedFile(String name) {
    return Storage.child(sealedFolder(), name);
  }

  Path sealedFolder() {
    return Storage.child(workFolder(), "sealed");
  }

  @Override
  public void seal(Written written, List<Path> rejects, ObjectNode details) throws IOException {
    // After this move, a speculative task that is still running can add nothing to the result.
    storage.rename(written(), sealedFolder());
    storage.delete(sealedFile("_temporary"));
    if (!rejects.isEmpty()) {
      TaskFiles.move(
          storage,
          rejects.get(0).getParent(),
          sealedFile(RunFile.REJECTED),
          rejects.stream().map(Path::getName).toList());
    }
    seal(details);
  }

  /** Completes the staged files with their _run.json, which gains the format and the file names. */
  public void seal(ObjectNode details) throws IOException {
    storage.write(sealedFile(RunFile.SUCCESS), new byte[0]);
    Map<Boolean, List<String>> byRejected =
        Contents.of(storage, sealedFolder()).files().stream()
            .filter(name -> !name.equals(RunFile.SUCCESS))
            .collect(Collectors.partitioningBy(name -> name.startsWith(RunFile.REJECTED + "/")));
    ObjectNode json =
        rule.record(
            details, requireNonNull(byRejected.get(false)), requireNonNull(byRejected.get(true)));
    storage.write(sealedFile(RunFile.NAME), Json.bytes(json));
    manifest = new RunFile(json).files();
  }

  /**
   * Checks the result and the output under the lock, and gives the result the output's access
   * rights.
   */
  void prepare() throws IOException {
    if (!storage.exists(attempt.marker())) {
      throw new IOException("another run has taken over " + output + "; nothing was published");
    }
    if (!Contents.of(storage, sealedFolder()).files().equals(manifest)) {
      throw new IOException("the staged files of " + output + " are not those that were written");
    }
    replacedRows = output.replaceableRows(rule);
    if (storage.exists(output.folder())) {
      Replacement.of(storage, output.folder()).finish(sealedFolder());
    }
  }

  @Override
  public String rejectsFolder() {
    return RunFile.REJECTED;
  }

  @Override
  public long replacedRows() {
    return replacedRows;
  }
}
