package dev.logsieve.pipeline.metrics;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.spark.SparkEvents;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.ToLongFunction;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.slf4j.LoggerFactory;

/** Listens to Spark from its creation until {@link #close}, and adds up what the tasks report. */
public final class MetricsListener extends SparkListener implements AutoCloseable {
  private final Engine engine;
  private final long started;
  private final List<Task> tasks = Collections.synchronizedList(new ArrayList<>());

  private record Task(
      int stage,
      int attempt,
      boolean failed,
      long runMs,
      long cpuNanos,
      long gcMs,
      long serializationNanos,
      long input,
      long shuffle,
      long spill,
      long output,
      long peakMemory) {}

  private MetricsListener(Engine engine) {
    this.engine = engine;
    drain();
    this.started = System.nanoTime();
  }

  public static MetricsListener start(Engine engine) {
    MetricsListener listener = new MetricsListener(engine);
    engine.context().sc().addSparkListener(listener);
    return listener;
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd end) {
    // A task whose executor was lost reports nothing.
    TaskMetrics metrics = end.taskMetrics() == null ? TaskMetrics.empty() : end.taskMetrics();
    long packingMs = metrics.executorDeserializeTime() + metrics.resultSerializationTime();
    tasks.add(
        new Task(
            end.stageId(),
            end.stageAttemptId(),
            !end.taskInfo().successful(),
            metrics.executorRunTime(),
            metrics.executorCpuTime() + metrics.executorDeserializeCpuTime(),
            metrics.jvmGCTime(),
            packingMs * 1_000_000 + metrics.shuffleWriteMetrics().writeTime(),
            metrics.inputMetrics().bytesRead(),
            metrics.shuffleWriteMetrics().bytesWritten(),
            metrics.diskBytesSpilled(),
            metrics.outputMetrics().bytesWritten(),
            metrics.peakExecutionMemory()));
  }

  /** Everything so far. */
  public Measurements read() {
    long wallMs = (System.nanoTime() - started) / 1_000_000;
    drain();
    List<Task> all = List.copyOf(tasks);
    Map<List<Integer>, List<Task>> byStage = new LinkedHashMap<>();
    all.forEach(
        task ->
            byStage
                .computeIfAbsent(List.of(task.stage, task.attempt), key -> new ArrayList<>())
                .add(task));
    return new Measurements(
        new Measurements.Times(
            wallMs,
            sum(all, Task::cpuNanos) / 1_000_000,
            sum(all, Task::gcMs),
            sum(all, Task::runMs),
            sum(all, Task::serializationNanos) / 1_000_000),
        new Measurements.Volumes(
            sum(all, Task::input),
            sum(all, Task::shuffle),
            sum(all, Task::spill),
            sum(all, Task::output),
            all.stream().mapToLong(Task::peakMemory).max().orElse(0)),
        new Measurements.Tasks(
            all.size(), (int) all.stream().filter(Task::failed).count(), engine.cores()),
        byStage.values().stream().map(MetricsListener::times).toList());
  }

  private static Measurements.StageTimes times(List<Task> stage) {
    long[] millis = stage.stream().mapToLong(Task::runMs).sorted().toArray();
    String from = sum(stage, Task::input) > 0 ? "scan" : "merge";
    String to =
        sum(stage, Task::output) > 0
            ? " and write"
            : sum(stage, Task::shuffle) > 0 ? " and shuffle" : "";
    return new Measurements.StageTimes(
        stage.get(0).stage,
        stage.get(0).attempt,
        from + to,
        millis.length,
        sum(stage, Task::runMs),
        millis[(millis.length - 1) / 2],
        millis[millis.length - 1]);
  }

  private static long sum(List<Task> tasks, ToLongFunction<Task> value) {
    return tasks.stream().mapToLong(value).sum();
  }

  private void drain() {
    try {
      SparkEvents.awaitListeners(engine.context());
    } catch (TimeoutException stuck) {
      // Measurements that miss a task are no reason to lose a finished result.
      LoggerFactory.getLogger(MetricsListener.class).warn("Some task metrics are missing", stuck);
    }
  }

  @Override
  public void close() {
    engine.context().sc().removeSparkListener(this);
  }
}
