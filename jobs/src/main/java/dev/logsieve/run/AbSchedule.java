package dev.logsieve.run;

import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Values;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.apache.spark.sql.catalyst.expressions.XXH64;

/** Picks a run's strategy: the one that is set, or with ab.strategies the one for its date. */
final class AbSchedule {
  private static final String KEY = "ab.strategies";

  private AbSchedule() {}

  static Strategy strategy(Settings settings) {
    Strategy fixed = settings.choice("strategy", Strategy.class);
    Optional<LocalDate> date = settings.parse("date", Values::date);
    List<Strategy> arms =
        settings.names(KEY).stream()
            .flatMap(
                name -> settings.attempt(KEY, () -> Values.choice(name, Strategy.class)).stream())
            .toList();
    if (!arms.isEmpty() && settings.text("date").isEmpty()) {
      settings.mistake(KEY, "picks a strategy by the date; give --date YYYY-MM-DD, or --strategy");
    }
    return arms.isEmpty() || date.isEmpty() ? fixed : pick(arms, date.get());
  }

  /**
   * Each block of as many days as there are arms has every arm once, in an order that the block's
   * number seeds. So the arms get equal shares, and none keeps to a weekday.
   */
  static Strategy pick(List<Strategy> arms, LocalDate date) {
    long block = Math.floorDiv(date.toEpochDay(), arms.size());
    List<Strategy> order = new ArrayList<>(arms);
    Collections.shuffle(order, new Random(XXH64.hashLong(block, 0)));
    return order.get(Math.floorMod(date.toEpochDay(), arms.size()));
  }
}
