package dev.logsieve.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.logsieve.benchmarks.bench.BareRead;
import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.pipeline.error.Words;
import dev.logsieve.run.TextTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import org.apache.commons.math3.stat.StatUtils;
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
          Words.label(job)
              + ", "
              + bench.size()
              + ", "
              + Words.count(runs, "round")
              + "\n"
              + TextTable.of(race(job)));
    }
    return 0;
  }

  private List<List<String>> race(Workload job) throws Exception {
    Map<String, List<Double>> times = new HashMap<>();
    Map<String, Long> sizes = new HashMap<>();
    List<Object> expected = null;
    List<String> order = new ArrayList<>(arms);
    for (int round = 0; round < runs; round++) {
      for (String arm : order) {
        Path output = bench.fresh("output");
        Path data = bench.data(job.data);
        times
            .computeIfAbsent(arm, name -> new ArrayList<>())
            .add(bench.seconds(command(job, arm, data, output), Map.of()));
        if (round == 0 && !arm.equals(READ)) {
          List<Object> digest = DuckDb.cells(job.digest(output));
          expected = expected == null ? digest : expected;
          DuckDb.checkEqual(arm, expected, digest);
          sizes.put(arm, FileUtils.sizeOfDirectory(output.toFile()));
        }
      }
      Collections.rotate(order, -1);
    }
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("arm", "median s", "each round", "over " + arms.get(0), "output"));
    double first = median(requireNonNull(times.get(arms.get(0))));
    for (String arm : arms) {
      List<Double> own = requireNonNull(times.get(arm));
      table.add(
          List.of(
              arm,
              Words.decimal(median(own), 1),
              own.stream().map(time -> Words.decimal(time, 1)).collect(joining(" ")),
              Words.decimal(median(own) / first, 2),
              Words.size(sizes.getOrDefault(arm, 0L))));
    }
    return table;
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

  private static double median(List<Double> times) {
    return StatUtils.percentile(times.stream().mapToDouble(Double::doubleValue).toArray(), 50);
  }
}
