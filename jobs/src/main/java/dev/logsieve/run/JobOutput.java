package dev.logsieve.run;

import dev.logsieve.pipeline.output.Destination;
import dev.logsieve.pipeline.output.Identity;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;

/** Where one job of a run publishes. */
record JobOutput(RequestedJob job, Path folder) {
  static JobOutput locate(Storage storage, RequestedJob job) throws IOException {
    return new JobOutput(
        job, Destination.locate(storage, job.settings().get(job.kind().type().output())));
  }

  /** Each job's destination, in order. It refuses a place where publishing would do harm. */
  static Map<RequestedJob, Destination> destinations(
      Storage storage, Request request, Inputs inputs, List<JobOutput> outputs) throws IOException {
    Destination.Replace replace =
        Destination.Replace.of(request.settings().get(RunSettings.OVERWRITE));
    Map<RequestedJob, Destination> destinations = new LinkedHashMap<>();
    for (JobOutput output : outputs) {
      Destination destination =
          new Destination(
              storage,
              output.folder,
              output.job.kind().type().name(),
              output.identity(inputs),
              replace);
      inputs.checkApartFrom(destination);
      for (Destination other : destinations.values()) {
        destination.checkApartFrom(other);
      }
      destinations.put(output.job, destination);
    }
    for (Destination destination : destinations.values()) {
      destination.checkReplaceable();
    }
    return destinations;
  }

  private Identity identity(Inputs inputs) {
    Map<String, String> identity =
        job.settings().identity(Request.declarations(List.of(job.kind())));
    identity.put(InputSettings.PATH.key(), inputs.json().roots());
    job.job()
        .otherInputs()
        .forEach(paths -> identity.put(paths.key(), inputs.other(paths).roots()));
    return new Identity(
        identity,
        job.kind().type().settings().stream()
            .filter(Setting::isFamily)
            .map(Setting::key)
            .collect(Collectors.toSet()));
  }
}
