package dev.logsieve.compare.history;

import static java.util.stream.Collectors.joining;

import dev.logsieve.compare.report.ReportFolder;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.execution.Commit;
import dev.logsieve.pipeline.output.folder.FolderStaging;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.pipeline.output.table.TableName;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Secrets;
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

  public static void run(String folder, Settings settings, PrintStream out, Abort abort)
      throws IOException {
    settings.check(GROUP.settings());
    Storage storage = Storage.configured(settings.spark());
    FolderStaging report =
        ReportFolder.at(storage, settings.get(REPORT), RerunRule.Replace.SAME_JOB);

    History history = new History(storage);
    Optional<TableName> table = TableName.find(folder, settings.spark());
    String shown =
        table.isPresent() ? history.read(table.get()) : history.search(storage.resolve(folder));
    if (history.runs.isEmpty()) {
      throw UserException.data(
          Stream.concat(
                  Stream.of("Found no published run under " + folder + "."),
                  history.skipped.stream())
              .collect(joining("\n")),
          "Name a folder that has the jobs' outputs, each with its _run.json, somewhere below it;"
              + " or a table, with its catalog's settings.");
    }
    try (Commit commit = new Commit(abort)) {
      commit.open(report);
      ReportFolder.publish(
          report, commit, HistoryReport.of(shown, history.runs.values(), history.skipped), out);
    }
  }

  /** Each of these two gives the place's name for the report. */
  private String read(TableName table) throws IOException {
    for (Map.Entry<String, byte[]> record : table.records(storage).entrySet()) {
      try {
        add(RunFile.parse(record.getValue()), record.getKey(), 0);
      } catch (IOException unreadable) {
        skipped.add("Skipped " + Secrets.mask(record.getKey()) + ": " + unreadable.getMessage());
      }
    }
    return table.toString();
  }

  private String search(Path root) throws IOException {
    storage.entry(root).filter(Entry::isFolder).ifPresent(this::search);
    return Storage.display(root);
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
        RunFile run = RunFile.read(storage, file);
        // A table also has the records of runs that were killed before their commit.
        if (!run.json().path("output").has("table")
            || storage.exists(Storage.child(folder, RunFile.SUCCESS))) {
          add(run, file.toString(), record.get().modified());
        }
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

  private void add(RunFile record, String file, long modified) throws IOException {
    if (!NOT_RUNS.contains(record.job())) {
      PastRun run = PastRun.of(record, file, modified);
      runs.merge(
          run.job().contains("+") ? List.of(run.id()) : List.of(run.id(), file),
          run,
          PastRun::with);
    }
  }
}
