package dev.logsieve.compare;

import dev.logsieve.compare.report.Advice;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.pipeline.metrics.MetricsListener;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultReader;
import dev.logsieve.pipeline.output.write.ResultWriter;
import dev.logsieve.pipeline.spark.PlanRecorder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * One run of an arm. Its rows and its plan are fetched only when asked for, outside the timing.
 *
 * @param scanWork what the scan did of the job's work
 * @param advice what the measurements suggest
 */
public record ArmRun(
    Measurements measurements,
    long rowCount,
    Supplier<Dataset<Row>> rows,
    Supplier<String> plan,
    Optional<String> scanWork,
    List<Advice> advice) {

  /** Times the making and writing of a result. */
  public static ArmRun of(Engine engine, Path folder, IOSupplier<Result> work) throws IOException {
    try (MetricsListener listener = MetricsListener.start(engine);
        PlanRecorder plans = PlanRecorder.start(engine.spark())) {
      Result result = work.get();
      long rows = ResultWriter.write(engine, result, folder).rows();
      Measurements measured = listener.read();
      return new ArmRun(
          measured,
          rows,
          () -> ResultReader.read(engine, result.layout(), folder),
          () -> plans.text(result.rows()),
          Optional.empty(),
          Advisor.advise(measured));
    }
  }
}
