package dev.logsieve.compare;

import dev.logsieve.compare.baseline.StockJobs;
import dev.logsieve.compare.baseline.StockJson;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.run.Inputs;
import dev.logsieve.run.RequestedJob;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/** A baseline: the job as people write it without logsieve, on Spark's own readers. */
record StockArm(
    String name, Engine engine, RequestedJob job, Inputs inputs, StockJson.Schema schema)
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
  public ArmRun run(Path folder) throws IOException {
    Engine session = engine.session(Map.of());
    // Under ANSI rules one bad URL or cast would fail the whole baseline.
    session.spark().conf().set("spark.sql.ansi.enabled", false);
    StockJson json = new StockJson(session, inputs.json(), schema);
    return ArmRun.of(session, folder, () -> StockJobs.result(json, job, inputs));
  }
}
