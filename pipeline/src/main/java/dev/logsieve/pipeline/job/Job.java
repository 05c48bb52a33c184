package dev.logsieve.pipeline.job;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A job with its settings read and checked. Nothing has touched Spark or the data yet. */
public interface Job {
  String name();

  /** The settings that shape the result, by key, in a form that does not depend on the typing. */
  Map<String, String> resultSettings();

  /** The paths of a URL list that the job reads beside the JSON. */
  default List<String> listPaths() {
    return List.of();
  }

  /** The names of the Hive-style folders inside its output. */
  default List<String> partitionNames() {
    return List.of();
  }

  /** The most JSON for one task, where {@code usual} suits the engine. */
  default long largestTask(long usual) {
    return usual;
  }

  /** Classes that it shuffles, which Kryo writes more compactly when it knows them. */
  default List<Class<?>> shuffledClasses() {
    return List.of();
  }

  /** Sets the job up for one run, and starts no Spark job. */
  JobRun open(JobContext context) throws IOException;
}
