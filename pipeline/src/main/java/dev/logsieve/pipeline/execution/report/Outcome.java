package dev.logsieve.pipeline.execution.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.incremental.IncrementReport;
import dev.logsieve.pipeline.job.JobStatistics;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.pipeline.output.write.Written;
import dev.logsieve.pipeline.plan.PlannedJob;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.Rescue;
import dev.logsieve.reader.scan.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.collections4.ListUtils;
import org.apache.spark.sql.Row;

/**
 * What one job of a run produced. It is not published yet.
 *
 * @param result empty if the scan wrote every row, so that no Spark query was built
 * @param input the scan of the JSON
 * @param notes lines for the summary
 */
public record Outcome(
    PlannedJob job,
    Optional<Result> result,
    Written written,
    List<Row> preview,
    Scan input,
    JobStatistics statistics,
    List<String> notes,
    Optional<IncrementReport> incremental) {

  /** Has the job judge its result, and so throws if that must not be published. */
  public static Outcome of(
      PlannedJob job,
      Optional<Result> result,
      Written written,
      List<Row> preview,
      Scan input,
      FieldCheck fields,
      Optional<String> columnNote) {
    Counts counts = input.ledger().total();
    JobStatistics statistics = job.plan().validateAndSummarize(counts, fields, written.rows());
    List<String> notes = new ArrayList<>(statistics.notes());
    if (counts.accepted() > 0) {
      fields.missingNote().ifPresent(notes::add);
    }
    textNote(counts).ifPresent(notes::add);
    nullNote(written, fields.missing()).ifPresent(notes::add);
    ListUtils.union(List.of(input), job.plan().otherScans())
        .forEach(scan -> FileListing.skippedNote(scan.skipped()).ifPresent(notes::add));
    columnNote.ifPresent(notes::add);
    return new Outcome(job, result, written, preview, input, statistics, notes, Optional.empty());
  }

  private static Optional<String> textNote(Counts counts) {
    return Optional.of(counts.tally(Counts.TEXTS_BEFORE_OBJECTS))
        .filter(lines -> lines > 0)
        .map(
            lines ->
                "Lines of plain text that end with a JSON object, whose fields were not read: "
                    + Messages.number(lines));
  }

  /** Leaves out the fields that no record has, since they have a note of their own. */
  private static Optional<String> nullNote(Written written, List<String> missing) {
    List<String> columns =
        written.nullLeaves().stream()
            .filter(
                leaf -> !leaf.equals(Rescue.COLUMN) && !leaf.equals(RecordFormat.ENVELOPE + "[]"))
            .filter(
                leaf ->
                    missing.stream()
                        .noneMatch(field -> (leaf.replace("[]", "") + ".").startsWith(field + ".")))
            .toList();
    return columns.isEmpty()
        ? Optional.empty()
        : Optional.of("Null in every row: " + Messages.some(columns, 30));
  }

  public Outcome withNote(String note) {
    return copy(ListUtils.union(notes, List.of(note)), incremental);
  }

  public Outcome with(IncrementReport report) {
    return copy(ListUtils.union(report.notes(false), notes), Optional.of(report));
  }

  private Outcome copy(List<String> allNotes, Optional<IncrementReport> report) {
    return new Outcome(job, result, written, preview, input, statistics, allNotes, report);
  }

  public ResultLayout layout() {
    return result.map(Result::layout).or(job.plan()::layout).orElseThrow();
  }

  public Staging staging() {
    return job.staging();
  }

  /** Every scan whose rejects are published with the result. */
  public List<Scan> scans() {
    return ListUtils.union(List.of(input), job.plan().otherScans());
  }

  public Counts counts() {
    return input.ledger().total();
  }

  /** What became of the lines of the JSON, as _run.json and --print-counts have it. */
  static ObjectNode lineCounts(Counts counts) {
    return Json.object()
        .put("lines", counts.lines())
        .put("accepted", counts.accepted())
        .put("rejected", counts.rejected())
        .put("blank", counts.blank());
  }
}
