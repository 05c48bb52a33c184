package dev.logsieve.benchmarks.studies;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.compare.Arm;
import dev.logsieve.compare.ArmRun;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.Paths;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * An arm that runs in a new JVM, under a serializer of its own. It runs its work twice there and
 * reports the second time, so that starting and compiling are left out as they are for other arms.
 *
 * @param main a class whose main method calls {@link #serve}
 */
record OwnApplication(String name, Class<?> serializer, Class<?> main, String input, Lab lab)
    implements Arm {
  private static final ObjectMapper JSON =
      new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
  private static final String ROWS = "rows";
  private static final String REPORT = "report.json";

  /** What the application tells the study. */
  record Outcome(Measurements measurements, long rows, String plan) {}

  @Override
  public String description() {
    return "spark.serializer = " + serializer.getName();
  }

  @Override
  public ArmRun run(Path folder) throws IOException {
    lab.bench()
        .seconds(Bench.java(main, serializer.getName(), input, Storage.local(folder)), Map.of());
    Outcome outcome =
        JSON.readValue(lab.engine().storage().read(Storage.child(folder, REPORT)), Outcome.class);
    return new ArmRun(
        outcome.measurements,
        outcome.rows,
        () -> lab.engine().reader().parquet(Storage.child(folder, ROWS).toString()),
        outcome::plan,
        Optional.empty(),
        List.of());
  }

  static void serve(
      String[] arguments, List<Class<?>> shuffled, BiFunction<Engine, String, Dataset<Row>> work)
      throws IOException {
    Path folder = Storage.of(Paths.get(arguments[2]));
    try (Engine engine =
        Engine.start(Map.of("spark.serializer", arguments[0]), shuffled, new Abort())) {
      Arm arm =
          new StudyArm(
              "", "", engine, OutputFormat.PARQUET, session -> work.apply(session, arguments[1]));
      arm.run(Storage.child(folder, "warm-up"));
      ArmRun run = arm.run(Storage.child(folder, ROWS));
      Outcome outcome = new Outcome(run.measurements(), run.rowCount(), run.plan().get());
      engine.storage().write(Storage.child(folder, REPORT), JSON.writeValueAsBytes(outcome));
    }
  }
}
