package dev.logsieve.pipeline.engine;

import dev.logsieve.reader.error.Messages;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.time.StopWatch;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Names the work of one thread, in Spark's UI and in the log, until this is closed. */
public final class JobDescription implements AutoCloseable {
  private static final String JOB = "spark.job.description";
  private static final String STAGE = "callSite.short";

  private static final Logger LOG = LoggerFactory.getLogger(JobDescription.class);

  private final JavaSparkContext context;
  private final String text;
  private final StopWatch watch = StopWatch.createStarted();
  private final Map<String, @Nullable String> outer = new HashMap<>();

  JobDescription(JavaSparkContext context, String name) {
    this.context = context;
    String around = context.getLocalProperty(JOB);
    this.text = around == null ? name : around + ": " + name;
    LOG.info("Started: {}", text);
    for (String key : List.of(JOB, STAGE)) {
      outer.put(key, context.getLocalProperty(key));
      context.setLocalProperty(key, text);
    }
  }

  @Override
  public void close() {
    outer.forEach(context::setLocalProperty);
    LOG.info("Ended after {}: {}", Messages.duration(watch.getTime()), text);
  }
}
