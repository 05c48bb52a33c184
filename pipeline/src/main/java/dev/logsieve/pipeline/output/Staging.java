package dev.logsieve.pipeline.output;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.record.InputSchema;
import dev.logsieve.pipeline.output.write.FileTarget;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.pipeline.output.write.Written;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Where one job works, and writes a result that no reader sees until the commit. The methods are
 * called in this order, except that the columns of a user's class are checked after {@link #open}.
 */
public interface Staging {
  Output output();

  /**
   * A private place for anything temporary, which every task can reach. It is deleted when the run
   * ends.
   */
  Path workFolder();

  /**
   * Hides from the job the rows that it will replace, so that a retry gives the same result as the
   * first attempt.
   */
  default void hideReplacedRows(SparkSession spark) {}

  /** Refuses columns that do not fit what is stored, or returns a note on them. */
  Optional<String> checkColumns(ResultLayout result) throws IOException;

  /** Makes the work folder, and adds its committer to the run's. A dry run stops before this. */
  void open(List<Committer> committers) throws IOException;

  Written write(Engine engine, Result result) throws IOException;

  /**
   * In place of {@link #write}, for a caller whose own tasks write the rows. Each task may use
   * {@code heap} bytes. A table is created or changed to fit the result.
   */
  FileTarget openTarget(ResultLayout result, long heap) throws IOException;

  /** The rows that were written, for the job's checks. */
  Dataset<Row> read(Engine engine, ResultLayout result, Written written);

  /** Has the commit store this as {@link Output#inputSchema}. */
  default void remember(InputSchema schema) {}

  /**
   * Adds the rejects and the _run.json to what was written, and hands it all to the committer.
   *
   * @param rejects their files, which share a folder in the work folder
   */
  void seal(Written written, List<Path> rejects, ObjectNode details) throws IOException;

  /** Where the summary says that the rejects are. */
  String rejectsFolder();

  /** How many rows the commit replaced. */
  long replacedRows();
}
