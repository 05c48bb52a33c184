package dev.logsieve.pipeline.engine;

import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * What YARN asks of a driver in cluster mode. It must start Spark within 100 seconds, and only
 * once. One that ends without doing so has failed with "exitCode: 13", whatever it said.
 */
public final class YarnDriver {
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private YarnDriver() {}

  public static boolean isThisJvm() {
    return "cluster".equals(System.getProperty("spark.submit.deployMode"));
  }

  static void sparkStarts() {
    STARTED.set(true);
  }

  /** For a command that will not start Spark: starts it with no executor, unless it has run. */
  public static void register() {
    if (isThisJvm() && !STARTED.getAndSet(true)) {
      new JavaSparkContext(
              new SparkConf()
                  .set("spark.dynamicAllocation.enabled", "false")
                  .set("spark.executor.instances", "0"))
          .close();
    }
  }
}
