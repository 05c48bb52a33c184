package dev.logsieve.cli;

import dev.logsieve.aggregate.AggregateJob;
import dev.logsieve.generate.Generate;
import dev.logsieve.intersect.IntersectJob;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.settings.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;

/** Runs each job once on tiny data, so that the launcher can archive the classes that they load. */
public final class Training {
  private Training() {}

  /** The one argument is an empty folder to work in. */
  public static void main(String[] arguments) throws IOException {
    Console console = Console.of(System.out, System.err, null, 1);
    Abort abort = new Abort();
    Cli.run(console, abort, "schema", "--input", arguments[0]);
    Settings given =
        Commands.settings(null, List.of("demo.output=" + arguments[0], "overwrite=true"), Map.of());
    Settings settings = new Demo(given, console, abort, "100k", "1").withQuery();
    Generate.run("crawl", settings, console.out(), abort);
    Settings parquet =
        settings.with(
            Map.of(
                "aggregate.format",
                List.of("parquet"),
                "ingest.checks.any",
                List.of("count(url) >= 0.5 * count_if(status > 0)")));
    Engine shared = JobCommands.requestAll(settings).startEngine(abort);
    try (shared) {
      JobCommands.runAll(settings, console, abort);
      for (JobType type : JobCommands.TYPES) {
        JobCommands.runOne(type, parquet, console, abort);
      }
      loadATable(arguments[0], console, abort);
      for (String strategy : List.of("rdd", "dataset", "sql")) {
        Settings other =
            settings.with(
                Map.of("strategy", List.of(strategy), "aggregate.format", List.of("jsonl")));
        JobCommands.runOne(IntersectJob.TYPE, other, console, abort);
        JobCommands.runOne(AggregateJob.TYPE, other, console, abort);
      }
    }
    System.exit(0);
  }

  private static void loadATable(String folder, Console console, Abort abort) {
    String[] catalog = {
      "--set=spark.sql.catalog.lake.type=jdbc",
      "--set=spark.sql.catalog.lake.uri=jdbc:sqlite:" + folder + "/lake.db",
      "--set=spark.sql.catalog.lake.warehouse=" + folder + "/lake"
    };
    Cli.run(
        console,
        abort,
        ArrayUtils.insert(
            0,
            catalog,
            "ingest",
            "--input=" + folder + "/data/logs",
            "--schema=auto",
            "--require=known=status > 0",
            "--table=lake.web.pages",
            "--incremental"));
    Cli.run(console, abort, ArrayUtils.insert(0, catalog, "status", "lake.web.pages"));
    Cli.run(
        console,
        abort,
        ArrayUtils.insert(
            0,
            catalog,
            "sql",
            "--input=" + folder + "/data/logs",
            "--sql=SELECT url, avg(status) FROM logs WHERE status > 0 GROUP BY ALL ORDER BY 2;"
                + " SELECT status, count(*) FROM lake.web.pages GROUP BY ALL"));
  }
}
