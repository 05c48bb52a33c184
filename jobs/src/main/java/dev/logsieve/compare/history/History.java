package dev.logsieve.compare.history;

import static java.util.stream.Collectors.joining;

import dev.logsieve.compare.report.ReportFolder;
import dev.logsieve.pipeline.output.Destination;
import dev.logsieve.pipeline.output.Publication;
import dev.logsieve.pipeline.output.RunFile;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Entry;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** The history command: finds the runs that are published under a folder, and reports on them. */
public final class History {
  public static final SettingGroup GROUP = new SettingGroup();
  private static final Setting<String> REPORT = ReportFolder.setting(GROUP, "history.report");
  private static final Set<String> NOT_RUNS = Set.of("report", "generate");

  private final Storage storage;
  private final Map<List<String>, PastRun> runs = new LinkedHashMap<>();
  private final List<String> skipped = new ArrayList<>();
  private final Set<String> visited = new HashSet<>();

  private History(Storage storage) {
    this.storage = storage;
  }

  public static void run(String folder, Settings settings, PrintStream out) throws IOException {
    settings.check(GROUP.settings());
    Storage storage = Storage.configured(settings.spark());
    Destination destination =
        ReportFolder.at(storage, settings.get(REPORT), Destination.Replace.SAME_JOB);
    destination.checkReplaceable();

    Path root = storage.resolve(folder);
    History history = new History(storage);
    if (storage.entry(root).filter(Entry::isFolder).isPresent()) {
      history.search(storage.entry(root).orElseThrow());
    }
    if (history.runs.isEmpty()) {
      throw UserException.data(
          Stream.concat(
                  Stream.of("Found no published run under " + folder + "."),
                  history.skipped.stream())
              .collect(joining("\n")),
          "Name a folder that has the jobs' outputs, each with its _run.json, somewhere below it.");
    }
    try (Publication publication = Publication.begin(destination)) {
      ReportFolder.publish(
          publication,
          HistoryReport.of(Storage.display(root), history.runs.values(), history.skipped),
          out);
    }
  }

  /** An output's partitions hold no further runs, and there may be very many. */
  private void search(Entry found) {
    Path folder = found.path();
    Path file = Storage.child(folder, RunFile.NAME);
    try {
      if (!visited.add(storage.place(found.readable().path()))) {
        return;
      }
      Optional<Entry> record = storage.entry(file);
      if (record.isPresent()) {
        add(RunFile.read(storage, file), record.get());
        return;
      }
      for (Entry entry : storage.list(folder)) {
        if (!entry.isFile() && !entry.name().startsWith(".")) {
          search(entry);
        }
      }
    } catch (IOException | UserException unreadable) {
      skipped.add("Skipped " + Storage.display(file) + ": " + unreadable.getMessage());
    }
  }

  private void add(RunFile record, Entry file) throws IOException {
    if (!NOT_RUNS.contains(record.job())) {
      PastRun run = PastRun.of(record, file);
      runs.merge(
          run.job().contains("+") ? List.of(run.id()) : List.of(run.id(), file.path().toString()),
          run,
          PastRun::with);
    }
  }
}
