package dev.logsieve.pipeline.execution;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobStatistics;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultWriter;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.scan.Counts;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one job of a run produced, not yet published.
 *
 * @param input the scan of the JSON
 * @param otherScans those of the job's other inputs
 * @param notes lines for the summary, the job's own among them
 */
public record Outcome(
    Job job,
    Result result,
    ResultWriter.Written written,
    Scan input,
    List<Scan> otherScans,
    JobStatistics statistics,
    List<String> notes) {
  /** Those whose rejects belong with the result. */
  public List<Scan> scans() {
    return Stream.concat(Stream.of(input), otherScans.stream()).toList();
  }

  public Counts counts() {
    return input.ledger().total();
  }

  /** What became of the lines of the JSON, as _run.json and --print-counts have it. */
  ObjectNode lineCounts() {
    Counts counts = counts();
    return Json.object()
        .put("lines", counts.lines())
        .put("accepted", counts.accepted())
        .put("rejected", counts.rejected())
        .put("blank", counts.blank());
  }
}
