package dev.logsieve.pipeline.plan;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.reader.files.ScanTask;
import java.io.IOException;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;

/**
 * All that is decided before any data is read. A run executes it, a dry run prints it, and {@code
 * compare} executes it without publishing.
 *
 * @param tasks the tasks of the shared scan of the JSON
 */
public record RunPlan(Request request, Engine engine, List<ScanTask> tasks, List<PlannedJob> jobs) {
  /** Runs one step of a job under its name, and throws a failure as the job explains it. */
  public <T> T step(PlannedJob job, String name, IOSupplier<T> work) throws IOException {
    return request.step(job.context().engine(), job.job(), name, work);
  }
}
