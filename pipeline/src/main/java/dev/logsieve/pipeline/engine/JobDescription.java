package dev.logsieve.pipeline.engine;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/** What Spark's UI calls the jobs and stages of one thread, until this is closed. */
public final class JobDescription implements AutoCloseable {
  private static final String JOB = "spark.job.description";
  private static final String STAGE = "callSite.short";

  private final JavaSparkContext context;
  private final Map<String, @Nullable String> outer = new HashMap<>();

  JobDescription(JavaSparkContext context, String name) {
    this.context = context;
    String around = context.getLocalProperty(JOB);
    for (String key : List.of(JOB, STAGE)) {
      outer.put(key, context.getLocalProperty(key));
      context.setLocalProperty(key, around == null ? name : around + ": " + name);
    }
  }

  @Override
  public void close() {
    outer.forEach(context::setLocalProperty);
  }
}
