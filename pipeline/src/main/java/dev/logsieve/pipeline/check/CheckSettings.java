package dev.logsieve.pipeline.check;

import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** A job's checks and warnings. They are outside the job's group, because compare takes neither. */
public record CheckSettings(
    Setting<Map<String, String>> checks, Setting<Map<String, String>> warnings) {
  public static CheckSettings of(String job) {
    return new CheckSettings(
        declare(
            job + ".checks",
            "--check",
            "A condition that the result must meet, or it is not published. Repeats."),
        declare(
            job + ".warnings",
            "--warn",
            "A condition that gives a warning if the result does not meet it. Repeats."));
  }

  private static Setting<Map<String, String>> declare(String key, String flag, String help) {
    return new SettingGroup()
        .family(key)
        .verbatim()
        .check((conditions, others) -> conditions.keySet().forEach(CheckSettings::checkName))
        .repeatingFlag(flag, "NAME=SQL", help)
        .leavesResultAlone();
  }

  /** A flag with no name would otherwise be cut at the = of its condition. */
  private static void checkName(String name) {
    if (name.isBlank() || StringUtils.containsAny(name, "(<>!")) {
      throw new IllegalArgumentException(
          "'"
              + Messages.printable(name)
              + "' is not a name; write NAME=SQL, as in 'rows=count(*) > 0'");
    }
  }

  public List<Setting<?>> all() {
    return List.of(checks, warnings);
  }

  /**
   * The checks and then the warnings, each in the order of their names. {@code job} is the job's
   * name.
   */
  public List<Check> read(String job, Settings settings) {
    List<Check> all = new ArrayList<>();
    settings
        .get(checks)
        .forEach((name, sql) -> all.add(new Check(job + ".checks." + name, name, sql, false)));
    settings
        .get(warnings)
        .forEach((name, sql) -> all.add(new Check(job + ".warnings." + name, name, sql, true)));
    return all;
  }
}
