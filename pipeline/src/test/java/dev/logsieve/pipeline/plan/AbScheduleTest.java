package dev.logsieve.pipeline.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.job.Strategy;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class AbScheduleTest {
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
}
