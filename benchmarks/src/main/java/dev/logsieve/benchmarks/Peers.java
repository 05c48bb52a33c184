package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.BareRead;
import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.reader.error.Messages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times whole processes in interleaved rounds, and checks that they all wrote the same rows. */
@CommandLine.Command(
    name = "peers",
    description = "logsieve beside stock Spark, DuckDB and a bare read.")
final class Peers implements Callable<Integer> {
  private static final String READ = "read";

  @Mixin private Bench bench = new Bench();

  @Option(names = "--runs", description = "Rounds. Default: 3.")
  private int runs = 3;

  @Option(
      names = "--jobs",
      split = ",",
      description = "Of intersect, aggregate and ingest. Default: all.")
  private List<Workload> jobs = List.of(Workload.values());

  @Option(
      names = "--arms",
      split = ",",
      description = "Of the strategies, stock, duckdb and read. Default: all.")
  private List<String> arms =
      List.of("dataframe", "sql", "rdd", "dataset", "stock", "duckdb", READ);

  @Override
  public Integer call() throws Exception {
    for (Workload job : jobs) {
      System.out.println(
          Messages.label(job)
              + ", "
              + bench.size()
              + ", "
              + Messages.count(runs, "round")
              + "\n"
              + race(job));
    }
    return 0;
  }

  private String race(Workload job) throws Exception {
    Timings timings = new Timings(arms);
    List<Object> expected = null;
    for (int round = 0; round < runs; round++) {
      for (String arm : timings.order(round)) {
        Path output = bench.fresh("output");
        timings.add(
            arm, bench.seconds(command(job, arm, bench.data(job.data), output), Map.of()), output);
        if (round == 0 && !arm.equals(READ)) {
          List<Object> digest = DuckDb.cells(job.digest(output));
          expected = expected == null ? digest : expected;
          DuckDb.checkEqual(arm, expected, digest);
        }
      }
    }
    return timings.table();
  }

  private static List<String> command(Workload job, String arm, Path data, Path output)
      throws IOException {
    return switch (arm) {
      case "stock" -> Bench.java(StockSpark.class, job, data, output);
      case "duckdb" -> Bench.java(DuckDb.class, job.duckDb(data, Files.createDirectories(output)));
      case READ -> Bench.java(BareRead.class, data.resolve("logs"));
      default ->
          Bench.logsieve(
              job.logsieve(data.resolve("list.tsv")),
              "--input=" + data.resolve("logs"),
              "--output=" + output,
              "--strategy=" + arm);
    };
  }
}
