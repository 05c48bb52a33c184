package dev.logsieve.pipeline.metrics;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.output.record.Json;
import java.util.List;
import java.util.stream.Stream;

/** What a run cost, summed over every task attempt, failed ones too. */
public record Measurements(Times times, Volumes volumes, Tasks tasks, List<StageTimes> stages) {
  /**
   * In milliseconds.
   *
   * @param taskMs the time that tasks ran for
   * @param serializationMs unpacking tasks, packing their results, and writing shuffle blocks
   */
  public record Times(long wallMs, long cpuMs, long gcMs, long taskMs, long serializationMs) {}

  /** {@code peakMemoryBytes} is the most that one task's joins, sorts and aggregations held. */
  public record Volumes(
      long inputBytes,
      long shuffleBytes,
      long spillBytes,
      long outputBytes,
      long peakMemoryBytes) {}

  /** How many there were, and how many could run at once. */
  public record Tasks(int tasks, int failedTasks, int cores) {}

  /** The task times of one attempt at a stage. */
  public record StageTimes(
      int id, int attempt, String work, int tasks, long totalMs, long medianMs, long maxMs) {}

  /** As records and reports store them: in one flat object. */
  public ObjectNode toJson() {
    ObjectNode json = Json.object();
    Stream.of(times, volumes, tasks).forEach(part -> json.setAll((ObjectNode) Json.tree(part)));
    return json.set("stages", Json.tree(stages));
  }
}
