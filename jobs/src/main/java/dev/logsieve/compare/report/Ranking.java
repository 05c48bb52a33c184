package dev.logsieve.compare.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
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
 * Says which of several series of times are fastest, as far as noise lets one tell.
 *
 * <p>Noise multiplies a time, so all is done on logarithms. A series is among the best unless the
 * 95% interval of its ratio to the fastest lies above 1. As a winner must beat them all, more arms
 * make a false one rarer, and no correction for their number is needed.
 *
 * @param best the fastest, and those that cannot be told from it, in order of speed
 * @param ratios each series' ratio to the fastest of those that may win, in order of speed
 */
public record Ranking(List<String> best, Map<String, Ratio> ratios, Set<String> eligible) {
  /** Times that agree more closely than this do so by luck, or by the clock's coarseness. */
  private static final double LEAST_VARIANCE = 0.01 * 0.01;

  private static final int MOST_ROUNDS = 1000;

  /** How the series belong together. */
  public enum Design {
    /** The n-th times come from one round, and share whatever else the machine was doing. */
    PAIRED,
    /** The times come from separate runs, and may differ in number. */
    INDEPENDENT
  }

  /**
   * A ratio of geometric means. The bounds are null where one time gives no measure of noise.
   *
   * @param roundsToSettle how many times of each would put 1 outside the interval, at this noise
   */
  public record Ratio(
      double value, @Nullable Double low, @Nullable Double high, int roundsToSettle) {}

  /** Only {@code eligible} series can be among the best. */
  public static Ranking of(Map<String, List<Double>> times, Set<String> eligible, Design design) {
    List<String> names =
        times.keySet().stream()
            .sorted(Comparator.comparingDouble(name -> mean(requireNonNull(times.get(name)))))
            .toList();
    Optional<double[]> fastest =
        names.stream().filter(eligible::contains).findFirst().map(times::get).map(Ranking::logs);
    Map<String, Ratio> ratios = new LinkedHashMap<>();
    List<String> best = new ArrayList<>();
    for (String name : fastest.isPresent() ? names : List.<String>of()) {
      Ratio ratio =
          best.isEmpty() && eligible.contains(name)
              ? new Ratio(1, null, null, 0)
              : ratio(logs(requireNonNull(times.get(name))), fastest.orElseThrow(), design);
      ratios.put(name, ratio);
      if (eligible.contains(name) && (ratio.low == null || ratio.low <= 1)) {
        best.add(name);
      }
    }
    return new Ranking(best, ratios, eligible);
  }

  /** The geometric mean. Ratios are those of this, so it is also the time that reports show. */
  public static double mean(List<Double> times) {
    return Math.exp(StatUtils.mean(logs(times)));
  }

  private static double[] logs(List<Double> times) {
    return times.stream().mapToDouble(time -> Math.log(Math.max(time, 1e-3))).toArray();
  }

  private static Ratio ratio(double[] logs, double[] fastest, Design design) {
    double difference = StatUtils.mean(logs) - StatUtils.mean(fastest);
    int rounds = Math.min(logs.length, fastest.length);
    if (rounds < 2) {
      return new Ratio(Math.exp(difference), null, null, 0);
    }
    double variance;
    double freedom;
    if (design == Design.PAIRED) {
      variance =
          Math.max(LEAST_VARIANCE, StatUtils.varianceDifference(logs, fastest, difference))
              / rounds;
      freedom = rounds - 1;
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
    double margin = margin(variance, freedom);
    // The margin shrinks a little faster than with the root of the rounds, so this starts too low.
    int needed =
        (int)
            Math.min(
                MOST_ROUNDS,
                Math.max(
                    rounds, 3.8 * variance * rounds / Math.max(1e-12, difference * difference)));
    while (needed < MOST_ROUNDS
        && margin(variance * rounds / needed, freedom * (needed - 1) / (rounds - 1))
            >= Math.abs(difference)) {
      needed += 1 + needed / 10;
    }
    return new Ratio(
        Math.exp(difference), Math.exp(difference - margin), Math.exp(difference + margin), needed);
  }

  private static double margin(double variance, double freedom) {
    return new TDistribution(null, freedom).inverseCumulativeProbability(0.975)
        * Math.sqrt(variance);
  }

  /** Sorts names from the fastest to the slowest, and then those that have no ratio. */
  public Comparator<String> order() {
    return Comparator.comparingDouble(
        name -> ratios.containsKey(name) ? ratio(name).value : Double.POSITIVE_INFINITY);
  }

  /** The one that beat all others that could have won. */
  public Optional<String> winner() {
    return best.size() == 1 && eligible.size() > 1 ? Optional.of(best.get(0)) : Optional.empty();
  }

  Ratio ratio(String name) {
    return requireNonNull(ratios.get(name));
  }
}
