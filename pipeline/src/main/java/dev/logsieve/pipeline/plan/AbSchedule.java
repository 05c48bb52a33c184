package dev.logsieve.pipeline.plan;

import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.pipeline.spark.Hashes;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Picks a run's strategy: the one that is set, or with ab.strategies the one for its date. */
final class AbSchedule {

  private AbSchedule() {}

  static Strategy strategy(Settings settings) {
    List<Strategy> arms = settings.get(RunSettings.AB_STRATEGIES);
    return arms.isEmpty()
        ? settings.get(RunSettings.STRATEGY)
        : pick(arms, settings.get(JobType.DATE).orElseThrow());
  }

  /**
   * Each block of as many days as there are arms has every arm once, in an order that the block's
   * number seeds. So the arms get equal shares, and no arm always runs on the same weekday.
   */
  static Strategy pick(List<Strategy> arms, LocalDate date) {
    long block = Math.floorDiv(date.toEpochDay(), arms.size());
    List<Strategy> order = new ArrayList<>(arms);
    Collections.shuffle(order, new Random(Hashes.of(block)));
    return order.get(Math.floorMod(date.toEpochDay(), arms.size()));
  }
}
