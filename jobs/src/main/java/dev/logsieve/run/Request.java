package dev.logsieve.run;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.engine.SparkSettings;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;

/** The jobs of one run, with all that they share, as the settings ask for them. */
public record Request(
    Settings settings,
    InputSettings input,
    List<Job> jobs,
    Strategy strategy,
    Map<String, String> spark) {

  /** Mistakes are noted in {@code settings}, for the caller to check. */
  public static Request read(Settings settings, List<JobKind> kinds) {
    InputSettings input = InputSettings.read(settings);
    Optional<StructType> schema =
        kinds.stream().anyMatch(JobKind::needsSchema) ? schema(settings, input) : Optional.empty();
    return new Request(
        settings,
        input,
        kinds.stream().map(kind -> kind.read(settings, schema, input.times())).toList(),
        AbSchedule.strategy(settings),
        SparkSettings.read(settings));
  }

  private static Optional<StructType> schema(Settings settings, InputSettings input) {
    String ddl = settings.joined("input.schema");
    if (!ddl.isBlank()) {
      return settings.attempt("input.schema", () -> Schemas.parse(ddl));
    }
    String proposal;
    try {
      String proposed = input.proposeSchema(Storage.configured(settings.spark()));
      proposal =
          " A sample of the input suggests:\n    --schema '" + proposed.replace("'", "'\\''") + "'";
    } catch (IOException | UserException noSample) {
      proposal = " None can be proposed. " + noSample.getMessage();
    }
    settings.mistake(
        "input.schema", "is missing; give --schema." + (input.paths().isEmpty() ? "" : proposal));
    return Optional.empty();
  }

  public Engine startEngine() {
    return Engine.start(
        spark, jobs.stream().flatMap(job -> job.shuffledClasses().stream()).toList());
  }
}
