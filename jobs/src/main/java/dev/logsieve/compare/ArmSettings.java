package dev.logsieve.compare;

import static java.util.stream.Collectors.joining;

import dev.logsieve.compare.baseline.StockJson;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.engine.SparkSettings;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.run.Inputs;
import dev.logsieve.run.JobKind;
import dev.logsieve.run.Request;
import java.util.ArrayList;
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
  private static final String KEY = "compare.arms";
  private static final Map<String, StockJson.Schema> BASELINES =
      Map.of("stock", StockJson.Schema.DECLARED, "stock-infer", StockJson.Schema.INFERRED);

  /** Mistakes are noted in {@code settings}. */
  static List<ArmSettings> read(JobKind kind, Settings settings) {
    Map<String, Map<String, List<String>>> known = new LinkedHashMap<>();
    for (Strategy strategy : Strategy.values()) {
      known.put(Messages.label(strategy), Map.of("strategy", List.of(Messages.label(strategy))));
    }
    known.put("stock", Map.of());
    List<String> defaults = List.copyOf(known.keySet());
    known.put("stock-infer", Map.of());
    named(settings)
        .forEach(
            (name, overrides) -> {
              if (known.put(name, overrides) != null) {
                settings.mistake(KEY + "." + name, "is the name of a built-in arm; choose another");
              }
            });

    List<String> chosen = settings.names(KEY).isEmpty() ? defaults : settings.names(KEY);
    if (Set.copyOf(chosen).size() < chosen.size()) {
      settings.mistake(
          KEY,
          "names an arm twice; to run one against itself, give it two names under compare.arms");
    }
    List<ArmSettings> arms = new ArrayList<>();
    for (String name : chosen) {
      Map<String, List<String>> overrides = known.get(name);
      if (overrides == null) {
        settings.mistake(KEY, "'" + name + "' is not one of " + String.join(", ", known.keySet()));
      } else {
        overrides.keySet().forEach(key -> checkOverride(kind, settings, name, key));
        Settings own = settings.with(Map.of("ab.strategies", List.of())).with(overrides);
        arms.add(
            new ArmSettings(
                name,
                Request.read(own, List.of(kind)),
                overrides,
                Optional.ofNullable(BASELINES.get(name))));
        settings.adoptMistakes(own);
      }
    }
    return arms;
  }

  private static Map<String, Map<String, List<String>>> named(Settings settings) {
    Map<String, Map<String, List<String>>> named = new TreeMap<>();
    for (String key : settings.below(KEY + ".").keySet()) {
      named.computeIfAbsent(
          StringUtils.substringBefore(key, "."), name -> settings.below(KEY + "." + name + "."));
    }
    return named;
  }

  private static void checkOverride(JobKind kind, Settings settings, String arm, String key) {
    String fullKey = KEY + "." + arm + "." + key;
    if (key.startsWith("spark.")) {
      if (!SparkSettings.isModifiable(key)) {
        settings.mistake(
            fullKey,
            "a running Spark application cannot change this; run compare once for each value");
      }
    } else if (key.equals(kind.key("output"))
        || !(key.equals("strategy") || key.startsWith("input.") || key.startsWith(kind.key("")))) {
      settings.mistake(fullKey, "would have no effect on an arm of " + Messages.label(kind));
    }
  }

  Arm arm(Engine engine, Inputs inputs) {
    if (stock.isPresent()) {
      return new StockArm(name, engine, request.jobs().get(0), inputs, stock.get());
    }
    Map<String, String> spark = new TreeMap<>(request.spark());
    spark.keySet().retainAll(overrides.keySet());
    return new JobArm(name, description(), engine, request, inputs, spark);
  }

  String description() {
    Map<String, String> shown = new TreeMap<>(request.settings().shown());
    shown.keySet().removeIf(key -> !overrides.containsKey(key) && !key.equals("strategy"));
    return stock
        .map(StockJson.Schema::description)
        .orElseGet(
            () ->
                shown.entrySet().stream()
                    .map(entry -> entry.getKey() + " = " + entry.getValue())
                    .collect(joining(", ")));
  }
}
