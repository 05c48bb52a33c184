package dev.logsieve.pipeline.scan;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.TaskPlanner;
import dev.logsieve.reader.records.RecordForm;
import dev.logsieve.reader.records.RecordFormat;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/**
 * The settings under {@code input} that every job shares: the files, and what is allowed in them.
 */
public record InputSettings(
    List<String> paths,
    RejectLimit rejectLimit,
    boolean keepRejectedText,
    boolean allowEmpty,
    RecordFormat records,
    Optional<Long> splitSize,
    boolean pushDown) {
  public static final SettingGroup GROUP = new SettingGroup();

  /** The result's identity has the paths as they are listed. */
  public static final Setting<List<String>> PATH =
      GROUP
          .paths("input.path")
          .repeatingFlag("--input", "PATH", "A file, folder or glob of JSON logs. Repeats.")
          .leavesResultAlone();

  /** The default is left out of the identity, as it is in the records of releases before 0.3.0. */
  public static final Setting<RecordForm> RECORDS =
      GROUP
          .one("input.records", RecordForm::parse)
          .byDefault("lines")
          .flag(
              "--records",
              "FORM",
              "Where the records are: lines (default), docker, cri, prefixed, or a path such as ."
                  + " or .[] or .Records[]")
          .shapesResult(form -> form == RecordForm.Named.LINES ? "" : form.toString());

  public static final Setting<Optional<String>> TEXT_FIELD =
      GROUP
          .optional("input.text-field", RecordFormat::checkTextField)
          .flag(
              "--text-field", "NAME", "Take a line of plain text as a record with this one field.")
          .shapesResult(name -> name.orElse(""));

  static final Setting<RejectLimit> MAX_REJECTED =
      GROUP
          .one("input.max-rejected", RejectLimit::parse)
          .byDefault("0")
          .flag(
              "--max-rejected",
              "N|N%",
              "How many bad lines to set aside before the run fails. Default: 0.")
          .leavesResultAlone();

  /** Without it, rejects keep their text unless a job drops a field. */
  public static final Setting<Optional<Boolean>> KEEP_REJECTED_TEXT =
      GROUP.optional("input.keep-rejected-text", Values::isOn).leavesResultAlone();

  public static final Setting<Boolean> ALLOW_EMPTY =
      GROUP.toggle("input.allow-empty").leavesResultAlone();
  static final Setting<LineLimit> MAX_LINE =
      GROUP
          .one("input.max-line", text -> LineLimit.parse(text, "input.max-line"))
          .byDefault(LineLimit.DEFAULT)
          .leavesResultAlone();
  private static final Setting<Optional<Long>> SPLIT_SIZE =
      GROUP.optional("input.split-size", TaskPlanner::splitSize).leavesResultAlone();

  private static final Setting<Boolean> PUSH_DOWN =
      GROUP.one("input.push-down", Values::isOn).byDefault("true").leavesResultAlone();

  /** This is outside the group, because compare does not take it. */
  public static final Setting<Boolean> INCREMENTAL =
      new SettingGroup()
          .toggle("input.incremental")
          .flag("--incremental", "", "Load only what the table does not have yet, and append it.")
          .leavesResultAlone();

  public static final Setting<List<String>> RELOAD =
      repair(
          "input.reload",
          "--reload",
          "With --incremental: replace the rows that came from these files. Repeats.");
  public static final Setting<List<String>> MARK_LOADED =
      repair(
          "input.mark-loaded",
          "--mark-loaded",
          "With --incremental: count these files as loaded, and change no row. Repeats.");

  private static Setting<List<String>> repair(String key, String flag, String help) {
    return new SettingGroup()
        .<List<String>>custom(key, (texts, others) -> texts)
        .check(
            (paths, others) -> {
              if (!paths.isEmpty() && !others.get(INCREMENTAL)) {
                throw new IllegalArgumentException(
                    "settles files of an incremental load; add --incremental");
              }
            })
        .repeatingFlag(flag, "PATH", help)
        .leavesResultAlone();
  }

  public static InputSettings of(Settings settings) {
    return of(settings, true);
  }

  public static InputSettings of(Settings settings, boolean keepsTextByDefault) {
    return new InputSettings(
        settings.get(PATH),
        settings.get(MAX_REJECTED),
        settings.get(KEEP_REJECTED_TEXT).orElse(keepsTextByDefault),
        settings.get(ALLOW_EMPTY) || settings.find(INCREMENTAL).orElse(false),
        records(settings),
        settings.get(SPLIT_SIZE),
        settings.get(PUSH_DOWN));
  }

  public static FileListing list(Storage storage, Settings settings) throws IOException {
    return FileListing.of(storage, settings.get(PATH), PATH.names());
  }

  static RecordFormat records(Settings settings) {
    return new RecordFormat(
        settings.get(RECORDS),
        settings.get(TEXT_FIELD).orElse(null),
        settings.get(MAX_LINE),
        settings.texts(TypeSettings.SCHEMA).stream()
            .anyMatch(text -> text.strip().equalsIgnoreCase(TypeSettings.AUTO)),
        "--records",
        "--text-field");
  }

  /** The tasks for some files. {@code largestTask} holds unless the user chose a size. */
  public List<ScanTask> plan(
      Engine engine, FileListing listing, IntPredicate splittable, long largestTask)
      throws IOException {
    return TaskPlanner.plan(
        engine.storage(),
        listing.files(),
        splittable,
        splitSize.orElse(largestTask),
        engine.cores());
  }
}
