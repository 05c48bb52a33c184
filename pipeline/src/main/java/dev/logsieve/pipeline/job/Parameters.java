package dev.logsieve.pipeline.job;

import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.spark.EventRedaction;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;

/**
 * The values that a job's SQL is given. They are bound, and never pasted into its text.
 *
 * <p>A named one may be a salt or a key, and Spark copies constants into column names, messages and
 * plans. So where there are any, none of those is shown as Spark wrote it. Names and messages come
 * from a second analysis with stand-in values, any other error is shown only by its kind, and plans
 * are cut down to their steps.
 */
public record Parameters(Optional<LocalDate> date, Map<String, String> named) {
  private static final String DATE = "date";

  /** The start of a plan's line, up to its operator's name. */
  private static final Pattern STEP =
      Pattern.compile("(?m)\\A\\w+|^[ :|]*[+:]- (?:\\*\\(\\d+\\) )?(?:== [\\w ]+ ==|[A-Z]\\w+)");

  /** Declares the keys below {@code key} as parameters. */
  public static Setting<Map<String, String>> declare(SettingGroup group, String key) {
    return group
        .family(key)
        .secret()
        .check((params, others) -> checkNames(params.keySet()))
        .shapesResult(params -> params.isEmpty() ? "" : Json.tree(params).toString());
  }

  private static void checkNames(Set<String> names) {
    for (String name : names) {
      if (name.equals(DATE) || !name.matches("[A-Za-z_]\\w*")) {
        throw new IllegalArgumentException(
            name
                + " cannot be a parameter's name; use letters, digits and _, and --date for :date");
      }
    }
  }

  /** Whether there is a value to keep secret. The date is not one. */
  public boolean hasSecrets() {
    return !named.isEmpty();
  }

  public Map<String, Object> values() {
    Map<String, Object> values = new TreeMap<>(named);
    date.ifPresent(day -> values.put(DATE, day));
    return values;
  }

  /** A copy in which one has another value. */
  public Parameters with(String name, String value) {
    Map<String, String> changed = new TreeMap<>(named);
    changed.put(name, value);
    return new Parameters(date, changed);
  }

  /** A copy in which the value of each is its own name, such as ":salt". */
  public Parameters withNamesAsValues() {
    Map<String, String> names = new TreeMap<>(named);
    names.replaceAll((name, value) -> ":" + name);
    return new Parameters(date, names);
  }

  /** Call this before Spark runs a query that has the values in its plan. */
  public void hideFromEvents(SparkSession spark) {
    if (hasSecrets()) {
      EventRedaction.install(spark.sparkContext());
    }
  }

  public String censor(String plan) {
    return hasSecrets()
        ? STEP.matcher(plan)
            .results()
            .map(MatchResult::group)
            .collect(
                joining("\n", "", "\n(The details are left out, as they may show a parameter.)"))
        : plan;
  }
}
