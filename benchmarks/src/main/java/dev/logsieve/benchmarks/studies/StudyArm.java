package dev.logsieve.benchmarks.studies;

import dev.logsieve.compare.Arm;
import dev.logsieve.compare.ArmRun;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.output.write.Result;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** An arm that is a function from a fresh Spark session to rows. */
record StudyArm(
    String name,
    String description,
    Engine engine,
    OutputFormat format,
    Function<Engine, Dataset<Row>> rows)
    implements Arm {
  @Override
  public ArmRun run(org.apache.hadoop.fs.Path folder) throws IOException {
    Engine session = engine.session(Map.of());
    return ArmRun.of(session, folder, () -> new Result(rows.apply(session), format, List.of()));
  }
}
