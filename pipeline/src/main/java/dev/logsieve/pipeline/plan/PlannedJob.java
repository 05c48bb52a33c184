package dev.logsieve.pipeline.plan;

import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.rows.JsonFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * One job of a {@link RunPlan}.
 *
 * @param columnNote says how the job's columns change its output
 */
public record PlannedJob(
    Job job, JobContext context, JobPlan plan, Route route, Optional<String> columnNote) {
  public String name() {
    return job.name();
  }

  public Staging staging() {
    return context.staging();
  }

  /** A new scan of the JSON, which keeps this job's counts and rejects. */
  public Scan newScan(List<ScanTask> tasks) {
    Scan.Source source =
        new Scan.Source(
            "input",
            context.inputs().json(),
            new JsonFormat(plan.projection(), context.input().records()),
            tasks,
            OptionalLong.empty(),
            context.input().rejectLimit(),
            "--max-rejected");
    return new Scan(context.engine(), source, context.input(), staging().workFolder());
  }

  /** What the scan does of the job's work, beyond reading records. */
  public Optional<String> scanWork() {
    Optional<String> written =
        route instanceof Route.Files files
            ? Optional.of(
                (files.rest().isEmpty() ? "all rows" : "rows that need no shuffle")
                    + " written inside the scan")
            : Optional.empty();
    return Stream.of(plan.projection().describeWork(), written)
        .flatMap(Optional::stream)
        .reduce((first, second) -> first + ", and " + second);
  }
}
