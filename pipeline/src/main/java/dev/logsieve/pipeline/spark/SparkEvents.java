package dev.logsieve.pipeline.spark;

import java.util.concurrent.TimeoutException;
import org.apache.spark.api.java.JavaSparkContext;

/** Control over Spark's log and events, which its public API does not give. */
public final class SparkEvents {
  private SparkEvents() {}

  /** Spark sets logging up when it first logs, which would undo a level chosen before. */
  public static void startLogging() {
    org.apache.spark.SparkContext$.MODULE$.log();
  }

  /** Waits for listeners, to which Spark delivers events later, on a thread of its own. */
  public static void awaitListeners(JavaSparkContext context) throws TimeoutException {
    context.sc().listenerBus().waitUntilEmpty(60_000);
  }
}
