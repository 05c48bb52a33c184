package dev.logsieve.run;

import dev.logsieve.intersect.list.ListFormat;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.JobRun;
import dev.logsieve.pipeline.output.Destination;
import dev.logsieve.pipeline.scan.Scan;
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
import org.apache.hadoop.fs.Path;

/** Shows what a run would do: its settings, files, splits and plans. It writes nothing. */
public final class DryRun {
  private static final int FILES_SHOWN = 20;

  private DryRun() {}

  public static void print(
      Request request, Inputs inputs, List<Destination> destinations, PrintStream out)
      throws IOException {
    List<Path> folders = destinations.stream().map(Destination::folder).toList();
    try (Engine engine = request.startEngine();
        Execution execution = new Execution(engine, request, inputs, folders, null)) {
      out.println("Dry run: nothing is written.\n\nSettings");
      Set<String> sections = new HashSet<>(List.of("date", "ab", "overwrite", "input", "spark"));
      request.jobs().forEach(job -> sections.add(job.name()));
      out.println("  strategy = " + Messages.label(request.strategy()));
      request.settings().shown().entrySet().stream()
          .filter(entry -> sections.contains(StringUtils.substringBefore(entry.getKey(), ".")))
          .forEach(entry -> out.println("  " + entry.getKey() + " = " + entry.getValue()));

      for (int index = 0; index < destinations.size(); index++) {
        execution.checkTable(index, destinations.get(index)).ifPresent(out::println);
        JobRun run = execution.runs().get(index);
        Scan scan = execution.scan(run.projection());
        if (index == 0) {
          files(scan, out);
        }
        run.list().ifPresent(list -> files(list, out));
        out.println(
            "\nPlan of " + request.jobs().get(index).name() + ", to " + destinations.get(index));
        out.print(Plans.of(run.result(request.strategy(), scan).rows()).indent(2));
      }
      if (destinations.size() > 1) {
        out.println(
            "\nThe input is read once, into a Parquet spool that stands in for each plan's scan.");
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
      String layout =
          scan.source().format() instanceof ListFormat list
              ? "; " + list.layouts().get(index).describe()
              : "";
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
