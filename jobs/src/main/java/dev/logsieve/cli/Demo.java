package dev.logsieve.cli;

import dev.logsieve.aggregate.AggregateJob;
import dev.logsieve.compare.Compare;
import dev.logsieve.generate.Generate;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.query.QueryJob;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Makes a crawl, runs three jobs on it in one pass, compares the strategies, and asks a query. */
final class Demo {
  static final SettingGroup GROUP = new SettingGroup();
  private static final Setting<String> OUTPUT =
      GROUP
          .one("demo.output", Function.identity())
          .byDefault("logsieve-demo")
          .flag("--output", "DIR", "Where to put it all. Default: logsieve-demo.")
          .leavesResultAlone();
  private static final String SCHEMA =
      "id STRING, url STRING, title STRING, fetched TIMESTAMP, status INT, length BIGINT,"
          + " language STRING, server STRUCT<address: STRING, millis: INT>, tags ARRAY<STRING>";

  private static final String QUERY =
      "SELECT url_host(url) AS host, count(*) AS pages, count_if(status >= 400) AS errors FROM logs"
          + " GROUP BY host ORDER BY errors DESC, host LIMIT 5";

  private final String folder;
  private final Settings settings;
  private final Console console;
  private final Abort abort;

  Demo(Settings given, Console console, Abort abort, String size, String rounds) {
    this.folder = "file:" + Paths.get(given.get(OUTPUT)).toAbsolutePath();
    this.console = console;
    this.abort = abort;
    Map<String, List<String>> values = new HashMap<>();
    BiConsumer<String, String> set = (key, value) -> values.put(key, List.of(value));
    set.accept("generate.output", folder + "/data");
    set.accept("generate.size", size);
    set.accept("input.path", folder + "/data/logs");
    set.accept("input.schema", SCHEMA);
    set.accept("ingest.output", folder + "/results/records");
    set.accept("ingest.partition-by", "day(fetched) AS dt");
    set.accept("intersect.output", folder + "/results/hits");
    set.accept("intersect.list.path", folder + "/data/list.tsv");
    set.accept("aggregate.output", folder + "/results/stats");
    set.accept("aggregate.group-by", "status");
    set.accept(
        "aggregate.metrics",
        "count(*) AS pages, sum(length) AS bytes, avg(server.millis) AS mean_ms");
    set.accept("aggregate.format", "csv");
    set.accept("query.sql", QUERY);
    set.accept("query.format", "csv");
    set.accept("compare.report", folder + "/report");
    set.accept("compare.runs", rounds);
    this.settings = given.with(values);
  }

  static void run(Settings settings, Console console, Abort abort) throws IOException {
    settings.check(GROUP.settings());
    new Demo(settings, console, abort, "512m", "4").run();
  }

  void run() throws IOException {
    PrintStream out = console.out();
    out.println("1. Making a crawl and a list of URLs\n");
    Generate.run("crawl", settings, out, abort);
    Engine shared = JobCommands.requestAll(settings).startEngine(abort);
    try (shared) {
      out.println("\n2. Running ingest, intersect and aggregate from one read\n");
      JobCommands.runAll(settings, console, abort);
      out.println("\n3. Comparing the strategies of aggregate with stock Spark\n");
      Compare.run(AggregateJob.TYPE, settings, console, abort);
      out.println("\n4. Running a query: " + QUERY + "\n");
      JobCommands.runOne(QueryJob.TYPE, withQuery(), console, abort);
    }
  }

  /** Until it has an output, run leaves the query out. */
  Settings withQuery() {
    return settings.with(Map.of("query.output", List.of(folder + "/results/top")));
  }
}
