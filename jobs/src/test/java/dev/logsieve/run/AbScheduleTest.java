package dev.logsieve.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.reader.error.Messages;
import java.io.IOException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class AbScheduleTest extends Sandbox {
  @Test
  void armsGetEqualSharesAndEveryWeekday() {
    List<Strategy> arms = List.of(Strategy.RDD, Strategy.SQL);
    Map<Strategy, List<LocalDate>> days =
        LocalDate.of(2026, 1, 1)
            .datesUntil(LocalDate.of(2027, 1, 1))
            .collect(Collectors.groupingBy(day -> AbSchedule.pick(arms, day)));
    for (Strategy arm : arms) {
      assertThat(days.get(arm)).hasSizeBetween(182, 183);
      for (DayOfWeek weekday : DayOfWeek.values()) {
        assertThat(days.get(arm))
            .filteredOn(day -> day.getDayOfWeek() == weekday)
            .hasSizeBetween(15, 37);
      }
    }
  }

  @Test
  void theDatePicksUnlessTheFlagDoes() throws IOException {
    write("in", pages(1));
    write("list", listOf(1));
    String arms = "--set=ab.strategies=[rdd, sql]";
    intersect(arms).failed(2, "--date");
    intersect(arms, "--date=2026-03-01").succeeded();
    Strategy expected =
        AbSchedule.pick(List.of(Strategy.RDD, Strategy.SQL), LocalDate.of(2026, 3, 1));
    assertThat(read("out/_run.json").get("strategy").asText()).isEqualTo(Messages.label(expected));
    intersect(arms, "--strategy=dataset").succeeded();
    assertThat(read("out/_run.json").get("strategy").asText()).isEqualTo("dataset");
  }
}
