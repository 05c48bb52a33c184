package dev.logsieve.compare;

import dev.logsieve.compare.report.Ranking;
import dev.logsieve.compare.report.Verdict;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.metrics.Measurements;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The outcome of a comparison.
 *
 * @param reference the arm whose rows the others were checked against
 */
public record ComparisonResult(
    String title, List<ArmResult> results, String reference, Verdict verdict) {
  /** Below this, most of a run is Spark's planning and scheduling. */
  private static final double TOO_QUICK_MS = 300;

  static ComparisonResult of(String title, List<ArmResult> results, String reference) {
    boolean tooQuick =
        results.stream()
            .anyMatch(
                arm ->
                    arm.agrees()
                        && Ranking.mean(arm.series(each -> each.times().wallMs())) < TOO_QUICK_MS);
    return new ComparisonResult(
        title,
        results,
        reference,
        new Verdict(
            rank(results, each -> each.times().wallMs()),
            rank(results, each -> each.times().cpuMs()),
            "round",
            tooQuick));
  }

  private static Ranking rank(List<ArmResult> results, ToDoubleFunction<Measurements> measure) {
    Map<String, List<Double>> times = new LinkedHashMap<>();
    Set<String> eligible = new HashSet<>();
    for (ArmResult result : results) {
      if (result.failure == null) {
        times.put(result.name, pooled(result.twins(results), measure));
      }
      if (!differ(results) && result.agrees()) {
        eligible.add(result.name);
      }
    }
    return Ranking.of(times, eligible, Ranking.Design.PAIRED);
  }

  /** Arms that ran the same code differ only by noise, so each gets their mean in every round. */
  private static List<Double> pooled(
      List<ArmResult> twins, ToDoubleFunction<Measurements> measure) {
    return IntStream.range(0, twins.get(0).runs.size())
        .mapToObj(
            round ->
                Ranking.mean(twins.stream().map(arm -> arm.series(measure).get(round)).toList()))
        .toList();
  }

  /** Says what the scan did for which arms, and which of them ran the same code. */
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    Map<String, List<String>> byWork = new LinkedHashMap<>();
    results.forEach(
        arm ->
            arm.scanWork.ifPresent(
                work -> byWork.computeIfAbsent(work, first -> new ArrayList<>()).add(arm.name)));
    byWork.forEach((work, arms) -> notes.add("For " + String.join(", ", arms) + ": " + work + "."));
    results.stream()
        .map(arm -> arm.twins(results).stream().map(ArmResult::name).toList())
        .filter(names -> names.size() > 1)
        .distinct()
        .forEach(
            names ->
                notes.add(
                    "These arms ran the same plan, so they share one rank, from the mean of their"
                        + " times: "
                        + String.join(", ", names)
                        + "."));
    return notes;
  }

  private static boolean differ(List<ArmResult> results) {
    return results.stream().anyMatch(result -> !result.baseline && result.difference != null);
  }

  /** The arms that failed, but for the baselines. */
  List<String> failed() {
    return results.stream()
        .filter(result -> !result.baseline && result.failure != null)
        .map(ArmResult::name)
        .toList();
  }

  /** Whether all arms but the baselines gave the reference's rows. */
  public boolean equal() {
    return status() == ExitStatus.DONE;
  }

  ExitStatus status() {
    return !failed().isEmpty()
        ? ExitStatus.UNEXPECTED
        : differ(results) ? ExitStatus.DIFFERENT_RESULTS : ExitStatus.DONE;
  }

  public Ranking ranking() {
    return verdict.wall();
  }

  /** The fastest first. Those that failed come last, and with no ranking they keep their order. */
  List<ArmResult> byRank() {
    return results.stream()
        .sorted(Comparator.comparing(ArmResult::name, ranking().order()))
        .toList();
  }

  String text() {
    String failures = failed().isEmpty() ? "" : String.join(", ", failed()) + " failed. ";
    return failures
        + (differ(results)
            ? "The arms give different results, so none is ranked."
            : ranking().best().isEmpty() ? "No arm is left to rank." : verdict.text());
  }
}
