package dev.logsieve.query;

import dev.logsieve.cli.Cli;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.reader.source.LogsieveExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/**
 * The differential test as a program for spark-submit, which the integration tests run on both
 * Spark lines.
 */
public final class PushdownProgram {
  private PushdownProgram() {}

  /** Takes an empty folder. It throws if any answer differs. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    String input =
        Files.writeString(folder.resolve("in"), PushdownCases.records(3)).toUri().toString();
    List<PushdownCases.Case> cases =
        PushdownCases.ALL.stream().filter(each -> !each.overflows()).toList();
    List<String> outputs = new ArrayList<>(List.of("aggregate"));
    List<String> run =
        new ArrayList<>(
            List.of(
                "run",
                "--input=" + input,
                "--schema=" + PushdownCases.SCHEMA,
                "--set=query.format=parquet",
                "--set=aggregate.group-by=hour(t), b",
                "--set=aggregate.metrics=count(*), avg(k), count_distinct(s), percentile(k, 0.25),"
                    + " max(s)"));
    for (int index = 0; index < cases.size(); index++) {
      outputs.add("queries.q" + index);
      run.add("--set=queries.q" + index + ".sql=" + cases.get(index).sql());
    }
    for (String isOn : List.of("true", "false")) {
      Stream<String> own =
          Stream.concat(
              Stream.of("--set=input.push-down=" + isOn),
              outputs.stream()
                  .map(job -> "--set=" + job + ".output=" + folder.resolve(isOn + job).toUri()));
      Cli.run(Console.SILENT, new Abort(), Stream.concat(run.stream(), own).toArray(String[]::new))
          .ifPresent(
              failure -> {
                throw new AssertionError(failure.message());
              });
    }

    try (SparkSession spark =
        SparkSession.builder()
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.extensions", LogsieveExtension.class.getName())
            .getOrCreate()) {
      for (String job : outputs) {
        List<List<String>> answers =
            Stream.of("true", "false")
                .map(
                    isOn ->
                        PushdownCases.sorted(
                            spark.read().parquet(folder.resolve(isOn + job).toUri().toString())))
                .toList();
        if (!answers.get(0).equals(answers.get(1))) {
          throw new AssertionError(job + " gives " + answers);
        }
      }
      spark.conf().set("spark.sql.ansi.enabled", true);
      spark.conf().set("spark.sql.session.timeZone", "Europe/Berlin");
      PushdownCases.ALL.forEach(query -> PushdownCases.checkSource(spark, input, query));
      for (long seed = 100; seed < 100 + Long.getLong("logsieve.seeds", 1); seed++) {
        new PushdownComparison(spark, Files.createDirectory(folder.resolve("seed" + seed)), seed)
            .run();
      }
    }
    System.out.println("all answers agree");
  }
}
