package dev.logsieve.pipeline.execution;

import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.output.folder.Output;
import dev.logsieve.pipeline.output.record.Identity;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Where one job of a run publishes, and what it may replace there. */
record JobOutput(Job job, Output output, RerunRule rule) {
  /** Each job's, in order. It refuses a place where publishing would do harm. */
  static List<JobOutput> checked(Map<Job, Output> outputs, Inputs inputs) throws IOException {
    List<JobOutput> all = new ArrayList<>();
    for (Map.Entry<Job, Output> output : outputs.entrySet()) {
      JobOutput own =
          new JobOutput(output.getKey(), output.getValue(), rule(output.getKey(), inputs));
      inputs.checkApartFrom(own.output);
      for (JobOutput other : all) {
        own.checkApartFrom(other);
      }
      all.add(own);
    }
    for (JobOutput each : all) {
      each.output.checkReplaceable(each.rule);
    }
    return all;
  }

  private void checkApartFrom(JobOutput other) throws IOException {
    if (output.overlaps(other.output)) {
      throw UserException.usage(
          "The outputs of "
              + job.name()
              + " and "
              + other.job.name()
              + " overlap: "
              + output
              + " and "
              + other.output
              + ".",
          "Give each job a folder or a table of its own.");
    }
  }

  Optional<String> checkColumns(Supplier<Result> plan) throws IOException {
    return output.checkColumns(rule, plan);
  }

  private static RerunRule rule(Job job, Inputs inputs) {
    Map<String, String> identity =
        job.settings().identity(Request.declarations(List.of(job.type())));
    identity.put(InputSettings.PATH.key(), inputs.json().roots());
    job.otherInputs().forEach(paths -> identity.put(paths.key(), inputs.other(paths).roots()));
    Set<String> privateKeys =
        job.type().settings().stream()
            .filter(Setting::isFamily)
            .map(Setting::key)
            .collect(Collectors.toSet());
    return new RerunRule(
        job.type().name(),
        new Identity(identity, privateKeys),
        inputs.json().files().stream().map(file -> Storage.display(file.path())).toList(),
        RerunRule.Replace.of(job.settings().get(RunSettings.OVERWRITE)));
  }
}
