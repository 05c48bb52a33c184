package dev.logsieve.pipeline.execution;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.engine.YarnDriver;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.job.Inputs;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.pipeline.output.record.Identity;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** The jobs of one run, with all that they share, as the settings ask for them. */
public record Request(Settings settings, InputSettings input, List<Job> jobs, Strategy strategy) {
  /** The settings that a request for these jobs reads. */
  public static List<Setting<?>> declarations(List<JobType> types) {
    return Stream.of(
            InputSettings.GROUP.settings().stream(),
            types.stream().flatMap(type -> type.settings().stream()),
            Stream.<Setting<?>>of(JobType.DATE),
            RunSettings.GROUP.settings().stream())
        .flatMap(Function.identity())
        .distinct()
        .toList();
  }

  /** Throws if any of its settings is wrong. */
  public static Request of(Settings settings, List<JobType> types) {
    return of(settings, types, List.of());
  }

  /** The same, with further jobs whose settings have been checked. */
  public static Request of(Settings settings, List<JobType> types, List<? extends Job> more) {
    settings.check(declarations(types));
    List<Job> jobs =
        Stream.concat(types.stream().map(type -> type.reader().apply(settings)), more.stream())
            .toList();
    return new Request(settings, InputSettings.of(settings), jobs, AbSchedule.strategy(settings));
  }

  /** Which earlier result a job may replace, when it reads these files. */
  static RerunRule rerunRule(Job job, Inputs inputs) {
    Map<String, String> identity = job.settings().identity(declarations(List.of(job.type())));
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

  /** Runs one step of a job under its name, and throws a failure as the job explains it. */
  <T> T step(Engine engine, Job job, String name, IOSupplier<T> work) throws IOException {
    try {
      return engine.describing(job.name() + ": " + name, () -> job.explaining(work));
    } catch (UserException problem) {
      throw named(job, problem);
    }
  }

  /** Among several jobs, a message starts with the name of the one that failed. */
  UserException named(Job job, UserException problem) {
    return jobs.size() == 1 ? problem : problem.edited(text -> job.name() + ": " + text);
  }

  /** For work before Spark is needed, such as listing, which may take longer than YARN waits. */
  public @Nullable Engine startEngineIfYarnWaits(Abort abort) {
    return YarnDriver.isThisJvm() ? startEngine(abort) : null;
  }

  public Engine startEngine(Abort abort) {
    return Engine.start(
        settings.spark(),
        jobs.stream().flatMap(job -> job.shuffledClasses().stream()).toList(),
        abort);
  }
}
