package dev.logsieve.pipeline.job;

import dev.logsieve.pipeline.output.OutputFormat;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * All that the rest of logsieve needs to know of a job before it reads its settings.
 *
 * @param name its command, and the start of its keys
 * @param settings those that say what it does, wherever its result goes
 * @param reader makes the job from settings that have been checked
 */
public record JobType(
    String name,
    String help,
    List<Setting<?>> settings,
    Setting<String> output,
    Function<Settings, Job> reader) {
  /** The logical date of a run. */
  public static final Setting<Optional<LocalDate>> DATE =
      new SettingGroup()
          .optional("date", Values::date)
          .flag("--date", "YYYY-MM-DD", "The value of ${date} in the settings.")
          .shapesResult(date -> date.map(LocalDate::toString).orElse(""));

  /** Declares a job's output, which is in no group, since compare does without it. */
  public static Setting<String> output(String job) {
    return new SettingGroup()
        .one(job + ".output", Function.identity())
        .flag("--output", "DIR", "The folder to publish, on HDFS or the local disk.")
        .leavesResultAlone();
  }

  /** Declares a job's format. The parser is given the one that the user chose, if any. */
  public static Setting<OutputFormat> format(
      SettingGroup group,
      String job,
      BiFunction<Optional<OutputFormat>, Settings, OutputFormat> parser) {
    return group
        .custom(
            job + ".format",
            (texts, others) ->
                parser.apply(
                    SettingGroup.single(texts).map(text -> Values.choice(text, OutputFormat.class)),
                    others))
        .flag(
            "--format",
            "NAME",
            "parquet, jsonl or csv. The default is parquet, or text where intersect writes one"
                + " column.")
        .shapesResult(Messages::label);
  }
}
