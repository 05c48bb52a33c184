package dev.logsieve.pipeline.job;

import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.rows.FolderColumns;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.types.StructField;
import org.slf4j.LoggerFactory;

/**
 * A job's definition: its settings, read and checked. Nothing has touched Spark or the data yet.
 */
public interface Job {
  JobType type();

  /** The run's settings. A named query has its own keys there under {@code query}. */
  Settings settings();

  /** The job's name in messages and records, which no other job of the run has. */
  default String name() {
    return type().name();
  }

  /** The files that it reads beside the JSON. */
  default List<Inputs.Other> otherInputs() {
    return List.of();
  }

  /** The columns that it takes from the input's folders. */
  default FolderColumns folderColumns() {
    return FolderColumns.NONE;
  }

  /**
   * The most bytes of JSON for one task, if the size that suits the engine does not suit the job.
   */
  default OptionalLong taskBytes() {
    return OptionalLong.empty();
  }

  /** Whether a column of its result may differ by rounding between two runs. */
  default boolean isRounded(StructField column) {
    return false;
  }

  /** Removes from Spark's plan anything that may show a secret setting. */
  default String censor(String plan) {
    return plan;
  }

  /** What to tell the user of a failure in planning or working out the result, if the job knows. */
  default Optional<UserException> explain(Throwable failure) {
    return Optional.empty();
  }

  /** Runs a part of the job, and throws a failure as the job explains it. */
  default <T> T explaining(IOSupplier<T> work) {
    try {
      return work.get();
    } catch (Exception failure) {
      LoggerFactory.getLogger(Job.class).info(Secrets.mask(ExceptionUtils.getStackTrace(failure)));
      throw UserException.behind(failure)
          .or(() -> explain(failure))
          .orElseGet(() -> ExceptionUtils.rethrow(failure));
    }
  }

  /** Sets the job up for one run, and starts no Spark job. */
  JobPlan plan(JobContext context) throws IOException;
}
