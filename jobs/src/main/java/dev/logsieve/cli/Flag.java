package dev.logsieve.cli;

import dev.logsieve.run.JobKind;
import java.util.List;
import java.util.Set;

/**
 * A command-line flag, and the key that it sets.
 *
 * @param label what its value is called; empty for a switch
 */
record Flag(String name, List<String> keys, String label, String help) {
  private static final Set<String> REPEATING = Set.of("--input", "--list", "--where");

  static final Flag INPUT =
      of("--input", "input.path", "PATH", "A file, folder or glob of JSON lines. Repeats.");
  static final Flag SCHEMA =
      of(
          "--schema",
          "input.schema",
          "DDL",
          "The fields' types, such as 'time TIMESTAMP, status INT'.");
  static final Flag DATE =
      of("--date", "date", "YYYY-MM-DD", "The value of ${date} in the settings.");
  static final Flag MAX_REJECTED =
      of(
          "--max-rejected",
          "input.max-rejected",
          "N|N%",
          "How many bad lines to set aside before the run fails. Default: 0.");
  static final Flag STRATEGY =
      of("--strategy", "strategy", "NAME", "rdd, dataframe (default), dataset or sql.");
  static final Flag OVERWRITE =
      of("--overwrite", "overwrite", "", "Replace the output of a different logsieve run.");
  static final Flag DRY_RUN =
      of("--dry-run", "dry-run", "", "Show the settings, files, splits and plan; write nothing.");
  static final Flag VERBOSE = of("--verbose", "verbose", "", "Show Spark's log, and stack traces.");

  static Flag of(String name, String key, String label, String help) {
    return new Flag(name, List.of(key), label, help);
  }

  static Flag output(String key) {
    return of("--output", key, "DIR", "The folder to publish, on HDFS or the local disk.");
  }

  static Flag report(String key) {
    return of("--report", key, "DIR", "The folder for compare.json and report.html.");
  }

  static Flag format(List<JobKind> kinds) {
    List<String> keys = kinds.stream().map(kind -> kind.key("format")).toList();
    return new Flag(
        "--format",
        keys,
        "NAME",
        "parquet, jsonl or csv. The default is parquet, or text where intersect writes one"
            + " column.");
  }

  /** The flags that say what a job does, wherever its result goes. */
  static List<Flag> of(JobKind kind) {
    return switch (kind) {
      case INTERSECT ->
          List.of(
              of(
                  "--list",
                  "intersect.list.path",
                  "PATH",
                  "A TSV, CSV or one-column list of URLs, a hosts file or an Adblock list."
                      + " Repeats."),
              of(
                  "--list-column",
                  "intersect.list.column",
                  "NAME|NUMBER",
                  "The list's URL column, if it is not evident."),
              of(
                  "--key",
                  "intersect.key",
                  "FIELD",
                  "The field to match, such as page.url, host+path or links[].url. Default: url."),
              of(
                  "--match",
                  "intersect.match",
                  "HOW",
                  "exact (default), loose, prefix, host or domain."),
              of(
                  "--emit",
                  "intersect.emit",
                  "WHAT",
                  "keys (default), records, entries, unmatched-records, unmatched-entries, matches"
                      + " or entry-counts."));
      case INGEST ->
          List.of(
              SCHEMA,
              of(
                  "--partition-by",
                  "ingest.partition-by",
                  "GROUPS",
                  "Hive-style folders, such as 'day(time) AS dt'."));
      case AGGREGATE ->
          List.of(
              SCHEMA,
              of(
                  "--group-by",
                  "aggregate.group-by",
                  "GROUPS",
                  "Such as 'hour(time) AS hour, host(url), status'."),
              of(
                  "--metrics",
                  "aggregate.metrics",
                  "METRICS",
                  "Such as 'count(*) AS n, sum(bytes) AS bytes'. Default: count(*)."),
              of(
                  "--where",
                  "aggregate.where",
                  "CONDITION",
                  "Such as 'status >= 500'. Repeats are ANDed."));
    };
  }

  boolean repeats() {
    return REPEATING.contains(name);
  }
}
