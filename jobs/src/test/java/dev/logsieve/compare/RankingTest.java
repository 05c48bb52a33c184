package dev.logsieve.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.compare.report.Ranking;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RankingTest {
  private static final int TRIALS = 10_000;

  /** How often there is a winner that passes a test, under noise of 8% and a drifting machine. */
  private static double share(
      Ranking.Design design, int rounds, List<Double> speeds, Predicate<String> test) {
    Random random = new Random(1);
    int hits = 0;
    for (int run = 0; run < TRIALS; run++) {
      double[] drift =
          random.doubles(rounds, 1, design == Ranking.Design.PAIRED ? 1.5 : 1.0001).toArray();
      Map<String, List<Double>> times = new LinkedHashMap<>();
      for (double speed : speeds) {
        times.put(
            "arm" + times.size(),
            DoubleStream.of(drift)
                .mapToObj(slow -> 1000 * speed * slow * Math.exp(0.08 * random.nextGaussian()))
                .toList());
      }
      hits += Ranking.of(times, times.keySet(), design).winner().filter(test).isPresent() ? 1 : 0;
    }
    return (double) hits / TRIALS;
  }

  @ParameterizedTest
  @CsvSource({
    "PAIRED,2,2",
    "PAIRED,2,5",
    "PAIRED,5,5",
    "PAIRED,5,20",
    "INDEPENDENT,2,5",
    "INDEPENDENT,5,5"
  })
  void identicalArmsRarelyHaveAWinner(Ranking.Design design, int arms, int rounds) {
    assertThat(share(design, rounds, Collections.nCopies(arms, 1.0), winner -> true))
        .isLessThan(0.057);
  }

  @ParameterizedTest
  @EnumSource(Ranking.Design.class)
  void anArmThatIsThirtyPercentFasterWins(Ranking.Design design) {
    assertThat(share(design, 5, List.of(1.0, 0.7), "arm1"::equals)).isGreaterThan(0.98);
    assertThat(share(design, 5, List.of(1.0, 0.7, 1.0, 1.0, 1.0), "arm1"::equals))
        .isGreaterThan(0.95);
  }

  @Test
  void oneRoundNamesNoWinnerAndAnIneligibleArmCannotWin() {
    Ranking once =
        Ranking.of(
            Map.of("a", List.of(1.0), "b", List.of(900.0)),
            Set.of("a", "b"),
            Ranking.Design.PAIRED);
    assertThat(once.winner()).isEmpty();
    assertThat(once.verdict()).contains("a single run");
    Map<String, List<Double>> times =
        Map.of("stock", List.of(1.0, 1.0), "a", List.of(10.0, 10.0), "b", List.of(50.0, 50.0));
    assertThat(Ranking.of(times, Set.of("a", "b"), Ranking.Design.PAIRED).winner()).contains("a");
  }

  @Test
  void everyArmGoesFirstInTurn() {
    List<String> arms = List.of("a", "b", "c", "d", "e");
    assertThat(IntStream.rangeClosed(1, 5).mapToObj(round -> ComparisonRunner.order(arms, round)))
        .allSatisfy(order -> assertThat(order).containsExactlyInAnyOrderElementsOf(arms))
        .extracting(order -> order.get(0))
        .containsExactlyInAnyOrderElementsOf(arms);
  }
}
