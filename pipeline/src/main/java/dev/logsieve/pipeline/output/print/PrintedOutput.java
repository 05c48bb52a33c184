package dev.logsieve.pipeline.output.print;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.folder.FolderOutput;
import dev.logsieve.pipeline.output.record.FailureReport;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.UUID;

/** Stdout as an output. It stores nothing, so there is nothing to replace or to report beside. */
public record PrintedOutput(Console console) implements Output {
  /** In place of a folder. */
  public static final String NAME = "-";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String place() {
    return "stdout:/";
  }

  @Override
  public boolean isStdout() {
    return true;
  }

  @Override
  public Staging staging(Engine engine, RerunRule rule) throws IOException {
    return new PrintStaging(
        this,
        engine.storage(),
        Storage.child(
            FolderOutput.temporary(engine, "a printed result"), UUID.randomUUID().toString()));
  }

  @Override
  public void report(FailureReport report) {}

  @Override
  public String toString() {
    return "stdout";
  }
}
