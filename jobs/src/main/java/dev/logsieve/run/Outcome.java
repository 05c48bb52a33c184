package dev.logsieve.run;

import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.Review;
import dev.logsieve.pipeline.output.Result;
import dev.logsieve.pipeline.output.ResultWriter;
import dev.logsieve.pipeline.scan.Scan;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * What one job of a run produced, not yet published.
 *
 * @param folder where its rows are
 * @param scans the scans whose rejects belong with it
 */
public record Outcome(
    Job job,
    Path folder,
    Result result,
    ResultWriter.Written written,
    Review review,
    List<Scan> scans) {}
