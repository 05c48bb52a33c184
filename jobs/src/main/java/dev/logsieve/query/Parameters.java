package dev.logsieve.query;

import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.SparkSession;

/** The values that a query is given. They are bound, and never pasted into its text. */
record Parameters(Optional<LocalDate> date, Map<String, String> named) {
  private static final String DATE = "date";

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

  /** A plan has the values as literals, and one of them may be a salt or a key. */
  String censor(String plan) {
    String censored = plan;
    for (Map.Entry<String, String> parameter : named.entrySet()) {
      // A shorter one is no secret, and would be found where it is not meant.
      if (parameter.getValue().length() > 3) {
        censored = censored.replace(parameter.getValue(), ":" + parameter.getKey());
      }
    }
    return censored;
  }
}
