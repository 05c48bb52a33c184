package dev.logsieve.cli;

import static java.util.stream.Collectors.joining;

import dev.logsieve.aggregate.AggregateJob;
import dev.logsieve.ingest.IngestJob;
import dev.logsieve.intersect.IntersectJob;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.execution.Pipeline;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.output.print.PrintedOutput;
import dev.logsieve.pipeline.output.table.TableName;
import dev.logsieve.pipeline.plan.Request;
import dev.logsieve.pipeline.plan.RunSettings;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.query.QueryJob;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The commands that publish jobs: one for each job, and {@code run}. They turn settings into a
 * request for each date.
 */
final class JobCommands {
  /** In the order of a run's plan and summary. */
  static final List<JobType> TYPES =
      List.of(IngestJob.TYPE, IntersectJob.TYPE, AggregateJob.TYPE, QueryJob.TYPE);

  /** The settings that these commands have, and compare does not. */
  static final List<Setting<?>> FOR_PUBLISHING =
      List.of(
          InputSettings.INCREMENTAL,
          InputSettings.RELOAD,
          InputSettings.MARK_LOADED,
          RunSettings.PRINT_COUNTS);

  private JobCommands() {}

  static void runOne(JobType type, Settings settings, Console console, Abort abort)
      throws IOException {
    Settings complete = withDefaults(type, settings);
    if (Days.isRange(settings) && type.output().isPrinted(complete)) {
      throw UserException.usage("A range of dates cannot be printed.", "Give --output or --table.");
    }
    publish(
        complete,
        day -> request(day, List.of(type), Map.of()),
        type.output().table().key()::equals,
        console,
        abort);
  }

  /**
   * A printed result needs no output and no schema, and SQL that does not name logs needs no input.
   */
  private static Settings withDefaults(JobType type, Settings given) {
    Settings settings = given;
    if (type.output().canPrint() && !type.output().isGiven(settings)) {
      settings = settings.with(Map.of(type.output().folder().key(), List.of(PrintedOutput.NAME)));
    }
    boolean isPrinted = type.output().isPrinted(settings);
    if (isPrinted && settings.isFromFile(InputSettings.INCREMENTAL)) {
      settings = settings.with(InputSettings.INCREMENTAL, false);
    }
    boolean hasNoInput =
        type.equals(QueryJob.TYPE)
            && (settings.texts(InputSettings.PATH).isEmpty()
                || (isPrinted && QueryJob.ignoresInput(settings)));
    if (hasNoInput) {
      settings = settings.with(InputSettings.PATH, List.of()).with(InputSettings.ALLOW_EMPTY, true);
    }
    return hasNoInput || isPrinted ? TypeSettings.orAuto(settings) : settings;
  }

  /** Runs every job that the settings give an output. */
  static void runAll(Settings settings, Console console, Abort abort) throws IOException {
    publish(
        settings,
        JobCommands::requestAll,
        key -> key.endsWith(".table") && !key.startsWith("spark."),
        console,
        abort);
  }

  /**
   * Refused settings, and a range with a failed day, are failures too. So the tables that the keys
   * name get a record of them.
   */
  private static void publish(
      Settings settings,
      Function<Settings, Request> requests,
      Predicate<String> namesATable,
      Console console,
      Abort abort)
      throws IOException {
    Request request;
    try {
      if (Days.isRange(settings)) {
        Days.run(settings, requests, console, abort);
        return;
      }
      request = requests.apply(settings);
    } catch (UserException failure) {
      if (!settings.find(RunSettings.DRY_RUN).orElse(false)) {
        settings.shown().keySet().stream()
            .filter(namesATable)
            .flatMap(
                key ->
                    TableName.find(SettingGroup.joined(settings.texts(key)), settings.spark())
                        .stream())
            .forEach(
                table ->
                    table.noteFailure(Storage.configured(settings.spark()), Failure.of(failure)));
      }
      throw failure;
    }
    Engine early = request.startEngineIfYarnWaits(abort);
    try (early) {
      Pipeline.run(request, console, abort);
    }
  }

  static Request requestAll(Settings settings) {
    List<JobType> types = TYPES.stream().filter(type -> type.output().isGiven(settings)).toList();
    Map<String, Settings> queries = NamedQueries.of(settings);
    if (types.isEmpty() && queries.isEmpty()) {
      Set<String> mistakes = settings.mistakes(Request.declarations(types));
      mistakes.add(
          TYPES.stream()
              .map(type -> type.output().folder().key())
              .collect(
                  joining(
                      ", ",
                      "run: no job has an output; set one of ",
                      ", queries.NAME.output, or a job's table")));
      Settings.refuse(mistakes);
    }
    Request request = request(settings, types, queries);
    if (request.jobs().stream().anyMatch(job -> job.type().output().isPrinted(job.settings()))) {
      throw UserException.usage(
          "run cannot print a result.",
          "Give each job a folder or a table, or run the one job by itself.");
    }
    return request;
  }

  /** Reports all wrong settings together. */
  private static Request request(
      Settings settings, List<JobType> types, Map<String, Settings> queries) {
    List<Request.Entry> jobs = new ArrayList<>();
    types.forEach(type -> jobs.add(new Request.Entry(type.name(), type, settings)));
    queries.forEach((name, own) -> jobs.add(new Request.Entry(name, QueryJob.TYPE, own)));
    Set<String> mistakes = settings.mistakes(declarations(settings, types));
    jobs.forEach(
        job -> mistakes.addAll(job.mistakes(declarations(job.settings(), List.of(job.type())))));
    Settings.refuse(mistakes);
    return Request.of(settings, jobs);
  }

  /** The settings of a request, and those that say where its jobs publish. */
  private static List<Setting<?>> declarations(Settings settings, List<JobType> types) {
    List<Setting<?>> all = new ArrayList<>(Request.declarations(types));
    all.addAll(FOR_PUBLISHING);
    types.forEach(type -> all.add(type.output().chosen(settings)));
    types.forEach(type -> all.addAll(type.output().checks().all()));
    return all;
  }
}
