package dev.logsieve.compare.report;

import dev.logsieve.reader.error.Messages;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/**
 * Says which of several series of times is fastest, and whether that is more than noise.
 *
 * <p>Noise multiplies a time, so all is done on logarithms. The fastest wins only if the 95%
 * interval of every other one's ratio to it lies above 1. As it must beat them all, more arms make
 * a false winner rarer, and no correction for their number is needed.
 *
 * @param ratios each series' ratio to the fastest of those that may win
 */
public record Ranking(
    Optional<String> fastest, Optional<String> winner, Map<String, Ratio> ratios) {
  /** Times that agree more closely than this do so by luck, or by the clock's coarseness. */
  private static final double LEAST_VARIANCE = 0.01 * 0.01;

  /** How the series belong together. */
  public enum Design {
    /** The n-th times come from one round, and share whatever else the machine was doing. */
    PAIRED,
    /** The times come from separate runs, and may differ in number. */
    INDEPENDENT
  }

  /** A ratio of geometric means. The bounds are null where one time gives no measure of noise. */
  public record Ratio(double value, @Nullable Double low, @Nullable Double high) {}

  /** Only {@code eligible} series can win, or keep another from winning. */
  public static Ranking of(Map<String, List<Double>> times, Set<String> eligible, Design design) {
    Map<String, double[]> logs = new LinkedHashMap<>();
    times.forEach(
        (name, series) ->
            logs.put(
                name,
                series.stream().mapToDouble(time -> Math.log(Math.max(time, 1e-3))).toArray()));
    Optional<Map.Entry<String, double[]>> best =
        logs.entrySet().stream()
            .filter(series -> eligible.contains(series.getKey()))
            .min(Comparator.comparingDouble(series -> StatUtils.mean(series.getValue())));
    if (best.isEmpty()) {
      return new Ranking(Optional.empty(), Optional.empty(), Map.of());
    }
    String fastest = best.get().getKey();
    Map<String, Ratio> ratios = new LinkedHashMap<>();
    logs.forEach(
        (name, series) ->
            ratios.put(
                name,
                name.equals(fastest)
                    ? new Ratio(1, null, null)
                    : ratio(series, best.get().getValue(), design)));
    List<Ratio> rivals =
        ratios.entrySet().stream()
            .filter(entry -> eligible.contains(entry.getKey()) && !entry.getKey().equals(fastest))
            .map(Map.Entry::getValue)
            .toList();
    boolean clear =
        !rivals.isEmpty() && rivals.stream().allMatch(ratio -> ratio.low != null && ratio.low > 1);
    return new Ranking(
        Optional.of(fastest), clear ? Optional.of(fastest) : Optional.empty(), ratios);
  }

  private static Ratio ratio(double[] logs, double[] fastest, Design design) {
    double difference = StatUtils.mean(logs) - StatUtils.mean(fastest);
    if (logs.length < 2 || fastest.length < 2) {
      return new Ratio(Math.exp(difference), null, null);
    }
    double variance;
    double freedom;
    if (design == Design.PAIRED) {
      variance =
          Math.max(LEAST_VARIANCE, StatUtils.varianceDifference(logs, fastest, difference))
              / logs.length;
      freedom = logs.length - 1;
    } else {
      // Welch's approximation.
      double one = Math.max(LEAST_VARIANCE, StatUtils.variance(logs)) / logs.length;
      double other = Math.max(LEAST_VARIANCE, StatUtils.variance(fastest)) / fastest.length;
      variance = one + other;
      freedom =
          variance
              * variance
              / (one * one / (logs.length - 1) + other * other / (fastest.length - 1));
    }
    double margin =
        new TDistribution(null, freedom).inverseCumulativeProbability(0.975) * Math.sqrt(variance);
    return new Ratio(
        Math.exp(difference), Math.exp(difference - margin), Math.exp(difference + margin));
  }

  /** The outcome as one sentence. */
  public String verdict() {
    if (winner.isPresent()) {
      Map.Entry<String, Ratio> next =
          ratios.entrySet().stream()
              .filter(entry -> entry.getValue().value > 1)
              .min(Comparator.comparingDouble(entry -> entry.getValue().value))
              .orElseThrow();
      return winner.get()
          + " is fastest: "
          + next.getKey()
          + " takes "
          + Messages.decimal(next.getValue().value, 2)
          + " times as long.";
    }
    if (ratios.size() < 2) {
      return "No clear winner: there is nothing to compare with.";
    }
    if (ratios.values().stream().filter(ratio -> ratio.low == null).count() > 1) {
      return "No clear winner: a single run says nothing about noise.";
    }
    return "No clear winner: "
        + fastest.orElseThrow()
        + " was quickest, but its lead is within the noise.";
  }
}
