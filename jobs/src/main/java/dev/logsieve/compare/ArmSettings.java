package dev.logsieve.compare;

import static java.util.stream.Collectors.joining;

import dev.logsieve.compare.baseline.StockJson;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.plan.ListedRequest;
import dev.logsieve.pipeline.plan.Planner;
import dev.logsieve.pipeline.plan.Request;
import dev.logsieve.pipeline.plan.RunPlan;
import dev.logsieve.pipeline.plan.RunSettings;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.pipeline.spark.SparkRegistry;
import dev.logsieve.query.QueryJob;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.records.RecordForm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;

/**
 * What the settings say of one arm.
 *
 * @param overrides the keys in which it differs from the rest
 * @param stock how a baseline reads the JSON; empty for logsieve's own arms
 */
record ArmSettings(
    String name,
    Request request,
    Map<String, List<String>> overrides,
    Optional<StockJson.Schema> stock) {
  private static final String KEY = Compare.ARMS.key();
  private static final Map<String, StockJson.Schema> BASELINES =
      Map.of("stock", StockJson.Schema.DECLARED, "stock-infer", StockJson.Schema.INFERRED);

  /** Adds what is wrong to {@code mistakes}. An arm with wrong settings is left out. */
  static List<ArmSettings> read(JobType type, Settings settings, Set<String> mistakes) {
    Map<String, Map<String, List<String>>> known = new LinkedHashMap<>();
    if (!type.hasStrategies()) {
      known.put("logsieve", Map.of());
    }
    for (Strategy strategy :
        type.hasStrategies() ? List.of(Strategy.values()) : List.<Strategy>of()) {
      known.put(Messages.label(strategy), Map.of("strategy", List.of(Messages.label(strategy))));
    }
    known.put("stock", Map.of());
    // Spark's own reader finds records only on lines.
    boolean hasBaseline =
        settings.find(InputSettings.RECORDS).orElse(RecordForm.Named.LINES)
            == RecordForm.Named.LINES;
    List<String> defaults =
        known.keySet().stream()
            .filter(name -> hasBaseline || !BASELINES.containsKey(name))
            .toList();
    known.put("stock-infer", Map.of());
    named(settings)
        .forEach(
            (name, overrides) -> {
              if (known.put(name, overrides) != null) {
                mistakes.add(KEY + "." + name + ": is the name of a built-in arm; choose another");
              }
            });

    List<String> chosen =
        settings.find(Compare.ARMS).filter(names -> !names.isEmpty()).orElse(defaults);

    List<ArmSettings> arms = new ArrayList<>();
    for (String name : chosen) {
      Map<String, List<String>> overrides = known.get(name);
      if (overrides == null) {
        mistakes.add(KEY + ": '" + name + "' is not one of " + String.join(", ", known.keySet()));
      } else if (!hasBaseline && BASELINES.containsKey(name)) {
        mistakes.add(KEY + ": " + name + " reads only JSON lines, so it cannot run with --records");
      } else {
        overrides
            .keySet()
            .forEach(
                key ->
                    checkOverride(type, key)
                        .ifPresent(
                            problem ->
                                mistakes.add(KEY + "." + name + "." + key + ": " + problem)));
        Settings own = settings.with(displaced(overrides)).with(overrides);
        Set<String> wrong = own.mistakes(Request.declarations(List.of(type)));
        Set<String> shared = settings.mistakes(Request.declarations(List.of(type)));
        wrong.forEach(
            mistake ->
                mistakes.add(shared.contains(mistake) ? mistake : "arm " + name + ": " + mistake));
        if (wrong.isEmpty()) {
          arms.add(
              new ArmSettings(
                  name,
                  Request.of(own, type),
                  overrides,
                  Optional.ofNullable(BASELINES.get(name))));
        }
      }
    }
    return arms;
  }

  /** The keys that an arm does without: the schedule, and other code where it has its own. */
  private static Map<String, List<String>> displaced(Map<String, List<String>> overrides) {
    Map<String, List<String>> displaced =
        new HashMap<>(Map.of(RunSettings.AB_STRATEGIES.key(), List.of()));
    if (!Collections.disjoint(overrides.keySet(), QueryJob.CODE_KEYS)) {
      QueryJob.CODE_KEYS.forEach(key -> displaced.put(key, List.of()));
    }
    return displaced;
  }

  private static Map<String, Map<String, List<String>>> named(Settings settings) {
    Map<String, Map<String, List<String>>> named = new TreeMap<>();
    for (String key : settings.below(KEY + ".").keySet()) {
      named.computeIfAbsent(
          StringUtils.substringBefore(key, "."), name -> settings.below(KEY + "." + name + "."));
    }
    return named;
  }

  /** What is wrong with giving an arm its own value for a key. */
  private static Optional<String> checkOverride(JobType type, String key) {
    if (key.startsWith("spark.")) {
      return SparkRegistry.isModifiable(key)
          ? Optional.empty()
          : Optional.of(
              "a running Spark application cannot change this; run compare once for each value");
    }
    boolean applies =
        (type.hasStrategies() && key.equals(RunSettings.STRATEGY.key()))
            || key.startsWith("input.")
            || type.settings().stream().anyMatch(setting -> setting.hasKey(key));
    return applies
        ? Optional.empty()
        : Optional.of("would have no effect on an arm of " + type.name());
  }

  /** Refuses what is wrong with the arm itself, such as its SQL, before any arm reads data. */
  void check(Engine engine, ListedRequest listed, Output report) throws IOException {
    try {
      plan(engine, listed, report);
    } catch (UserException problem) {
      if (problem.kind() == UserException.Kind.USAGE) {
        throw UserException.usage(
            "The arm " + name + " cannot run.", String.valueOf(problem.getMessage()));
      }
    }
  }

  RunPlan plan(Engine engine, ListedRequest listed, Output report) throws IOException {
    return Planner.plan(
        engine.session(Map.of()),
        listed,
        Map.of(request.jobs().get(0).name(), report),
        Console.SILENT);
  }

  Arm arm(Engine engine, ListedRequest listed) {
    if (stock.isPresent()) {
      return new StockArm(name, engine, listed.jobs().get(0), listed.inputs(), stock.get());
    }
    Map<String, String> spark = new TreeMap<>(request.settings().spark());
    spark.keySet().retainAll(overrides.keySet());
    Map<String, List<String>> variant = new TreeMap<>(overrides);
    variant.remove(RunSettings.STRATEGY.key());
    return new JobArm(name, description(), engine, listed, variant, spark);
  }

  String description() {
    Map<String, String> shown = new TreeMap<>(request.settings().shown());
    shown
        .keySet()
        .removeIf(
            key ->
                !overrides.containsKey(key)
                    && !(key.equals("strategy") && request.jobs().get(0).type().hasStrategies()));
    return stock
        .map(StockJson.Schema::description)
        .orElseGet(
            () ->
                shown.isEmpty()
                    ? "the query on logsieve's scan"
                    : shown.entrySet().stream()
                        .map(entry -> entry.getKey() + " = " + entry.getValue())
                        .collect(joining(", ")));
  }
}
