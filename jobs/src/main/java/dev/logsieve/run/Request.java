package dev.logsieve.run;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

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
    kinds.forEach(kind -> all.add(kind.type().output().chosen(settings)));
    return all;
  }

  /** Throws if any of its settings is wrong. */
  public static Request of(Settings settings, List<JobKind> kinds) {
    return of(settings, kinds, Map.of());
  }

  static Request of(Settings settings, List<JobKind> kinds, Map<String, Settings> queries) {
    settings.check(declarations(kinds));
    List<RequestedJob> jobs = new ArrayList<>();
    kinds.forEach(kind -> jobs.add(RequestedJob.of(kind.type().name(), kind, settings)));
    queries.forEach((name, own) -> jobs.add(RequestedJob.of(name, JobKind.QUERY, own)));
    return new Request(
        settings, InputSettings.of(settings), List.copyOf(jobs), AbSchedule.strategy(settings));
  }

  public Engine startEngine() {
    return Engine.start(
        settings.spark(),
        jobs.stream().flatMap(each -> each.job().shuffledClasses().stream()).toList());
  }
}
