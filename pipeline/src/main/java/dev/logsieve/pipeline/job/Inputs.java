package dev.logsieve.pipeline.job;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.output.Output;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.collections4.ListUtils;

/** The files of a run: the JSON, and the jobs' other inputs. */
public record Inputs(FileListing json, Map<Other, FileListing> others) {
  /**
   * Files that a job reads beside the JSON.
   *
   * @param key the setting that names them
   * @param option how the user gave them, for a message
   */
  public record Other(String key, String option, List<String> paths) {}

  public static Inputs of(Storage storage, FileListing json, List<Job> jobs) throws IOException {
    Map<Other, FileListing> others = new LinkedHashMap<>();
    for (Job job : jobs) {
      job.folderColumns().check(json.files());
      for (Other other : job.otherInputs()) {
        others.put(other, FileListing.of(storage, other.paths, other.option));
      }
    }
    return new Inputs(json, others);
  }

  public FileListing other(Other input) {
    return requireNonNull(others.get(input));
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
        + 4 * job.otherInputs().stream().mapToLong(input -> other(input).weight()).sum();
  }
}
