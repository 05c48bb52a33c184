package dev.logsieve.pipeline.spark;

import org.apache.spark.SparkContext;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.Success$;
import org.apache.spark.UnknownReason$;
import org.apache.spark.scheduler.EventLoggingListener;
import org.apache.spark.scheduler.JobFailed;
import org.apache.spark.scheduler.LiveListenerBus;
import org.apache.spark.scheduler.ReplayListenerBus;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerInterface;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.execution.ui.SQLAppStatusListener;
import org.apache.spark.status.AppStatusListener;
import scala.Option;

/**
 * Keeps a query's values out of Spark's event log and UI. The optimizer can turn a value into any
 * other constant, and an error can quote it, so no search would find them all. Instead this
 * withholds every SQL plan, and the text of every failure. Jobs, stages, tasks and their metrics
 * pass unchanged.
 */
public final class EventRedaction extends SparkFirehoseListener {
  private static final String WITHHELD =
      "logsieve withheld the reason, as it may quote a parameter.";

  private final ReplayListenerBus target = new ReplayListenerBus();

  private EventRedaction(SparkListenerInterface listener) {
    target.addListener(listener);
  }

  /**
   * Puts itself in front of Spark's own listeners, for the rest of the application. A second call
   * finds none.
   */
  public static synchronized void install(SparkContext context) {
    LiveListenerBus bus = context.listenerBus();
    for (SparkListenerInterface listener : bus.listeners()) {
      if (listener instanceof EventLoggingListener) {
        bus.addToEventLogQueue(new EventRedaction(listener));
        bus.removeListener(listener);
      } else if (listener instanceof AppStatusListener
          || listener instanceof SQLAppStatusListener) {
        bus.addToStatusQueue(new EventRedaction(listener));
        bus.removeListener(listener);
      }
    }
  }

  @Override
  public void onEvent(SparkListenerEvent event) {
    if (!event.getClass().getName().startsWith("org.apache.spark.sql.")) {
      target.postToAll(withoutReason(event));
    }
  }

  private static SparkListenerEvent withoutReason(SparkListenerEvent event) {
    if (event instanceof SparkListenerTaskEnd end && !(end.reason() instanceof Success$)) {
      return new SparkListenerTaskEnd(
          end.stageId(),
          end.stageAttemptId(),
          end.taskType(),
          UnknownReason$.MODULE$,
          end.taskInfo(),
          end.taskExecutorMetrics(),
          end.taskMetrics());
    }
    if (event instanceof SparkListenerJobEnd end && end.jobResult() instanceof JobFailed) {
      return new SparkListenerJobEnd(
          end.jobId(), end.time(), new JobFailed(new Exception(WITHHELD)));
    }
    // YARN's reason ends with the last lines of the executor's log.
    if (event instanceof SparkListenerExecutorRemoved removed) {
      return new SparkListenerExecutorRemoved(removed.time(), removed.executorId(), WITHHELD);
    }
    if (event instanceof SparkListenerStageCompleted stage
        && stage.stageInfo().failureReason().isDefined()) {
      stage.stageInfo().failureReason_$eq(Option.apply(WITHHELD));
    }
    return event;
  }
}
