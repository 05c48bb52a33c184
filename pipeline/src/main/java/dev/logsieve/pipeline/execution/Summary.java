package dev.logsieve.pipeline.execution;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.console.TextTable;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.scan.Counts;
import java.io.PrintStream;
import java.time.LocalDate;
import java.util.List;
import org.apache.spark.sql.Row;

/** What a finished run prints. */
final class Summary {
  private Summary() {}

  static void print(
      Request request, List<Outcome> outcomes, Measurements measured, Console console) {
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
      outcome.scans().forEach(scan -> rejects(scan, outcome.staging(), out));
      outcome.notes().forEach(note -> out.println("  " + note));
      preview(outcome, out);
    }
    if (request.settings().get(RunSettings.PRINT_COUNTS)) {
      out.println(counts(outcomes));
    }
  }

  /** Beside a printed result, only what the result does not show. */
  private static void printNotes(Outcome outcome, PrintStream err) {
    outcome.input().ledger().observations().badLines().stream()
        .limit(1)
        .forEach(
            first ->
                err.println(
                    ("The result leaves out "
                            + Messages.count(outcome.counts().rejected(), "rejected line")
                            + " of "
                            + Messages.number(outcome.counts().lines())
                            + ". The first is "
                            + first.text()
                            + ". "
                            + first.cause())
                        .stripTrailing()));
    outcome.notes().forEach(err::println);
  }

  /** Each output's counts, for a scheduler to pass on. */
  private static ObjectNode counts(List<Outcome> outcomes) {
    ObjectNode all = Json.object();
    for (Outcome outcome : outcomes) {
      all.putObject(outcome.job().name())
          .put(
              "date",
              outcome.job().settings().get(JobType.DATE).map(LocalDate::toString).orElse(null))
          .put("output", outcome.staging().output().name())
          .put("rows", outcome.written().rows())
          .setAll(outcome.lineCounts());
    }
    return all;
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
    out.println(TextTable.of(outcome.result().rows().columns(), rows, TextTable.USUAL_WIDTH));
    if (outcome.written().rows() > rows.size()) {
      out.println("  and " + Messages.number(outcome.written().rows() - rows.size()) + " more");
    }
  }
}
