package dev.logsieve.pipeline.job;

import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.scan.Counts;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;

/** One run of a job. The methods are called in this order; a dry run calls only some. */
public interface JobRun extends AutoCloseable {
  /** The scans of its other inputs. */
  default List<Scan> otherScans() {
    return List.of();
  }

  /** Does the Spark work that must come before the JSON is read. */
  default void prepare() throws IOException {}

  Projection projection();

  /** Roughly how much it takes from a line, in columns. In a run, the widest job is not spooled. */
  default long rowWidth() {
    return Schemas.leafCount(projection().schema());
  }

  /**
   * The work from the rows of {@link #projection} to the result. A strategy must read them only
   * once.
   */
  Result result(Strategy strategy, Rows rows);

  /**
   * The result's columns, if it is nothing but the rows of {@link #projection} in Parquet files.
   */
  default Optional<StructType> storedAsScanned() {
    return Optional.empty();
  }

  /** Whether {@link #result} is sure to read the rows only once. If not, a run gives it a spool. */
  default boolean readsOnce() {
    return true;
  }

  /** Whether {@link #result} runs the user's code, which may read data and must run only once. */
  default boolean runsUserCode() {
    return false;
  }

  /** Judges the finished run, and throws if it must not be published. */
  JobStatistics statistics(Counts input, FieldCheck fields, long outputRows);

  @Override
  default void close() {}
}
