package dev.logsieve.pipeline.execution;

import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.parquet.QuickParquet;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.Projection;
import java.io.IOException;
import java.util.List;
import java.util.LongSummaryStatistics;

/** A job that shares another job's reading of the JSON, and goes on from its {@link Spool}. */
final class SpooledJob {
  /** An input file of this size gives a Parquet file that is worth having by itself. */
  private static final long WORTHWHILE_SPLIT = 64L << 20;

  private final JobExecution job;
  private final Scan scan;

  private final Spool spool;

  /** {@code scan} is never run: it keeps the job's counts and rejects. */
  SpooledJob(JobExecution job, Scan scan) throws IOException {
    this.job = job;
    this.scan = scan;
    boolean isResult = isItsOwnResult(job, scan.tasks());
    Projection projection = job.run().projection();
    this.spool =
        new Spool(
            projection,
            scan.accounts(),
            Storage.child(job.workFolder(), "spool"),
            isResult
                ? Spool.resultFiles(job.engine(), job.run().storedAsScanned().orElseThrow())
                : Spool.passingFiles(job.engine(), projection),
            isResult);
  }

  /**
   * Whether a job's spool can be published as it is. A spool has a file for each split, so not
   * where tasks are packed with small files.
   */
  static boolean isItsOwnResult(JobExecution job, List<ScanTask> tasks) {
    LongSummaryStatistics splits =
        tasks.stream()
            .flatMap(task -> task.splits().stream())
            .mapToLong(Split::bytes)
            .summaryStatistics();
    return (splits.getCount() < 2L * tasks.size() || splits.getAverage() >= WORTHWHILE_SPLIT)
        && job.resultFolder().isPresent()
        && job.run()
            .storedAsScanned()
            .filter(columns -> QuickParquet.canWrite(job.engine().spark(), columns))
            .isPresent();
  }

  Job requested() {
    return job.job();
  }

  Scan scan() {
    return scan;
  }

  Spool spool() {
    return spool;
  }

  FieldCheck check() throws IOException {
    return job.check(scan);
  }

  /** Takes what {@link #check} gave. */
  Outcome produce(FieldCheck fields) throws IOException {
    if (spool.isResult() && !spool.isEmpty()) {
      return job.outcome(
          job.plan(scan),
          spool.moveTo(job.resultFolder().orElseThrow(), job.engine().storage()),
          scan,
          fields);
    }
    SpooledRows rows = SpooledRows.of(job.engine(), scan);
    Result result =
        job.plan(
            !requested().type().hasStrategies() ? rows.fromTheirFiles(job.engine(), scan) : rows);
    return job.outcome(result, job.write(result), scan, fields);
  }
}
