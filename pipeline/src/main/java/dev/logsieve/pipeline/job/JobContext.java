package dev.logsieve.pipeline.job;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.reader.files.ScanTask;
import java.util.List;

/**
 * What a job is planned with.
 *
 * @param engine a session that is the job's alone
 * @param tasks how the JSON is divided when the job runs alone
 * @param hasOwnTasks whether the scan that the jobs share is divided in the same way
 * @param scanMemory the bytes that the job may hold in each task of the scan
 */
public record JobContext(
    Engine engine,
    InputSettings input,
    Inputs inputs,
    List<ScanTask> tasks,
    boolean hasOwnTasks,
    long scanMemory,
    Strategy strategy,
    Staging staging,
    Console console) {
  /** Whether the scan may take over work that the strategy would otherwise do. */
  public boolean mayPushDown() {
    return strategy.isDeclarative() && input.pushDown();
  }
}
