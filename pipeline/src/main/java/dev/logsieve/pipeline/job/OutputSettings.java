package dev.logsieve.pipeline.job;

import dev.logsieve.pipeline.check.CheckSettings;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.YarnDriver;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.folder.FolderOutput;
import dev.logsieve.pipeline.output.print.PrintedOutput;
import dev.logsieve.pipeline.output.table.TableName;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.spark.SparkConf;

/**
 * Where one job publishes: a folder, or in its place a table. The two settings are outside the
 * job's group, because compare takes neither.
 *
 * @param canPrint whether the result is printed when neither is given
 */
public record OutputSettings(
    String job,
    boolean canPrint,
    Setting<String> folder,
    Setting<Optional<TableName>> table,
    CheckSettings checks) {
  public static OutputSettings of(String job, boolean canPrint) {
    SettingGroup own = new SettingGroup();
    Setting<String> folder =
        own.one(job + ".output", Function.identity())
            .check(
                (typed, others) -> {
                  if (others.get(InputSettings.INCREMENTAL)) {
                    throw new IllegalArgumentException(
                        "--incremental keeps its list of files in a table; give --table");
                  }
                  if (typed.equals(PrintedOutput.NAME) && !canPrint) {
                    throw new IllegalArgumentException(
                        "only query and aggregate print their result; name a folder");
                  }
                })
            .flag(
                "--output",
                "DIR",
                "The folder to publish, on HDFS or the local disk."
                    + (canPrint ? " Without it, or with -, the result is printed." : ""))
            .leavesResultAlone();
    return new OutputSettings(
        job,
        canPrint,
        folder,
        own.custom(
                job + ".table",
                (texts, others) ->
                    SettingGroup.single(texts).map(text -> TableName.parse(text, others.spark())))
            .check(
                (table, others) -> {
                  if (table.isPresent() && !others.texts(folder).isEmpty()) {
                    throw new IllegalArgumentException(
                        "takes the place of " + folder.key() + "; give only one of them");
                  }
                  if (table.isPresent()
                      && others.get(JobType.DATE).isEmpty()
                      && !others.get(InputSettings.INCREMENTAL)) {
                    throw new IllegalArgumentException(
                        "needs --date YYYY-MM-DD, which says whose rows a rerun replaces, or"
                            + " --incremental");
                  }
                  for (String key : List.of("spark.wap.id", "spark.wap.branch")) {
                    if (table.isPresent()
                        && (others.spark().containsKey(key) || new SparkConf().contains(key))) {
                      throw new IllegalArgumentException(
                          "a load always commits to main, so it cannot honour "
                              + key
                              + "; unset that, or load another table to audit");
                    }
                  }
                })
            .flag(
                "--table",
                "NAME",
                "The Iceberg table CATALOG.DATABASE.NAME, in place of --output. It needs --date or"
                    + " --incremental.")
            .leavesResultAlone(),
        CheckSettings.of(job));
  }

  public boolean isGiven(Settings settings) {
    return !settings.texts(chosen(settings)).isEmpty();
  }

  /** The table's setting if the user gave one, and otherwise the folder's. */
  public Setting<?> chosen(Settings settings) {
    return isTable(settings) ? table : folder;
  }

  public boolean isPrinted(Settings settings) {
    return settings.texts(folder).equals(List.of(PrintedOutput.NAME));
  }

  /** Whether the result is printed for a person, which shows only its first rows. */
  public boolean isShownAsTable(Settings settings) {
    return isPrinted(settings)
        && settings.texts(job + ".format").stream()
            .allMatch(text -> Values.choice(text, OutputFormat.class) == OutputFormat.TABLE);
  }

  public boolean isTable(Settings settings) {
    return !settings.texts(table).isEmpty();
  }

  /**
   * Declares the job's format. The parser is given the one that the user or a table chose, if any.
   */
  public Setting<OutputFormat> format(
      SettingGroup group, BiFunction<Optional<OutputFormat>, Settings, OutputFormat> parser) {
    return group
        .custom(
            job + ".format",
            (texts, others) -> {
              Optional<OutputFormat> chosen =
                  SettingGroup.single(texts).map(text -> Values.choice(text, OutputFormat.class));
              if (isTable(others) && chosen.orElse(OutputFormat.PARQUET) != OutputFormat.PARQUET) {
                throw new IllegalArgumentException(
                    "a table is always parquet; leave the format out, or write to a folder");
              }
              if (chosen.equals(
                  Optional.of(isPrinted(others) ? OutputFormat.PARQUET : OutputFormat.TABLE))) {
                throw new IllegalArgumentException(
                    isPrinted(others)
                        ? "parquet cannot be printed; give --output, or choose table, csv or jsonl"
                        : "table can only be printed; choose parquet, jsonl or csv");
              }
              if (isPrinted(others)) {
                return parser.apply(chosen.or(() -> Optional.of(OutputFormat.TABLE)), others);
              }
              return parser.apply(
                  isTable(others) ? Optional.of(OutputFormat.PARQUET) : chosen, others);
            })
        .flag(
            "--format",
            "NAME",
            "parquet, jsonl or csv. The default is parquet, text where intersect writes one column,"
                + " or table for a printed result.")
        .shapesResult(Messages::label);
  }

  /** Chooses the kind of output. The settings must have been checked. */
  public Output locate(Settings settings, Storage storage, Console console, LocalDate today)
      throws IOException {
    if (isPrinted(settings) && YarnDriver.isThisJvm()) {
      throw UserException.usage(
          "In cluster mode, a result cannot be printed.",
          "Give --output or --table, or submit in client mode.");
    }
    if (isPrinted(settings)) {
      return new PrintedOutput(console);
    }
    Optional<TableName> name = settings.get(table);
    return name.isPresent()
        ? name.get()
            .output(
                storage,
                settings.get(JobType.DATE).orElse(today),
                settings.get(InputSettings.INCREMENTAL))
        : FolderOutput.locate(storage, settings.get(folder));
  }
}
