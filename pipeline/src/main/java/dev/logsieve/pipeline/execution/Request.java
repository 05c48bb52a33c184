package dev.logsieve.pipeline.execution;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.engine.YarnDriver;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.Settings;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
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

  /** For work before Spark is needed, such as listing, which may take longer than YARN waits. */
  public @Nullable Engine startEngineIfYarnWaits() {
    return YarnDriver.isThisJvm() ? startEngine() : null;
  }

  public Engine startEngine() {
    return Engine.start(
        settings.spark(), jobs.stream().flatMap(job -> job.shuffledClasses().stream()).toList());
  }
}
