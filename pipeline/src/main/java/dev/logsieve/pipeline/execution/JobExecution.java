package dev.logsieve.pipeline.execution;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobRun;
import dev.logsieve.pipeline.job.JobStatistics;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultWriter;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.scan.Counts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** One job of a run, from its plan to its written and judged result. */
final class JobExecution {
  private final Job job;
  private final JobContext context;
  private final Staging staging;
  private final Strategy strategy;
  private final JobRun run;
  private final List<String> warnings = new ArrayList<>();
  private @Nullable JobOutput unchecked;

  JobExecution(Job job, JobContext context, Staging staging, Strategy strategy) throws IOException {
    this.staging = staging;
    this.job = job;
    this.context = context;
    this.strategy = strategy;
    this.run = job.explaining(() -> job.open(context));
  }

  Job job() {
    return job;
  }

  JobRun run() {
    return run;
  }

  Engine engine() {
    return context.engine();
  }

  Path workFolder() {
    return context.workFolder();
  }

  Result plan(Rows rows) {
    return job.explaining(() -> run.result(strategy, rows));
  }

  /** The scan is only planned. A user's code runs only once, so its columns are checked then. */
  Optional<String> checkColumns(JobOutput output, Supplier<Scan> scan) throws IOException {
    if (run.runsUserCode()) {
      unchecked = output;
      return Optional.empty();
    }
    Optional<String> warning = output.checkColumns(() -> plan(scan.get()));
    warning.ifPresent(warnings::add);
    return warning;
  }

  /** Finishes the job's scan, and refuses the data if it is unusable. */
  FieldCheck check(Scan scan) throws IOException {
    Counts counts = scan.finish();
    FieldCheck fields = scan.fields(run.projection());
    if (counts.accepted() > 0) {
      fields.check();
    }
    return fields;
  }

  Outcome produce(Scan scan) throws IOException {
    Result result = plan(scan);
    ResultWriter.Written written = write(result);
    return outcome(result, written, scan, check(scan));
  }

  ResultWriter.Written write(Result result) throws IOException {
    if (unchecked != null) {
      unchecked.checkColumns(() -> result).ifPresent(warnings::add);
    }
    return job.explaining(() -> staging.write(context.engine(), result));
  }

  Optional<Path> resultFolder() {
    return staging.resultFolder();
  }

  /** Judges a result whose scan has been checked. */
  Outcome outcome(Result result, ResultWriter.Written written, Scan scan, FieldCheck fields) {
    Counts counts = scan.ledger().total();
    JobStatistics statistics = run.statistics(counts, fields, written.rows());
    List<String> notes = new ArrayList<>(statistics.notes());
    if (counts.accepted() > 0 && !fields.missing().isEmpty()) {
      notes.add("Fields that no record has: " + Messages.some(fields.missing(), 30));
    }
    Stream.concat(Stream.of(scan), run.otherScans().stream())
        .forEach(each -> each.source().listing().skippedNote().ifPresent(notes::add));
    notes.addAll(warnings);
    return new Outcome(job, result, written, scan, run.otherScans(), statistics, notes);
  }
}
