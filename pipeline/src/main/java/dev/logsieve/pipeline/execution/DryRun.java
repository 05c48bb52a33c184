package dev.logsieve.pipeline.execution;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.folder.Destination;
import dev.logsieve.pipeline.output.folder.FolderOutput;
import dev.logsieve.pipeline.output.folder.Output;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.pipeline.spark.Plans;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Shows what a run would do: its settings, files, splits and plans. It writes nothing. */
public final class DryRun {
  private static final int FILES_SHOWN = 20;

  private DryRun() {}

  /** For the one job of a comparison, which writes only a report. */
  public static void print(Request request, Inputs inputs, Destination report, PrintStream out)
      throws IOException {
    Output folder = new FolderOutput(report.storage(), report.folder());
    print(
        request, inputs, List.of(new JobOutput(request.jobs().get(0), folder, report.rule())), out);
  }

  static void print(Request request, Inputs inputs, List<JobOutput> outputs, PrintStream out)
      throws IOException {

    Map<Job, Staging> stagings = new HashMap<>();
    outputs.forEach(each -> stagings.put(each.job(), each.output().forPlanning()));

    try (Engine engine = request.startEngine();
        Execution execution =
            new Execution(
                engine,
                request,
                inputs,
                job -> requireNonNull(stagings.get(job)),
                Console.SILENT)) {
      out.println("Dry run: nothing is written.\n\nSettings");
      Set<String> sections = new HashSet<>(List.of("date", "ab", "overwrite", "input", "spark"));
      request.jobs().forEach(job -> sections.add(StringUtils.substringBefore(job.name(), ".")));
      out.println("  strategy = " + Messages.label(request.strategy()));
      request.settings().shown().entrySet().stream()
          .filter(entry -> sections.contains(StringUtils.substringBefore(entry.getKey(), ".")))
          .forEach(entry -> out.println("  " + entry.getKey() + " = " + entry.getValue()));

      for (JobOutput output : outputs) {
        JobExecution job = execution.of(output.job());
        execution.checkColumns(output).ifPresent(out::println);
        Scan scan = execution.dryScan(job);
        if (output.equals(outputs.get(0))) {
          files(scan, out);
        }
        job.run().otherScans().forEach(other -> files(other, out));
        out.println("\nPlan of " + job.job().name() + ", to " + output.output());
        out.print(
            job.job()
                .censor(job.job().explaining(() -> Plans.of(job.plan(scan).rows())))
                .indent(2));
      }
      if (outputs.size() > 1) {
        out.println(
            "\nThe input is read once"
                + execution
                    .lead()
                    .map(lead -> ", by " + lead.job().name() + ". For each other")
                    .orElse(". For each")
                + " job, a Parquet spool stands in for the plan's scan.");
      }
    }
  }

  private static void files(Scan scan, PrintStream out) {
    FileListing listing = scan.source().listing();
    List<InputFile> files = listing.files();
    out.println(
        "\nFiles of the "
            + scan.source().name()
            + ": "
            + Messages.count(files.size(), "file")
            + ", "
            + Messages.size(listing.bytes())
            + ", "
            + Messages.count(scan.splitCount(), "split")
            + " in "
            + Messages.count(scan.tasks().size(), "task"));
    for (int index = 0; index < Math.min(FILES_SHOWN, files.size()); index++) {
      String layout = scan.source().format().describe(index).map(text -> "; " + text).orElse("");
      out.println(
          "  "
              + Storage.display(files.get(index).path())
              + " ("
              + Messages.size(files.get(index).length())
              + layout
              + ")");
    }
    if (files.size() > FILES_SHOWN) {
      out.println("  and " + Messages.number(files.size() - FILES_SHOWN) + " more");
    }
    listing.skippedNote().ifPresent(note -> out.println("  " + note));
  }
}
