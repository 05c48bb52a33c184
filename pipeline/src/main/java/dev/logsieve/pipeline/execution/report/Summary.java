package dev.logsieve.pipeline.execution.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.console.TextTable;
import dev.logsieve.pipeline.incremental.IncrementReport;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.plan.Request;
import dev.logsieve.pipeline.plan.RunSettings;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.rows.Rescue;
import dev.logsieve.reader.scan.Counts;
import java.io.PrintStream;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Row;

/** What a finished run prints. */
public final class Summary {
  private final Request request;
  private final RunRecord record;
  private final Console console;

  /** Each output's counts, for a scheduler to pass on. */
  private final ObjectNode countsByJob = Json.object();

  public Summary(Request request, RunRecord record, Console console) {
    this.record = record;
    this.request = request;
    this.console = console;
  }

  /** For a job of an incremental load that found no new record. */
  public void printIdle(String job, Output output, IncrementReport report, FileListing listing) {
    console.out().println(job + ": nothing new for " + output.name());
    report.notes(false).forEach(note -> console.out().println("  " + note));
    listing.skippedNote().ifPresent(note -> console.out().println("  " + note));
    addCounts(job, output, 0, Counts.NONE, Optional.of(report));
  }

  /** For the jobs that shared a scan. */
  public void print(List<Outcome> outcomes, Measurements measured) {
    if (outcomes.get(0).staging().output().isStdout()) {
      printNotes(outcomes.get(0), console.err());
      return;
    }
    PrintStream out = console.out();
    Counts counts = outcomes.get(0).counts();
    boolean sameCounts =
        outcomes.stream().allMatch(outcome -> outcome.counts().rejected() == 0)
            || outcomes.size() == 1;
    out.println(
        "Read "
            + Messages.count(counts.lines(), "line")
            + " ("
            + Messages.size(counts.bytes())
            + ") in "
            + Messages.duration(measured.times().wallMs())
            + (request.jobs().stream().anyMatch(job -> job.type().hasStrategies())
                ? " with the " + Messages.label(request.strategy()) + " strategy"
                : "")
            + (sameCounts ? ": " + lineCounts(counts) : "."));
    for (Outcome outcome : outcomes) {
      out.println(
          outcome.job().name()
              + ": "
              + Messages.count(outcome.written().rows(), "row")
              + " in "
              + outcome.staging().output());
      long replaced = outcome.staging().replacedRows();
      if (replaced > 0) {
        out.println("  It replaced " + Messages.count(replaced, "row") + ".");
      }
      if (!sameCounts) {
        out.println("  Its lines: " + lineCounts(outcome.counts()));
      }
      outcome
          .job()
          .scanWork()
          .filter(work -> outcome.job().job().type().hasStrategies())
          .ifPresent(work -> out.println("  " + StringUtils.capitalize(work) + "."));
      outcome.scans().forEach(scan -> rejects(scan, outcome.staging(), out));
      outcome.notes().forEach(note -> out.println("  " + note));
      preview(outcome, out);
      addCounts(
          outcome.job().name(),
          outcome.staging().output(),
          outcome.written().rows(),
          outcome.counts(),
          outcome.incremental());
    }
  }

  /** The last line, if it is asked for. */
  public void printCounts() {
    if (request.settings().get(RunSettings.PRINT_COUNTS) && !countsByJob.isEmpty()) {
      // The checks of a job with nothing new run after its summary.
      countsByJob
          .properties()
          .forEach(
              job ->
                  ((ObjectNode) job.getValue())
                      .set("warnings", Json.tree(record.warnings(job.getKey()))));
      console.out().println(countsByJob);
    }
  }

  /** Beside a printed result, only what the result does not show. */
  private static void printNotes(Outcome outcome, PrintStream err) {
    outcome.input().rejectNote().ifPresent(err::println);
    outcome.notes().forEach(err::println);
  }

  private void addCounts(
      String job, Output output, long rows, Counts counts, Optional<IncrementReport> files) {
    countsByJob
        .putObject(job)
        .put("date", request.settings().get(JobType.DATE).map(LocalDate::toString).orElse(null))
        .put("output", output.name())
        .put("rows", rows)
        .<ObjectNode>setAll(Outcome.lineCounts(counts))
        .put("rescued", counts.tally(Rescue.RECORDS))
        .put("excluded", counts.excluded())
        .put("held_files", files.map(own -> own.heldBack().size()).orElse(0))
        .put("waiting_files", files.map(own -> own.waiting().size()).orElse(0))
        .set("added_columns", Json.tree(output.addedColumns()));
  }

  private static String lineCounts(Counts counts) {
    return Messages.number(counts.accepted())
        + " accepted, "
        + Messages.number(counts.rejected())
        + " rejected, "
        + Messages.number(counts.blank())
        + " blank.";
  }

  private static void rejects(Scan scan, Staging staging, PrintStream out) {
    scan.ledger().observations().badLines().stream()
        .limit(1)
        .forEach(
            first -> {
              out.println(
                  "  Rejected lines of the "
                      + scan.source().name()
                      + (scan.accounts().keepsText()
                          ? " are kept in "
                          : " are listed, without their text, in ")
                      + staging.rejectsFolder()
                      + ": "
                      + scan.ledger().total().reasons().entrySet().stream()
                          .map(reason -> Messages.number(reason.getValue()) + " " + reason.getKey())
                          .collect(joining(", ")));
              out.println(
                  ("  The first is " + first.text() + ". " + first.cause()).stripTrailing());
            });
  }

  private static void preview(Outcome outcome, PrintStream out) {
    List<Row> rows = outcome.preview();
    if (rows.isEmpty()) {
      return;
    }
    out.println(TextTable.of(outcome.layout().schema().fieldNames(), rows, TextTable.USUAL_WIDTH));
    if (outcome.written().rows() > rows.size()) {
      out.println("  and " + Messages.number(outcome.written().rows() - rows.size()) + " more");
    }
  }
}
