package dev.logsieve.run;

import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.output.Destination;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The files of a run: the JSON, and each job's list, which is empty if it has none. */
public record Inputs(FileListing json, List<FileListing> lists) {
  public static Inputs of(Storage storage, Request request) throws IOException {
    FileListing json = FileListing.of(storage, request.input().paths(), "--input");
    List<FileListing> lists = new ArrayList<>();
    for (Job job : request.jobs()) {
      lists.add(FileListing.of(storage, job.listPaths(), "--list"));
    }
    return new Inputs(json, lists);
  }

  public List<FileListing> all() {
    return Stream.concat(Stream.of(json), lists.stream()).toList();
  }

  public void checkApartFrom(Destination destination) throws IOException {
    for (FileListing listing : all()) {
      destination.checkApartFrom(listing);
    }
  }

  /** All of a list is shuffled, and only a little of the JSON. */
  public long shuffleWeight() {
    return json.weight() + 4 * lists.stream().mapToLong(FileListing::weight).sum();
  }
}
