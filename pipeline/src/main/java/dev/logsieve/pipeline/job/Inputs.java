package dev.logsieve.pipeline.job;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.collections4.ListUtils;

/** The files of a run: the JSON, and the jobs' other inputs by the setting that names each. */
public record Inputs(FileListing json, Map<Setting<?>, FileListing> others) {
  /** The jobs share their input settings. */
  public static Inputs of(Storage storage, List<Job> jobs) throws IOException {
    FileListing json = list(storage, jobs.get(0), InputSettings.PATH);
    Map<Setting<?>, FileListing> others = new LinkedHashMap<>();
    for (Job job : jobs) {
      job.folderColumns().check(json.files());
      for (Setting<List<String>> paths : job.otherInputs()) {
        others.put(paths, list(storage, job, paths));
      }
    }
    return new Inputs(json, others);
  }

  private static FileListing list(Storage storage, Job job, Setting<List<String>> paths)
      throws IOException {
    return FileListing.of(storage, job.settings().get(paths), paths.names());
  }

  public FileListing other(Setting<?> paths) {
    return requireNonNull(others.get(paths));
  }

  public void checkApartFrom(Output output) throws IOException {
    for (FileListing listing : ListUtils.union(List.of(json), List.copyOf(others.values()))) {
      Optional<String> overlap = listing.overlap(output.place());
      if (overlap.isPresent()) {
        throw UserException.usage(
            "The output " + output + " overlaps the input " + overlap.get() + ".",
            "Choose an output that is not an input, lies in none and holds none.");
      }
    }
  }

  /**
   * The size by which a job's reducers are chosen. All of a list is shuffled, and only a little of
   * the JSON.
   */
  public long shuffleWeight(Job job) {
    return json.weight()
        + 4 * job.otherInputs().stream().mapToLong(paths -> other(paths).weight()).sum();
  }
}
