package dev.logsieve.pipeline.execution.report;

import dev.logsieve.pipeline.plan.PlannedJob;
import dev.logsieve.pipeline.plan.Request;
import dev.logsieve.pipeline.plan.Route;
import dev.logsieve.pipeline.plan.RunPlan;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.pipeline.spark.Plans;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.io.PrintStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Shows what a run would do: its settings, files, splits and plans. It writes nothing. */
public final class DryRun {
  private static final int FILES_SHOWN = 20;

  private DryRun() {}

  public static void print(RunPlan plan, PrintStream out) throws IOException {
    Request request = plan.request();
    out.println("Dry run: nothing is written.\n\nSettings");
    Set<String> sections = new HashSet<>(List.of("date", "ab", "overwrite", "input", "spark"));
    request.jobs().forEach(job -> sections.add(StringUtils.substringBefore(job.name(), ".")));
    request.jobs().forEach(job -> sections.add(job.type().name()));
    out.println("  strategy = " + Messages.label(request.strategy()));
    request.settings().shown().entrySet().stream()
        .filter(entry -> sections.contains(StringUtils.substringBefore(entry.getKey(), ".")))
        .forEach(entry -> out.println("  " + entry.getKey() + " = " + entry.getValue()));
    files(plan.jobs().get(0).newScan(plan.tasks()), out);
    for (PlannedJob job : plan.jobs()) {
      job.plan().otherScans().forEach(other -> files(other, out));
      out.println("\nPlan of " + job.name() + ", to " + job.staging().output());
      job.columnNote().ifPresent(note -> out.println("  " + note));
      if (plan.jobs().size() > 1) {
        out.println("  " + describe(job.route()));
      }
      if (job.route() instanceof Route.Files files && files.rest().isPresent()) {
        out.println(
            "  Rows that need no shuffle are written while the input is read. This plan is for the"
                + " rest.");
      }
      Rows rows = job.newScan(job.context().tasks()).rowsForPlanning();
      String text = plan.step(job, "show the plan", () -> Plans.of(job.plan().result(rows).rows()));
      out.print(job.job().censor(text).indent(2));
    }
  }

  private static String describe(Route route) {
    if (route.isDirect()) {
      return "The input is read once, by this job's scan.";
    }
    return route.toQuery().isEmpty()
        ? "Its files are written while the input is read."
        : "Its rows are spooled while the input is read, and its scan reads the spool.";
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
