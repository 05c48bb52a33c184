package dev.logsieve.compare;

import dev.logsieve.compare.report.Advice;
import dev.logsieve.intersect.IntersectStatistics;
import dev.logsieve.pipeline.execution.report.Outcome;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.pipeline.metrics.Measurements.StageTimes;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Draws advice from measurements. It keeps quiet about anything that cost under a second. */
final class Advisor {
  private static final long WORTH_MENTIONING_MS = 1000;

  private Advisor() {}

  static List<Advice> advise(Measurements measured) {
    return Stream.of(
            garbage(measured),
            spill(measured),
            skew(measured),
            fewTasks(measured),
            manyTasks(measured))
        .flatMap(Optional::stream)
        .toList();
  }

  /** With what only logsieve's own runs know: their files and their filter. */
  static List<Advice> advise(Measurements measured, Outcome outcome) {
    List<Advice> advice = new ArrayList<>(advise(measured));
    for (Scan scan : outcome.scans()) {
      unsplittable(measured, scan.tasks()).ifPresent(advice::add);
    }
    if (outcome.statistics() instanceof IntersectStatistics statistics) {
      filter(
              statistics.intersect().candidates(),
              outcome.counts().accepted(),
              statistics.intersect().filterBitsPerKey())
          .ifPresent(advice::add);
    }
    return advice;
  }

  private static Optional<Advice> garbage(Measurements measured) {
    if (measured.times().gcMs() * 10 <= measured.times().taskMs()
        || measured.times().taskMs() < WORTH_MENTIONING_MS) {
      return Optional.empty();
    }
    return Optional.of(
        new Advice(
            "Garbage collection takes much of the time",
            Messages.duration(measured.times().gcMs())
                + " of "
                + Messages.duration(measured.times().taskMs())
                + " of task time ("
                + percent(measured.times().gcMs(), measured.times().taskMs())
                + ")",
            "Raise spark.executor.memory, or LOGSIEVE_HEAP for embedded Spark."));
  }

  private static Optional<Advice> spill(Measurements measured) {
    return measured.volumes().spillBytes() == 0
        ? Optional.empty()
        : Optional.of(
            new Advice(
                "Tasks spill to disk",
                Messages.size(measured.volumes().spillBytes())
                    + " spilled; one task held up to "
                    + Messages.size(measured.volumes().peakMemoryBytes()),
                "Raise spark.sql.shuffle.partitions, or spark.executor.memory."));
  }

  private static Optional<Advice> skew(Measurements measured) {
    return measured.stages().stream()
        .filter(
            stage ->
                stage.maxMs() > 3 * stage.medianMs()
                    && stage.maxMs() - stage.medianMs() > WORTH_MENTIONING_MS)
        .max(Comparator.comparingLong(StageTimes::maxMs))
        .map(
            stage ->
                new Advice(
                    "One task takes far longer than the others",
                    name(stage)
                        + ": the longest task took "
                        + Messages.duration(stage.maxMs())
                        + ", the median "
                        + Messages.duration(stage.medianMs()),
                    stage.work().startsWith("scan")
                        ? "Lower input.split-size; on a cluster, set spark.speculation = true."
                        : "Use the dataframe or sql strategy, and lower"
                            + " spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes."));
  }

  private static Optional<Advice> fewTasks(Measurements measured) {
    return measured.stages().stream()
        .filter(
            stage ->
                stage.tasks() < measured.tasks().cores()
                    && stage.maxMs() > Math.max(WORTH_MENTIONING_MS, measured.times().wallMs() / 4))
        .findFirst()
        .map(
            stage ->
                new Advice(
                    "Too few tasks leave cores idle",
                    name(stage)
                        + " ran "
                        + Messages.count(stage.tasks(), "task")
                        + " on "
                        + Messages.count(measured.tasks().cores(), "core")
                        + " for "
                        + Messages.duration(stage.maxMs()),
                    stage.work().startsWith("scan")
                        ? "Lower input.split-size."
                        : "Raise spark.sql.shuffle.partitions."));
  }

  private static Optional<Advice> manyTasks(Measurements measured) {
    return measured.stages().stream()
        .filter(stage -> stage.tasks() >= 50 * measured.tasks().cores() && stage.medianMs() < 50)
        .findFirst()
        .map(
            stage ->
                new Advice(
                    "Too many tasks cost more to start than to run",
                    name(stage)
                        + " ran "
                        + Messages.count(stage.tasks(), "task")
                        + " with a median of "
                        + Messages.duration(stage.medianMs()),
                    stage.work().startsWith("scan")
                        ? "Raise input.split-size."
                        : "Lower spark.sql.shuffle.partitions."));
  }

  /** A file that is read whole, and is more than one core's share of its scan. */
  static Optional<Advice> unsplittable(Measurements measured, List<ScanTask> tasks) {
    long total = tasks.stream().mapToLong(ScanTask::bytes).sum();
    long longest =
        measured.stages().stream()
            .filter(stage -> stage.work().startsWith("scan"))
            .mapToLong(StageTimes::maxMs)
            .max()
            .orElse(0);
    return tasks.stream()
        .flatMap(task -> task.splits().stream())
        .filter(
            split ->
                split.end() == Split.TO_THE_END
                    && split.bytes() * measured.tasks().cores() > 1.5 * total)
        .filter(
            split ->
                longest > WORTH_MENTIONING_MS
                    && split.bytes() * 20 > measured.volumes().inputBytes())
        .findFirst()
        .map(
            split ->
                new Advice(
                    "A file that cannot be split holds its stage up",
                    Storage.display(split.path())
                        + " is "
                        + percent(split.bytes(), total)
                        + " of its scan, whose longest task took "
                        + Messages.duration(longest),
                    "Store it as several files or uncompressed (a list as tab-separated), so that"
                        + " input.split-size applies."));
  }

  static Optional<Advice> filter(long passed, long records, double bitsPerKey) {
    if (passed * 5 <= records || records < 10_000) {
      return Optional.empty();
    }
    String evidence =
        Messages.number(passed)
            + " of "
            + Messages.number(records)
            + " records ("
            + percent(passed, records)
            + ") reached the join, ";
    String remedy =
        bitsPerKey >= 8
            ? "The filter is large enough, so these are real matches. If nearly all match, try"
                + " intersect.filter = off."
            : "Keep intersect.filter = on, and raise spark.driver.memory and spark.executor.memory:"
                + " the filter may take a quarter of the smaller.";
    return Optional.of(
        new Advice(
            "The filter lets too much through",
            evidence
                + (bitsPerKey == 0
                    ? "with no filter"
                    : "at " + Messages.decimal(bitsPerKey, 1) + " bits a key"),
            remedy));
  }

  private static String name(StageTimes stage) {
    return "stage " + stage.id() + " (" + stage.work() + ")";
  }

  private static String percent(long part, long whole) {
    return Math.round(100.0 * part / whole) + "%";
  }
}
