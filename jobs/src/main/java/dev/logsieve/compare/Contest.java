package dev.logsieve.compare;

import dev.logsieve.compare.report.Ranking;
import dev.logsieve.pipeline.metrics.Measurements;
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
public record Contest(
    String title, List<Standing> standings, String reference, boolean equal, Ranking ranking) {
  static Contest of(String title, List<Standing> standings, String reference) {
    boolean equal =
        standings.stream().allMatch(standing -> standing.baseline || standing.difference == null);
    Map<String, List<Double>> times = new LinkedHashMap<>();
    Set<String> eligible = new HashSet<>();
    for (Standing standing : standings) {
      if (standing.failure == null) {
        times.put(standing.name, standing.series(Measurements::wallMs));
      }
      if (equal && standing.agrees()) {
        eligible.add(standing.name);
      }
    }
    return new Contest(
        title, standings, reference, equal, Ranking.of(times, eligible, Ranking.Design.PAIRED));
  }

  public String verdict() {
    return equal ? ranking.verdict() : "The arms give different results, so none is ranked.";
  }
}
