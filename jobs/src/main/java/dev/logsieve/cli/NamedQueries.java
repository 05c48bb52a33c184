package dev.logsieve.cli;

import dev.logsieve.pipeline.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;

/** The blocks {@code queries.NAME} of a run, each of which has the keys of {@code query}. */
final class NamedQueries {
  private static final String PREFIX = "queries.";

  private NamedQueries() {}

  /**
   * The settings of each, by its name with the prefix. Of the keys of {@code query}, it inherits
   * only the format, the parameters and the views.
   */
  static Map<String, Settings> of(Settings settings) {
    Map<String, Settings> queries = new TreeMap<>();
    for (String key : settings.below(PREFIX).keySet()) {
      queries.computeIfAbsent(
          PREFIX + StringUtils.substringBefore(key, "."),
          name -> {
            Map<String, List<String>> own = new HashMap<>();
            settings.below("query.").keySet().stream()
                .filter(
                    shared ->
                        !shared.equals("format")
                            && !StringUtils.startsWithAny(shared, "params.", "views."))
                .forEach(unshared -> own.put("query." + unshared, List.of()));
            settings.below(name + ".").forEach((rest, value) -> own.put("query." + rest, value));
            return settings.with(own);
          });
    }
    return queries;
  }
}
