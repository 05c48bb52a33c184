package dev.logsieve.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.logsieve.compare.report.Ranking;
import dev.logsieve.compare.report.Verdict;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RankingTest {
  private static final int TRIALS = 3000;

  /** How often a ranking passes a test, under noise of 8% and a drifting machine. */
  private static double share(
      Ranking.Design design, int rounds, List<Double> speeds, Predicate<Ranking> test) {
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
      hits += test.test(Ranking.of(times, times.keySet(), design)) ? 1 : 0;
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
    assertThat(
            share(
                design,
                rounds,
                Collections.nCopies(arms, 1.0),
                ranking -> ranking.winner().isPresent()))
        .isLessThan(0.062);
  }

  @ParameterizedTest
  @EnumSource(Ranking.Design.class)
  void anArmThatIsThirtyPercentFasterWins(Ranking.Design design) {
    assertThat(
            share(
                design,
                5,
                List.of(1.0, 0.7),
                ranking -> ranking.winner().equals(Optional.of("arm1"))))
        .isGreaterThan(0.98);
    assertThat(
            share(
                design,
                5,
                List.of(1.0, 0.7, 1.0, 1.0, 1.0),
                ranking -> ranking.winner().equals(Optional.of("arm1"))))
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
    assertThat(new Verdict(once, once, "round", false).text())
        .isEqualTo(
            "a was quickest. b takes 900.0 times as long. A single round says nothing about noise;"
                + " about 5 would.");
    Map<String, List<Double>> times =
        Map.of("stock", List.of(1.0, 1.0), "a", List.of(10.0, 10.0), "b", List.of(50.0, 50.0));
    assertThat(Ranking.of(times, Set.of("a", "b"), Ranking.Design.PAIRED).winner()).contains("a");
  }

  @ParameterizedTest
  @EnumSource(Ranking.Design.class)
  void identicalArmsStayTogetherAndOneThirtyPercentSlowerIsLeftOut(Ranking.Design design) {
    List<Double> speeds = List.of(1.0, 1.0, 1.3, 1.5, 4.0);
    assertThat(
            share(
                design, 5, speeds, ranking -> ranking.best().containsAll(List.of("arm0", "arm1"))))
        .isGreaterThan(0.9);
    assertThat(share(design, 5, speeds, ranking -> !ranking.best().contains("arm2")))
        .isGreaterThan(0.95);
  }

  /** Each arm is "NAME TIME TIME ...". */
  private static Ranking ranking(String arms) {
    Map<String, List<Double>> times = new LinkedHashMap<>();
    for (String arm : StringUtils.split(arms, ';')) {
      String[] words = StringUtils.split(arm);
      times.put(words[0], Stream.of(words).skip(1).map(Double::valueOf).toList());
    }
    return Ranking.of(times, times.keySet(), Ranking.Design.PAIRED);
  }

  @Test
  void theVerdictNamesTheBestGroupAndWhatTheOthersCost() {
    Ranking wall =
        ranking("rdd 140 141 139; dataframe 100 101 99; sql 101 100 100; stock 400 401 399");
    String usual =
        "dataframe and sql are fastest, and tie. rdd takes 1.4 times as long, and stock 4.0.";
    assertThat(new Verdict(wall, wall, "round", false).text()).isEqualTo(usual);
    Ranking cpu = ranking("rdd 50 50 50; dataframe 100 101 99; sql 110 110 110; stock 400 401 399");
    assertThat(new Verdict(wall, cpu, "round", false).text())
        .isEqualTo(
            usual
                + " In CPU time, rdd is cheapest. dataframe takes 2.0 times as much, sql 2.2, and"
                + " stock 8.0.");
  }

  @Test
  void whereNoiseHidesADifferenceItSaysWhatWouldSettleIt() {
    // The log ratios have a mean of 0.174 and a deviation of 0.161, and t(5) is 2.57.
    Ranking noisy = ranking("a 100 100 100; b 100 123 137");
    assertThat(new Verdict(noisy, noisy, "round", false).text())
        .isEqualTo(
            "a and b tie. Noise may hide that b takes 1.2 times as long; about 6 rounds would"
                + " settle it.");
    assertThat(new Verdict(noisy, noisy, "round", true).text())
        .endsWith("the input is too small to tell.");
  }

  @Test
  void theTimeThatIsShownAgreesWithTheRatios() {
    Ranking ranking = ranking("steady 100 100 100; erratic 90 90 200");
    assertThat(ranking.best().get(0)).isEqualTo("steady");
    assertThat(ranking.ratios().get("erratic").value())
        .isCloseTo(Ranking.mean(List.of(90.0, 90.0, 200.0)) / 100, within(1e-9));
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
