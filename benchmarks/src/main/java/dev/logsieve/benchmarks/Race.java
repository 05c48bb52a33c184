package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * Some ways to do one job, which are timed as whole processes in interleaved rounds, and must write
 * the same rows.
 */
interface Race {
  /**
   * The part of the data on which each arm also runs in each round, to show what a further GiB
   * costs.
   */
  double SMALL = 0.25;

  /** Below this, the two runs differ by little more than noise. */
  double LEAST_FURTHER_GIB = 0.5;

  /** The commands of one arm, on this part of the data. */
  List<List<String>> processes(String arm, double part, Path output) throws IOException;

  /** Empty for an arm that does not write the whole result. */
  List<Object> digest(String arm, Path output) throws SQLException;

  /** In seconds. */
  record Cost(double seconds, double cpu) {}

  /** Prints the costs. {@code share} is that of --size which the job reads. */
  default void run(Bench bench, int runs, String name, double share, List<String> arms)
      throws IOException, SQLException {
    double further = Values.size(bench.size(share), 1, 1L << 50) * (1 - SMALL) / (1 << 30);
    Timings timings = new Timings(arms);
    List<Object> expected = List.of();
    for (int round = 0; round < runs; round++) {
      for (String arm : timings.order(round)) {
        Path output = bench.fresh("output");
        Cost cost = cost(bench, processes(arm, 1, output));
        timings.add(arm, cost.seconds, output);
        List<Object> digest = round == 0 ? digest(arm, output) : List.of();
        expected = expected.isEmpty() ? digest : expected;
        DuckDb.checkEqual(arm, digest.isEmpty() ? digest : expected, digest);
        if (further >= LEAST_FURTHER_GIB) {
          double small = cost(bench, processes(arm, SMALL, bench.fresh("output"))).cpu;
          timings.addFurtherGib(arm, (cost.cpu - small) / further);
        }
      }
    }
    System.out.println(
        name
            + ", "
            + bench.size(share)
            + ", "
            + Messages.count(runs, "round")
            + "\n"
            + timings.table());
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
