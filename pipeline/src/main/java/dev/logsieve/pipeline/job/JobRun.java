package dev.logsieve.pipeline.job;

import dev.logsieve.pipeline.output.Result;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.rows.Projection;
import java.io.IOException;
import java.util.Optional;

/** One run of a job. The methods are called in this order; a dry run calls only some. */
public interface JobRun extends AutoCloseable {
  /** The scan of the job's URL list. */
  default Optional<Scan> list() {
    return Optional.empty();
  }

  /** Does the Spark work that must come before the JSON is read. */
  default void prepare() throws IOException {}

  Projection projection();

  /** The work from the rows of {@link #projection} to the result. It must read them only once. */
  Result result(Strategy strategy, Rows rows);

  /** Adds what the job has to say of the finished run, or throws if it must not be published. */
  default void review(Review review) {}

  @Override
  default void close() {}
}
