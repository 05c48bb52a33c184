package dev.logsieve.query;

import static java.util.stream.Collectors.joining;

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
 * The values that a query is given. They are bound, and never pasted into its text.
 *
 * <p>A named one may be a salt or a key, and Spark copies constants into column names, messages and
 * plans. So where there are any, none of those is shown as Spark wrote it. {@link UserSql} gets
 * names and messages from a second analysis with stand-in values, {@link QueryErrors} gives only
 * the kind of any other error, and plans are cut down to their steps.
 */
record Parameters(Optional<LocalDate> date, Map<String, String> named) {
  private static final String DATE = "date";

  /** The start of a plan's line, up to its operator's name. */
  private static final Pattern STEP =
      Pattern.compile("(?m)\\A\\w+|^[ :|]*[+:]- (?:\\*\\(\\d+\\) )?(?:== [\\w ]+ ==|[A-Z]\\w+)");

  static void checkNames(Set<String> names) {
    for (String name : names) {
      if (name.equals(DATE) || !name.matches("[A-Za-z_]\\w*")) {
        throw new IllegalArgumentException(
            name
                + " cannot be a parameter's name; use letters, digits and _, and --date for :date");
      }
    }
  }

  /** Whether there is a value to keep secret. The date is not one. */
  boolean hasSecrets() {
    return !named.isEmpty();
  }

  Map<String, Object> values() {
    Map<String, Object> values = new TreeMap<>(named);
    date.ifPresent(day -> values.put(DATE, day));
    return values;
  }

  /** A copy in which one has another value. */
  Parameters with(String name, String value) {
    Map<String, String> changed = new TreeMap<>(named);
    changed.put(name, value);
    return new Parameters(date, changed);
  }

  /** A copy in which the value of each is its own name, such as ":salt". */
  Parameters withNamesAsValues() {
    Map<String, String> names = new TreeMap<>(named);
    names.replaceAll((name, value) -> ":" + name);
    return new Parameters(date, names);
  }

  /** For a class, each is there by its name and by its key. */
  void putIn(SparkSession spark) {
    if (hasSecrets()) {
      EventRedaction.install(spark.sparkContext());
    }
    values().forEach((name, value) -> spark.conf().set("logsieve." + name, value.toString()));
    named.forEach((name, value) -> spark.conf().set("logsieve.query.params." + name, value));
  }

  String censor(String plan) {
    return hasSecrets()
        ? STEP.matcher(plan)
            .results()
            .map(MatchResult::group)
            .collect(
                joining("\n", "", "\n(The details are left out, as they may show a parameter.)"))
        : plan;
  }
}
