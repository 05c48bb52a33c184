package dev.logsieve.pipeline.metrics;

import java.util.List;

/**
 * What a run cost, summed over every task attempt, failed ones too.
 *
 * @param taskMs the time that tasks ran for
 * @param serializationMs unpacking tasks, packing their results, and writing shuffle blocks
 * @param peakMemoryBytes the most that one task's joins, sorts and aggregations held
 */
public record Measurements(
    long wallMs,
    long cpuMs,
    long gcMs,
    long taskMs,
    long serializationMs,
    long inputBytes,
    long shuffleBytes,
    long spillBytes,
    long outputBytes,
    long peakMemoryBytes,
    int tasks,
    int failedTasks,
    int cores,
    List<StageTimes> stages) {

  /** The task times of one attempt at a stage. */
  public record StageTimes(
      int id, int attempt, String work, int tasks, long totalMs, long medianMs, long maxMs) {}
}
