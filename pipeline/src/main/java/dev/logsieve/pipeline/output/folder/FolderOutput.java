package dev.logsieve.pipeline.output.folder;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultWriter;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;

/** A folder that a job publishes. */
public record FolderOutput(Storage storage, Path folder) implements Output {
  @Override
  public String place() throws IOException {
    return storage.place(folder);
  }

  @Override
  public void recoverIfKilled() throws IOException {
    Swaps.recoverIfKilled(storage, folder);
  }

  private Destination destination(RerunRule rule) {
    return new Destination(storage, folder, rule);
  }

  @Override
  public void checkReplaceable(RerunRule rule) throws IOException {
    destination(rule).checkReplaceable();
  }

  @Override
  public Optional<String> checkColumns(RerunRule rule, Supplier<Result> plan) throws IOException {
    TableSiblings siblings = TableSiblings.of(destination(rule));
    if (siblings.isEmpty()) {
      return Optional.empty();
    }
    Result planned = plan.get();
    return planned.format() == OutputFormat.PARQUET ? siblings.check(planned) : Optional.empty();
  }

  @Override
  public Staging forPlanning() {
    return () -> folder;
  }

  @Override
  public Sink open(Engine engine, RerunRule rule) throws IOException {
    return new FolderSink(Publication.begin(destination(rule)));
  }

  @Override
  public void report(FailureReport report) {
    report.write(storage, FailureReport.beside(folder));
  }

  @Override
  public String toString() {
    return Storage.display(folder);
  }

  private record FolderSink(Publication folder) implements Sink {
    @Override
    public Path workFolder() {
      return folder.workFolder();
    }

    @Override
    public void seal(ResultWriter.Written written, List<Path> rejects, ObjectNode details)
        throws IOException {
      folder.stageFolder(written.folder());
      folder.stageRejects(rejects);
      folder.seal(details);
    }

    @Override
    public String name() {
      return toString();
    }

    @Override
    public long replacedRows() {
      return folder.replacedRows();
    }

    @Override
    public String rejectsFolder() {
      return RunFile.REJECTED;
    }

    @Override
    public void prepareCommit() throws IOException {
      folder.finish();
    }

    @Override
    public Optional<Publication> publication() {
      return Optional.of(folder);
    }

    @Override
    public String toString() {
      return folder.destination().toString();
    }
  }
}
