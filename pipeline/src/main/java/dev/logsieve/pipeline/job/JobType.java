package dev.logsieve.pipeline.job;

import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.record.InputSchema;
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
import java.util.function.Supplier;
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
     * Whether the job stores some field nowhere, so that the text of a reject could give it away.
     */
    default boolean dropsFields(Settings settings) {
      return false;
    }

    /**
     * Whether a note on the sample names nothing inside a dropped field, where keys may be secrets.
     */
    default boolean mayShow(String note, Settings settings) {
      return true;
    }

    /**
     * Returns the settings with the schema for {@code --schema auto}. A type comes from the hints,
     * else from what the output remembers, else from the sample. {@code output} is empty under
     * compare.
     */
    default Settings withAutoSchema(
        SchemaProposal sample, Settings settings, Optional<Output> output) throws IOException {
      InputSchema earlier = output.map(Output::inputSchema).orElse(InputSchema.NONE);
      Supplier<AutoSchema> known =
          () ->
              new AutoSchema(settings.get(TypeSettings.FOLDER_COLUMNS)::hasIgnoringCase)
                  .keep(earlier.typed(), settings.get(TypeSettings.HINTS));
      StructType typed = known.get().add(sample.withoutNulls()).build();
      StructType all =
          earlier.equals(InputSchema.NONE)
              ? known.get().add(sample.schema()).build()
              : known.get().add(typed).addNulls(sample.schema(), earlier.withNulls()).build();
      return settings
          .with(TypeSettings.COLUMNS, all)
          .with(TypeSettings.FOUND, Optional.of(new InputSchema(typed, all)));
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
