package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Some ways to do one job, which are timed as whole processes in interleaved rounds, and must write
 * the same rows.
 */
interface Race {
  /** The part of the data on which each arm runs once more, to show what a further GiB costs. */
  double SMALL = 0.1;

  /** Below this, the two runs differ by little more than noise. */
  double LEAST_FURTHER_GIB = 0.5;

  /** The commands of one arm, on this part of the data. */
  List<List<String>> processes(String arm, double part, Path output) throws IOException;

  /** Empty for an arm that does not write the whole result. */
  List<Object> digest(String arm, Path output) throws SQLException;

  /** In seconds. */
  record Cost(double seconds, double cpu) {}

  /** Prints the times. {@code share} is that of --size which the job reads. */
  default void run(Bench bench, int runs, String name, double share, List<String> arms)
      throws IOException, SQLException {
    Timings timings = new Timings(arms);
    Map<String, Double> cpu = new LinkedHashMap<>();
    List<Object> expected = List.of();
    for (int round = 0; round < runs; round++) {
      for (String arm : timings.order(round)) {
        Path output = bench.fresh("output");
        Cost cost = cost(bench, processes(arm, 1, output));
        timings.add(arm, cost.seconds, output);
        cpu.merge(arm, cost.cpu / runs, Double::sum);
        List<Object> digest = round == 0 ? digest(arm, output) : List.of();
        expected = expected.isEmpty() ? digest : expected;
        DuckDb.checkEqual(arm, digest.isEmpty() ? digest : expected, digest);
      }
    }
    double further = Values.size(bench.size(share), 1, 1L << 50) * (1 - SMALL) / (1 << 30);
    System.out.println(
        name
            + ", "
            + bench.size(share)
            + ", "
            + Messages.count(runs, "round")
            + "\n"
            + timings.table());
    if (further >= LEAST_FURTHER_GIB) {
      List<String> costs = new ArrayList<>();
      for (Map.Entry<String, Double> arm : cpu.entrySet()) {
        double small = cost(bench, processes(arm.getKey(), SMALL, bench.fresh("output"))).cpu;
        costs.add(arm.getKey() + " " + Messages.decimal((arm.getValue() - small) / further, 1));
      }
      System.out.println("  CPU seconds for each further GiB: " + String.join(", ", costs));
    }
  }

  private static Cost cost(Bench bench, List<List<String>> processes) throws IOException {
    double before = Bench.childCpuSeconds();
    double seconds = 0;
    for (List<String> process : processes) {
      seconds += bench.seconds(process, Map.of());
    }
    return new Cost(seconds, Bench.childCpuSeconds() - before);
  }
}
