package dev.logsieve.compare;

import dev.logsieve.compare.baseline.StockJobs;
import dev.logsieve.compare.baseline.StockJson;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.Inputs;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.pipeline.metrics.MetricsListener;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultReader;
import dev.logsieve.pipeline.output.write.ResultWriter;
import dev.logsieve.pipeline.spark.PlanRecorder;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A baseline: the job as people write it without logsieve, on Spark's own readers, writers and
 * defaults.
 */
record StockArm(String name, Engine engine, Job job, Inputs inputs, StockJson.Schema schema)
    implements Arm {
  @Override
  public String description() {
    return schema.description();
  }

  @Override
  public boolean isBaseline() {
    return true;
  }

  @Override
  public ArmRun run(Path folder) {
    return job.explaining(() -> measure(folder));
  }

  private ArmRun measure(Path folder) throws IOException {
    Engine session = engine.untunedSession();
    // Under ANSI rules one bad URL or cast would fail the whole baseline. A query chose its own
    // casts.
    session.spark().conf().set("spark.sql.ansi.enabled", !job.type().hasStrategies());
    Result result;
    Measurements measured;
    String plan;
    try (MetricsListener listener = MetricsListener.start(session);
        PlanRecorder plans = PlanRecorder.start(session.spark())) {
      result = StockJobs.result(new StockJson(session, inputs.json(), schema), job, inputs);
      ResultWriter.writePlainly(result, folder);
      measured = listener.read();
      plan = job.censor(plans.text(result.rows()));
    }
    Dataset<Row> stored = ResultReader.read(engine, result.layout(), folder);
    return new ArmRun(
        measured,
        stored.count(),
        () -> stored,
        () -> plan,
        Optional.empty(),
        Advisor.advise(measured));
  }
}
