package dev.logsieve.run;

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
   * Each one's settings, by its name with the prefix. It shares only the format and the parameters.
   */
  static Map<String, Settings> of(Settings settings) {
    Map<String, Settings> queries = new TreeMap<>();
    for (String key : settings.below(PREFIX).keySet()) {
      queries.computeIfAbsent(
          PREFIX + StringUtils.substringBefore(key, "."),
          name -> {
            Map<String, List<String>> own = new HashMap<>();
            settings.below("query.").keySet().stream()
                .filter(shared -> !shared.equals("format") && !shared.startsWith("params."))
                .forEach(unshared -> own.put("query." + unshared, List.of()));
            settings.below(name + ".").forEach((rest, value) -> own.put("query." + rest, value));
            return settings.with(own);
          });
    }
    return queries;
  }

  /** What is wrong with them, under their own keys. */
  static List<String> mistakes(Map<String, Settings> queries) {

    return queries.entrySet().stream()
        .flatMap(
            query ->
                query
                    .getValue()
                    .mistakes(Request.withOutputs(query.getValue(), List.of(JobKind.QUERY)))
                    .stream()
                    .map(
                        mistake ->
                            mistake.startsWith("query.")
                                ? query.getKey() + mistake.substring("query".length())
                                : mistake))
        .toList();
  }
}
