package dev.logsieve.compare;

import dev.logsieve.compare.report.Ranking;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The outcome of a comparison.
 *
 * @param reference the arm whose rows the others were checked against
 * @param equal whether all arms but the baselines gave its rows
 */
public record ComparisonResult(
    String title, List<ArmResult> results, String reference, boolean equal, Ranking ranking) {
  static ComparisonResult of(String title, List<ArmResult> results, String reference) {
    boolean equal =
        results.stream().allMatch(result -> result.baseline || result.difference == null);
    Map<String, List<Double>> times = new LinkedHashMap<>();
    Set<String> eligible = new HashSet<>();
    for (ArmResult result : results) {
      if (result.failure == null) {
        times.put(result.name, result.series(each -> each.times().wallMs()));
      }
      if (equal && result.agrees()) {
        eligible.add(result.name);
      }
    }
    return new ComparisonResult(
        title, results, reference, equal, Ranking.of(times, eligible, Ranking.Design.PAIRED));
  }

  public String verdict() {
    return equal ? ranking.verdict() : "The arms give different results, so none is ranked.";
  }
}
