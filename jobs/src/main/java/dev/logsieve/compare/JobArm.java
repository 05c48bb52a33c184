package dev.logsieve.compare;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.execution.Execution;
import dev.logsieve.pipeline.execution.report.Outcome;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.pipeline.metrics.MetricsListener;
import dev.logsieve.pipeline.output.folder.FolderOutput;
import dev.logsieve.pipeline.output.folder.FolderStaging;
import dev.logsieve.pipeline.output.write.ResultReader;
import dev.logsieve.pipeline.plan.ListedRequest;
import dev.logsieve.pipeline.plan.Planner;
import dev.logsieve.pipeline.plan.RunPlan;
import dev.logsieve.pipeline.spark.PlanRecorder;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/**
 * One of logsieve's own arms: a job under some settings, in a fresh Spark session each time.
 *
 * @param variant the settings in which it differs from the other arms, but for its strategy
 * @param spark the Spark settings in which it differs from the other arms
 */
public record JobArm(
    String name,
    String description,
    Engine engine,
    ListedRequest listed,
    Object variant,
    Map<String, String> spark)
    implements Arm {

  @Override
  public ArmRun run(Path folder) throws IOException {
    Engine session = engine.session(spark);
    try (MetricsListener listener = MetricsListener.start(session);
        PlanRecorder plans = PlanRecorder.start(session.spark())) {
      // The output is never opened or committed. Its files stay in its work folder, below this
      // arm's own.
      RunPlan plan =
          Planner.plan(
              session,
              listed,
              Map.of(
                  listed.jobs().get(0).name(),
                  new FolderOutput(engine.storage(), Storage.child(folder, "result"))),
              Console.SILENT);
      Outcome outcome = Execution.run(plan, (job, scan) -> {}).get(0);
      Measurements measured = listener.read();
      Path written = ((FolderStaging) outcome.staging()).written();
      return new ArmRun(
          measured,
          outcome.written().rows(),
          () -> ResultReader.read(engine, outcome.layout(), written),
          () -> outcome.job().job().censor(plans.text(outcome.result().orElseThrow().rows())),
          outcome.job().scanWork(),
          Advisor.advise(measured, outcome));
    }
  }
}
