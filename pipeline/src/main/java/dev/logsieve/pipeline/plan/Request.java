package dev.logsieve.pipeline.plan;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.engine.YarnDriver;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** The jobs of one run, with all that they share, as the settings ask for them. */
public record Request(Settings settings, InputSettings input, List<Entry> jobs, Strategy strategy) {
  /**
   * One job's settings. Its {@link Job} is made only when the input is listed, since that may
   * choose its schema.
   */
  public record Entry(String name, JobType type, Settings settings) {
    boolean hasAutoSchema() {
      return type.settings().contains(TypeSettings.SCHEMA)
          && settings.get(TypeSettings.SCHEMA).isEmpty();
    }

    /** A named query has its keys under its own name. */
    public List<String> mistakes(List<Setting<?>> declared) {
      return settings.mistakes(declared).stream()
          .map(
              mistake ->
                  mistake.startsWith(type.name() + ".")
                      ? name + mistake.substring(type.name().length())
                      : mistake)
          .toList();
    }
  }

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

  /** For one job. Throws if any of its settings is wrong. */
  public static Request of(Settings settings, JobType type) {
    settings.check(declarations(List.of(type)));
    return of(settings, List.of(new Entry(type.name(), type, settings)));
  }

  /** For jobs whose settings have been checked. */
  public static Request of(Settings settings, List<Entry> jobs) {
    return new Request(settings, InputSettings.of(settings), jobs, AbSchedule.strategy(settings))
        .with(jobs);
  }

  /**
   * The same run with these jobs. Once any job drops a field, the rejects of all keep no text
   * unless the user says so.
   */
  public Request with(List<Entry> entries) {
    boolean drops = entries.stream().anyMatch(job -> job.type.factory().dropsFields(job.settings));
    return new Request(
        settings, drops ? InputSettings.of(settings, false) : input, entries, strategy);
  }

  /** Runs one step of a job under its name, and throws a failure as the job explains it. */
  public <T> T step(Engine engine, Job job, String name, IOSupplier<T> work) throws IOException {
    try {
      return engine.describing(job.name() + ": " + name, () -> job.explaining(work));
    } catch (UserException problem) {
      throw named(job, problem);
    }
  }

  /** Among several jobs, a message starts with the name of the one that failed. */
  public UserException named(Job job, UserException problem) {
    return jobs.size() == 1 ? problem : problem.edited(text -> job.name() + ": " + text);
  }

  /** For work before Spark is needed, such as listing, which may take longer than YARN waits. */
  public @Nullable Engine startEngineIfYarnWaits(Abort abort) {
    return YarnDriver.isThisJvm() ? startEngine(abort) : null;
  }

  public Engine startEngine(Abort abort) {
    return Engine.start(
        settings.spark(),
        jobs.stream().flatMap(job -> job.type().shuffledClasses().stream()).toList(),
        abort);
  }
}
