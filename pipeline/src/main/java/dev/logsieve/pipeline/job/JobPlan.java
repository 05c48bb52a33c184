package dev.logsieve.pipeline.job;

import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.Counts;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A job set up for one run: what it takes from each line, and how that becomes its result. */
public interface JobPlan extends AutoCloseable {
  /** How much of the input a job keeps, and so how much it would cost to spool. */
  enum Volume {
    FEW_LINES,
    SOME_FIELDS,
    WHOLE_LINES
  }

  Job job();

  JobContext context();

  /** The scans of its other inputs. */
  default List<Scan> otherScans() {
    return List.of();
  }

  /** Does the Spark work that must come before the JSON is read. */
  default void prepare() throws IOException {}

  Projection projection();

  /**
   * The work from the rows of {@link #projection} to the result. A strategy must read them only
   * once.
   */
  Result result(Rows rows);

  /** SQL settings that hold while the result is written, unless the user chose other values. */
  default Map<String, String> sparkSettings() {
    return Map.of();
  }

  default Volume volume() {
    return Volume.SOME_FIELDS;
  }

  /** Empty if every row has to pass through {@link #result}. */
  default Optional<FinishedRows> finishedRows() {
    return Optional.empty();
  }

  /**
   * Whether it can take its rows straight from a scan that other jobs share, and that has these
   * tasks.
   */
  default boolean canReadDirectly(List<ScanTask> tasks) {
    return true;
  }

  /** Whether {@link #result} runs the user's code, which may read data and must run only once. */
  default boolean runsUserCode() {
    return false;
  }

  /** Whether the summary shows its first rows. */
  default boolean hasPreview() {
    return false;
  }

  /** Throws if the finished run must not be published. */
  JobStatistics validateAndSummarize(Counts input, FieldCheck fields, long outputRows);

  /** It may be called twice. */
  @Override
  default void close() {}
}
