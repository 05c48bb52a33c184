package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.Bench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Times {@code --match address} with a million ranges, beside {@code exact} with a million
 * addresses.
 */
@CommandLine.Command(
    name = "address",
    description = "The access log's clients against a million ranges of addresses.")
final class Ranges implements Callable<Integer>, Race {
  private static final int ENTRIES = 1_000_000;

  @Mixin private Bench bench = new Bench();

  @Option(names = "--runs", description = "Rounds. Default: 3.")
  private int runs = 3;

  @Override
  public Integer call() throws Exception {
    run(bench, runs, "address", 1, List.of("exact", "address"));
    return 0;
  }

  @Override
  public List<List<String>> processes(String arm, double part, Path output) throws IOException {
    Path logs = bench.data("access", bench.size(part)).resolve("logs");
    Path list = bench.kept("list-" + arm, folder -> writeList(folder, arm.equals("address")));
    return List.of(
        Bench.logsieve(
            List.of(
                "intersect",
                "--key=client",
                "--match=" + arm,
                "--list=" + list,
                "--input=" + logs,
                "--output=" + output)));
  }

  /**
   * Every thousandth entry is a client. The others match none, and as ranges they have every length
   * from 12 to 32.
   */
  private static void writeList(Path folder, boolean ranges) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    List<String> entries = new ArrayList<>();
    for (int entry = 0; entry < ENTRIES; entry++) {
      boolean isClient = entry % 1000 == 0;
      String network =
          isClient
              ? "10." + random.nextInt(4)
              : random.nextInt(11, 224) + "." + random.nextInt(256);
      int length = random.nextInt(12, 33);
      entries.add(
          network
              + "."
              + random.nextInt(256)
              + "."
              + random.nextInt(256)
              + (ranges && !isClient ? "/" + length : ""));
    }
    Files.write(Files.createDirectories(folder).resolve("list.txt"), entries);
    Files.createFile(folder.resolve("_SUCCESS"));
  }

  @Override
  public List<Object> digest(String arm, Path output) throws SQLException {
    return DuckDb.cells(Workload.INTERSECT.digest(output));
  }
}
