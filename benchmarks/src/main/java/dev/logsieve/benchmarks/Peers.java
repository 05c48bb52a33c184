package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.BareRead;
import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times whole processes in interleaved rounds, and checks that they all wrote the same rows. */
@CommandLine.Command(
    name = "peers",
    description = "logsieve beside stock Spark, DuckDB and a bare read; run beside its jobs apart.")
final class Peers implements Callable<Integer> {
  private static final String READ = "read";
  private static final String RUN = "run";
  private static final String TABLE = "table";

  /** The part of the data on which each arm runs once more, to show what a further GiB costs. */
  private static final double SMALL = 0.1;

  @Mixin private Bench bench = new Bench();

  @Option(names = "--runs", description = "Rounds. Default: 3.")
  private int runs = 3;

  @Option(
      names = "--jobs",
      split = ",",
      description =
          "Of intersect, aggregate, ingest, nested-ingest, nested-aggregate, gzip, run and table."
              + " Default: all.")
  private List<String> jobs =
      Stream.concat(Stream.of(Workload.values()).map(Messages::label), Stream.of(RUN, TABLE))
          .toList();

  @Option(
      names = "--arms",
      split = ",",
      description =
          "Of the strategies, submit, spark-writer, stock, duckdb and read. Default: all.")
  private List<String> arms =
      List.of(
          "dataframe", "sql", "rdd", "dataset", "submit", "spark-writer", "stock", "duckdb", READ);

  /** One job's arms. */
  private interface Race {
    List<List<String>> processes(String arm, double part, Path output) throws IOException;

    /** Empty for an arm that does not write the whole result. */
    List<Object> digest(String arm, Path output) throws SQLException;
  }

  @Override
  public Integer call() throws Exception {
    for (String name : jobs) {
      if (name.equals(RUN)) {
        race(name, 1, Together.ARMS, together());
      } else if (name.equals(TABLE)) {
        race(name, 1, TableLoad.ARMS, table());
      } else {
        Workload job = Values.choice(name, Workload.class);
        race(name, job.share, arms, alone(job));
      }
    }
    return 0;
  }

  private void race(String name, double share, List<String> names, Race race) throws Exception {
    Timings timings = new Timings(names);
    Map<String, Double> cpu = new LinkedHashMap<>();
    List<Object> expected = List.of();
    for (int round = 0; round < runs; round++) {
      for (String arm : timings.order(round)) {
        Path output = bench.fresh("output");
        Cost cost = cost(race.processes(arm, 1, output));
        timings.add(arm, cost.seconds, output);
        cpu.merge(arm, cost.cpu / runs, Double::sum);
        List<Object> digest = round == 0 ? race.digest(arm, output) : List.of();
        expected = expected.isEmpty() ? digest : expected;
        DuckDb.checkEqual(arm, digest.isEmpty() ? digest : expected, digest);
      }
    }
    double further = Values.size(bench.size(share), 1, 1L << 50) * (1 - SMALL) / (1 << 30);
    List<String> costs = new ArrayList<>();
    for (Map.Entry<String, Double> arm : cpu.entrySet()) {
      double small = cost(race.processes(arm.getKey(), SMALL, bench.fresh("output"))).cpu;
      costs.add(arm.getKey() + " " + Messages.decimal((arm.getValue() - small) / further, 1));
    }
    System.out.println(
        name
            + ", "
            + bench.size(share)
            + ", "
            + Messages.count(runs, "round")
            + "\n"
            + timings.table()
            + "\n  CPU seconds for each further GiB: "
            + String.join(", ", costs));
  }

  private record Cost(double seconds, double cpu) {}

  private Cost cost(List<List<String>> processes) throws IOException {
    double before = Bench.childCpuSeconds();
    double seconds = 0;
    for (List<String> process : processes) {
      seconds += bench.seconds(process, Map.of());
    }
    return new Cost(seconds, Bench.childCpuSeconds() - before);
  }

  private Race together() {
    return new Race() {
      @Override
      public List<List<String>> processes(String arm, double part, Path output) throws IOException {
        return Together.command(bench, arm, part, output);
      }

      @Override
      public List<Object> digest(String arm, Path output) throws SQLException {
        return arm.equals("ingest") ? List.of() : Together.digest(output);
      }
    };
  }

  private Race table() {
    return new Race() {
      @Override
      public List<List<String>> processes(String arm, double part, Path output) throws IOException {
        return List.of(TableLoad.command(arm, Workload.INGEST.data(bench, part), output));
      }

      @Override
      public List<Object> digest(String arm, Path output) throws SQLException {
        return DuckDb.cells(Workload.INGEST.digest(TableLoad.files(arm, output)));
      }
    };
  }

  private Race alone(Workload job) {
    return new Race() {
      @Override
      public List<List<String>> processes(String arm, double part, Path output) throws IOException {
        return List.of(command(job, arm, job.data(bench, part), output));
      }

      @Override
      public List<Object> digest(String arm, Path output) throws SQLException {
        return arm.equals(READ) ? List.of() : DuckDb.cells(job.digest(output));
      }
    };
  }

  private static List<String> command(Workload job, String arm, Path data, Path output)
      throws IOException {
    List<String> arguments =
        ListUtils.union(
            job.logsieve(data), List.of("--input=" + data.resolve("logs"), "--output=" + output));
    return switch (arm) {
      case "stock" -> Bench.java(StockSpark.class, job, data, output);
      case "duckdb" -> Bench.java(DuckDb.class, job.duckDb(data, Files.createDirectories(output)));
      case READ -> Bench.java(BareRead.class, data.resolve("logs"));
      // Any Parquet option hands the files to Spark's writer. This one has its default value.
      case "spark-writer" ->
          Bench.logsieve(arguments, "--set=spark.hadoop.parquet.page.size=1048576");
      case "submit" ->
          Bench.submit(
              ListUtils.union(List.of(Bench.ROOT + "/jobs/target/logsieve.jar"), arguments));
      default -> Bench.logsieve(arguments, "--strategy=" + arm);
    };
  }
}
