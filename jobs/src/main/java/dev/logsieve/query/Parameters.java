package dev.logsieve.query;

import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.SparkSession;

/** The values that a query is given. They are bound, and never pasted into its text. */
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

  Map<String, Object> values() {
    Map<String, Object> values = new TreeMap<>(named);
    date.ifPresent(day -> values.put(DATE, day));
    return values;
  }

  /** For a class, each is there by its name and by its key. */
  void putIn(SparkSession spark) {
    values().forEach((name, value) -> spark.conf().set("logsieve." + name, value.toString()));
    named.forEach((name, value) -> spark.conf().set("logsieve.query.params." + name, value));
  }

  /** The named ones that may be a salt or a key. A number, a date or three characters is none. */
  private Map<String, String> secrets() {
    Map<String, String> secrets = new TreeMap<>(named);
    secrets
        .values()
        .removeIf(
            value ->
                value.matches(
                    "(?s).{0,3}|-?\\d{1,6}(\\.\\d{1,6})?|\\d{4}-\\d\\d-\\d\\d|true|false"));
    return secrets;
  }

  /** Text with each secret's name in place of its value. */
  String hide(String text) {
    Map<String, String> secrets = secrets();
    return StringUtils.replaceEach(
        text,
        secrets.values().toArray(String[]::new),
        secrets.keySet().stream().map(name -> ":" + name).toArray(String[]::new));
  }

  /**
   * The optimizer works a value into constants of any form, so with a secret only the steps are
   * left.
   */
  String censor(String plan) {
    return secrets().isEmpty()
        ? plan
        : STEP.matcher(hide(plan))
            .results()
            .map(MatchResult::group)
            .collect(
                joining("\n", "", "\n(The details are left out, as they may show a parameter.)"));
  }
}
