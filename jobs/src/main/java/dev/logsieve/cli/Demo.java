package dev.logsieve.cli;

import dev.logsieve.compare.Compare;
import dev.logsieve.generate.Generate;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.run.Console;
import dev.logsieve.run.JobKind;
import dev.logsieve.run.Pipeline;
import dev.logsieve.run.Request;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Makes a small crawl, runs all three jobs on it in one pass, and compares the strategies. */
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

  private final String folder;
  private final Settings settings;
  private final Console console;

  Demo(Settings given, Console console, String size, String rounds) {
    this.folder = "file:" + Paths.get(given.get(OUTPUT)).toAbsolutePath();
    this.console = console;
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
    set.accept("compare.report", folder + "/report");
    set.accept("compare.runs", rounds);
    this.settings = given.with(values);
  }

  static ExitStatus run(Settings settings, Console console) throws IOException {
    settings.check(GROUP.settings());
    return new Demo(settings, console, "64m", "3").run();
  }

  ExitStatus run() throws IOException {
    PrintStream out = console.out();
    out.println("1. Making a small crawl and a list of URLs\n");
    Generate.run("crawl", settings, out);
    Engine shared = Request.of(settings, List.of(JobKind.values())).startEngine();
    try (shared) {
      out.println("\n2. Running ingest, intersect and aggregate from one read\n");
      Pipeline.runAll(settings, console);
      out.println("\n3. Comparing the strategies of intersect with stock Spark\n");
      return Compare.run(JobKind.INTERSECT, settings, console);
    }
  }

  Settings settings() {
    return settings;
  }
}
