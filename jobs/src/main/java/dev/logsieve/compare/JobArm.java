package dev.logsieve.compare;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.execution.Execution;
import dev.logsieve.pipeline.execution.Inputs;
import dev.logsieve.pipeline.execution.Outcome;
import dev.logsieve.pipeline.execution.Request;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.pipeline.metrics.MetricsListener;
import dev.logsieve.pipeline.output.write.ResultReader;
import dev.logsieve.pipeline.spark.PlanRecorder;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/**
 * One of logsieve's own arms: a job under some settings, in a fresh Spark session each time.
 *
 * @param spark the Spark settings in which it differs from the other arms
 */
public record JobArm(
    String name,
    String description,
    Engine engine,
    Request request,
    Inputs inputs,
    Map<String, String> spark)
    implements Arm {

  @Override
  public ArmRun run(Path folder) throws IOException {
    Engine session = engine.session(spark);
    try (MetricsListener listener = MetricsListener.start(session);
        PlanRecorder plans = PlanRecorder.start(session.spark());
        Execution execution =
            new Execution(session, request, inputs, job -> () -> folder, Console.SILENT)) {
      Outcome outcome = execution.run().get(0);
      Measurements measured = listener.read();
      return new ArmRun(
          measured,
          outcome.written().rows(),
          () -> ResultReader.read(engine, outcome.result(), outcome.written().folder()),
          () -> outcome.job().censor(plans.text(outcome.result().rows())),
          Advisor.advise(measured, outcome));
    }
  }
}
