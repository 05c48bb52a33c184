package dev.logsieve.pipeline.job;

import dev.logsieve.pipeline.output.record.InputSchema;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.Counts;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a job implements for one run: what it takes from each record, and how that becomes its
 * result.
 */
public interface JobPlan extends AutoCloseable {
  /**
   * The columns that {@link #result} will have. It is empty for a user's class, whose columns are
   * known only when it has run.
   */
  Optional<ResultLayout> layout();

  RowDemand demand();

  /** The scans of the job's other inputs. */
  default List<Scan> otherScans() {
    return List.of();
  }

  /** Does the Spark work that must come before the JSON is read. */
  default void prepare() throws IOException {}

  Projection projection();

  /**
   * Builds the work from the rows of {@link #projection} to the result. A run calls this at most
   * once. A strategy must read the rows only once.
   */
  Result result(Rows rows);

  /** SQL settings that hold while the result is written, unless the user chose other values. */
  default Map<String, String> sparkSettings() {
    return Map.of();
  }

  /** The part of an automatic schema that the output may store. */
  default InputSchema toRemember(InputSchema found) {
    return found;
  }

  /** Whether the summary shows the result's first rows. */
  default boolean hasPreview() {
    return false;
  }

  /** Throws if the finished run must not be published. */
  JobStatistics validateAndSummarize(Counts input, FieldCheck fields, long outputRows);

  /** Frees what {@link #prepare} made. A second call does nothing. */
  @Override
  default void close() {}
}
