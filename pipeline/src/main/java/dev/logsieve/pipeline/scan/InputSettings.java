package dev.logsieve.pipeline.scan;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.files.TaskPlanner;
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
    LineLimit maxLine,
    Optional<Long> splitSize) {
  public static final SettingGroup GROUP = new SettingGroup();

  /** The result's identity has the paths as they are listed. */
  public static final Setting<List<String>> PATH =
      GROUP
          .paths("input.path")
          .repeatingFlag("--input", "PATH", "A file, folder or glob of JSON lines. Repeats.")
          .leavesResultAlone();

  private static final Setting<RejectLimit> MAX_REJECTED =
      GROUP
          .one("input.max-rejected", RejectLimit::parse)
          .byDefault("0")
          .flag(
              "--max-rejected",
              "N|N%",
              "How many bad lines to set aside before the run fails. Default: 0.")
          .leavesResultAlone();
  private static final Setting<Boolean> KEEP_REJECTED_TEXT =
      GROUP.one("input.keep-rejected-text", Values::isOn).byDefault("true").leavesResultAlone();

  private static final Setting<Boolean> ALLOW_EMPTY =
      GROUP.toggle("input.allow-empty").leavesResultAlone();
  static final Setting<LineLimit> MAX_LINE =
      GROUP
          .one("input.max-line", text -> LineLimit.parse(text, "input.max-line"))
          .byDefault(LineLimit.DEFAULT)
          .leavesResultAlone();
  private static final Setting<Optional<Long>> SPLIT_SIZE =
      GROUP.optional("input.split-size", TaskPlanner::splitSize).leavesResultAlone();

  public static InputSettings of(Settings settings) {
    return new InputSettings(
        settings.get(PATH),
        settings.get(MAX_REJECTED),
        settings.get(KEEP_REJECTED_TEXT),
        settings.get(ALLOW_EMPTY),
        settings.get(MAX_LINE),
        settings.get(SPLIT_SIZE));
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
