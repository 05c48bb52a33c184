package dev.logsieve.run;

import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.engine.YarnDriver;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jobs of one run, with all that they share, as the settings ask for them. */
public record Request(
    Settings settings, InputSettings input, List<RequestedJob> jobs, Strategy strategy) {
  /** The settings that a request for these jobs reads. */
  public static List<Setting<?>> declarations(List<JobKind> kinds) {
    return Stream.of(
            InputSettings.GROUP.settings().stream(),
            kinds.stream().flatMap(kind -> kind.type().settings().stream()),
            Stream.<Setting<?>>of(JobType.DATE),
            RunSettings.GROUP.settings().stream())
        .flatMap(Function.identity())
        .distinct()
        .toList();
  }

  /** The same, with those that say where the jobs publish. */
  static List<Setting<?>> withOutputs(Settings settings, List<JobKind> kinds) {
    List<Setting<?>> all = new ArrayList<>(declarations(kinds));
    all.add(RunSettings.PRINT_COUNTS);
    kinds.forEach(kind -> all.add(kind.type().output().chosen(settings)));
    return all;
  }

  /** For every job that the settings give an output. */
  static Request toPublishAll(Settings settings) {
    List<JobKind> kinds =
        Stream.of(JobKind.values()).filter(kind -> kind.type().output().isGiven(settings)).toList();
    Map<String, Settings> queries = NamedQueries.of(settings);
    if (kinds.isEmpty() && queries.isEmpty()) {
      Set<String> mistakes = settings.mistakes(declarations(kinds));
      mistakes.add(
          Stream.of(JobKind.values())
              .map(kind -> kind.type().output().folder().key())
              .collect(
                  joining(
                      ", ",
                      "run: no job has an output; set one of ",
                      ", queries.NAME.output, or a job's table")));
      Settings.refuse(mistakes);
    }
    return toPublish(settings, kinds, queries);
  }

  /** Throws if any of its settings is wrong, those of the outputs too. */
  static Request toPublish(Settings settings, List<JobKind> kinds, Map<String, Settings> queries) {
    Set<String> mistakes = settings.mistakes(withOutputs(settings, kinds));
    mistakes.addAll(NamedQueries.mistakes(queries));
    Settings.refuse(mistakes);
    return of(settings, kinds, queries);
  }

  /** Throws if any of its settings is wrong. */
  public static Request of(Settings settings, List<JobKind> kinds) {
    return of(settings, kinds, Map.of());
  }

  private static Request of(Settings settings, List<JobKind> kinds, Map<String, Settings> queries) {
    settings.check(declarations(kinds));
    List<RequestedJob> jobs = new ArrayList<>();
    kinds.forEach(kind -> jobs.add(RequestedJob.of(kind.type().name(), kind, settings)));
    queries.forEach((name, own) -> jobs.add(RequestedJob.of(name, JobKind.QUERY, own)));
    return new Request(
        settings, InputSettings.of(settings), List.copyOf(jobs), AbSchedule.strategy(settings));
  }

  /** For work before Spark is needed, such as listing, which may take longer than YARN waits. */
  public @Nullable Engine startEngineIfYarnWaits() {
    return YarnDriver.isThisJvm() ? startEngine() : null;
  }

  public Engine startEngine() {
    return Engine.start(
        settings.spark(),
        jobs.stream().flatMap(each -> each.job().shuffledClasses().stream()).toList());
  }
}
