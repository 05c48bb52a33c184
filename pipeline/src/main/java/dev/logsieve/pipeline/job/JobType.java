package dev.logsieve.pipeline.job;

import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.scan.AutoSchema;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.schema.SchemaProposal;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;

/**
 * A job's command and settings. This is all that the rest of logsieve knows of a job until those
 * settings are read.
 *
 * @param name its command, and the start of its keys
 * @param hasStrategies false for a query, which is in whichever API its author chose
 * @param settings those that say what it does, wherever its result goes
 * @param shuffledClasses those that it shuffles, which Kryo writes more compactly when it knows
 *     them
 */
public record JobType(
    String name,
    String help,
    boolean hasStrategies,
    List<Setting<?>> settings,
    OutputSettings output,
    List<Class<?>> shuffledClasses,
    Factory factory) {
  /** Makes the jobs of one type. */
  public interface Factory {
    /** The settings have been checked. */
    Job create(String name, Settings settings);

    /**
     * Whether an incremental load stores each row's source, so that the rows of a file can be
     * replaced.
     */
    default boolean storesSource() {
      return false;
    }

    /**
     * The schema for {@code --schema auto}, given the proposal. {@code output} is empty under
     * compare.
     */
    default StructType chooseSchema(
        SchemaProposal proposal, Settings settings, Optional<Output> output) throws IOException {
      return new AutoSchema(settings.get(TypeSettings.FOLDER_COLUMNS)::hasIgnoringCase)
          .add(proposal.schema())
          .build();
    }
  }

  /** Stands between the first and the last day of a range. */
  public static final String RANGE = "..";

  /** The logical date of a run. */
  public static final Setting<Optional<LocalDate>> DATE =
      new SettingGroup()
          .optional("date", JobType::oneDay)
          .flag(
              "--date",
              "YYYY-MM-DD",
              "The value of ${date} in the settings. A job or run also takes FIRST..LAST.")
          .shapesResult(date -> date.map(LocalDate::toString).orElse(""));

  private static LocalDate oneDay(String text) {
    if (text.contains(RANGE)) {
      throw new IllegalArgumentException(
          "this command takes one day; only run and the jobs take a range");
    }
    return Values.date(text);
  }
}
