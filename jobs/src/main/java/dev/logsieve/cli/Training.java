package dev.logsieve.cli;

import dev.logsieve.generate.Generate;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.run.JobKind;
import dev.logsieve.run.Pipeline;
import dev.logsieve.run.Request;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Runs each job once on tiny data, so that the launcher can archive the classes that they load. */
public final class Training {
  private Training() {}

  /** The one argument is an empty folder to work in. */
  public static void main(String[] arguments) throws IOException {
    Console console = new Console(System.out, System.err, null, 1);
    Cli.run(console, "schema", "--input", arguments[0]);
    Settings given =
        Commands.settings(null, List.of("demo.output=" + arguments[0], "overwrite=true"), Map.of());
    Settings settings = new Demo(given, console, "100k", "1").withQuery();
    Generate.run("crawl", settings, console.out());
    Settings parquet = settings.with(Map.of("aggregate.format", List.of("parquet")));
    Engine shared = Request.of(settings, List.of(JobKind.values())).startEngine();
    try (shared) {
      Pipeline.runAll(settings, console);
      for (JobKind kind : JobKind.values()) {
        Pipeline.run(parquet, List.of(kind), console);
      }
      for (String strategy : List.of("rdd", "dataset", "sql")) {
        Settings other =
            settings.with(
                Map.of("strategy", List.of(strategy), "aggregate.format", List.of("jsonl")));
        Pipeline.run(other, List.of(JobKind.INTERSECT), console);
        Pipeline.run(other, List.of(JobKind.AGGREGATE), console);
      }
    }
    System.exit(0);
  }
}
