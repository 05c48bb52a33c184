package dev.logsieve.pipeline.spark;

import org.apache.commons.lang3.function.Failable;
import org.apache.spark.rdd.RDDOperationScope;
import org.codehaus.janino.ClassBodyEvaluator;
import scala.Option;

/**
 * Spark starts on one thread, and then loads its compiler and its JSON mapper as the first query
 * needs them. Loading those on another core meanwhile shortens every run.
 */
public final class Preloading {
  private static final String SAMPLE_CLASS =
      """
      private long total;

      long add(Object[] values) {
        for (int index = 0; index < values.length && values[index] != null; index++) {
          total += values[index] instanceof Long ? ((Long) values[index]).longValue() : -1L;
        }
        return total;
      }
      """;

  private Preloading() {}

  public static void start() {
    Thread thread = new Thread(Preloading::load, "logsieve-preload");
    thread.setDaemon(true);
    thread.start();
  }

  private static void load() {
    Failable.run(() -> new ClassBodyEvaluator().cook(SAMPLE_CLASS));
    RDDOperationScope.fromJson(new RDDOperationScope("", Option.empty(), "").toJson());
  }
}
