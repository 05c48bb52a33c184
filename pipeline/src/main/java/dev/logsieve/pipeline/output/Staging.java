package dev.logsieve.pipeline.output;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultWriter;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Where a job works, and writes a result that no reader sees yet. */
public interface Staging {
  /** A place for anything temporary, which every task can reach. */
  Path workFolder();

  /** Where a result's files go, if any that have its columns will do. */
  default Optional<Path> resultFolder() {
    return Optional.of(Storage.child(workFolder(), "written"));
  }

  /**
   * Hides from a job the rows that it will replace, so that a retry gives the same result as the
   * first attempt.
   */
  default void hideReplacedRows(SparkSession spark) {}

  default ResultWriter.Written write(Engine engine, Result result) throws IOException {
    return ResultWriter.write(engine, result, resultFolder().orElseThrow());
  }
}
