package dev.logsieve.pipeline.execution;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.output.folder.Output;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The files of a run: the JSON, and the jobs' other inputs by the setting that names each. */
public record Inputs(FileListing json, Map<Setting<?>, FileListing> others) {
  public static Inputs of(Storage storage, Request request) throws IOException {
    FileListing json = list(storage, request, InputSettings.PATH);
    Map<Setting<?>, FileListing> others = new LinkedHashMap<>();
    for (Job each : request.jobs()) {
      each.folderColumns().check(json.files());
      for (Setting<List<String>> paths : each.otherInputs()) {
        others.put(paths, list(storage, request, paths));
      }
    }
    return new Inputs(json, others);
  }

  private static FileListing list(Storage storage, Request request, Setting<List<String>> paths)
      throws IOException {
    return FileListing.of(storage, request.settings().get(paths), paths.names());
  }

  public FileListing other(Setting<?> paths) {
    return requireNonNull(others.get(paths));
  }

  public void checkApartFrom(Output output) throws IOException {
    output.checkApartFrom(json);
    for (FileListing listing : others.values()) {
      output.checkApartFrom(listing);
    }
  }

  /** All of a list is shuffled, and only a little of the JSON. */
  long shuffleWeight() {
    return json.weight() + 4 * others.values().stream().mapToLong(FileListing::weight).sum();
  }
}
