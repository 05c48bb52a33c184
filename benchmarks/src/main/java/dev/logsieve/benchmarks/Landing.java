package dev.logsieve.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.generate.Generate;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.reader.error.Messages;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Times incremental loads, with a heap of 2 GiB: the first beside a load by date, one among many
 * loaded files, and a long series.
 */
@CommandLine.Command(
    name = "incremental",
    description = "A first incremental load, one among 200,000 loaded files, and 500 in a row.")
final class Landing implements Callable<Integer> {
  private static final List<String> ARMS = List.of("by-date", "incremental");

  @Mixin private Bench bench = new Bench();

  @Option(names = "--runs", description = "Rounds. Default: 3.")
  private int runs = 3;

  @Override
  public Integer call() throws IOException {
    Path large = bench.data("access").resolve("logs");
    List<String> lines;
    try (Stream<Path> files = Files.list(large);
        Stream<String> all =
            Files.lines(
                files
                    .filter(file -> file.toString().endsWith(".jsonl"))
                    .sorted()
                    .findFirst()
                    .orElseThrow())) {
      lines = all.limit(100).toList();
    }
    firstLoad("large files, " + bench.size(), large);
    int small = bench.count(10_000);
    firstLoad(Messages.count(small, "gzip file"), land(bench.fresh("landing"), 0, small, lines));
    amongMany(bench.count(200_000), lines.subList(0, 2));
    inARow(Math.max(10, bench.count(500)), lines);
    return 0;
  }

  /**
   * Writes gzip files with these lines, in folders of a thousand. Each file has requests of its
   * own.
   */
  private static Path land(Path landing, int first, int count, List<String> lines)
      throws IOException {
    for (int file = first; file < first + count; file++) {
      Path folder = Files.createDirectories(landing.resolve("part-" + file / 1000));
      try (OutputStream packed =
          new GZIPOutputStream(Files.newOutputStream(folder.resolve(file + ".jsonl.gz")))) {
        packed.write(
            (String.join("\n", lines) + "\n")
                .replace("\"request\":\"", "\"request\":\"" + file + "-")
                .getBytes(UTF_8));
      }
    }
    return landing;
  }

  private static List<String> arguments(String arm, Path input, Path lake) throws IOException {
    return ListUtils.union(
        List.of(
            "ingest",
            "--schema=" + Generate.ACCESS_SCHEMA,
            "--input=" + input,
            arm.equals("incremental") ? "--incremental" : "--date=2026-12-30"),
        TableLoad.table(Files.createDirectories(lake)));
  }

  private double seconds(String arm, Path input, Path lake) throws IOException {
    return bench.seconds(
        Bench.logsieve(arguments(arm, input, lake)), Map.of("LOGSIEVE_HEAP", "2g"));
  }

  private void firstLoad(String name, Path input) throws IOException {
    Timings timings = new Timings(ARMS);
    for (int round = 0; round < runs; round++) {
      for (String arm : timings.order(round)) {
        Path lake = bench.fresh("lake");
        timings.add(arm, seconds(arm, input, lake), lake);
      }
    }
    System.out.println("A first load of " + name + "\n" + timings.table());
  }

  private void amongMany(int loaded, List<String> lines) throws IOException {
    Path landing = land(bench.fresh("landing"), 0, loaded, lines);
    Path lake = bench.fresh("lake");
    double first = seconds("incremental", landing, lake);
    List<String> later = new ArrayList<>();
    for (int round = 0; round < runs; round++) {
      later.add(
          Messages.decimal(
              seconds("incremental", land(landing, loaded + 100 * round, 100, lines), lake), 1));
    }
    System.out.println(
        Messages.count(loaded, "file")
            + " took "
            + Messages.decimal(first, 1)
            + " s, and each further 100 took "
            + String.join(", ", later)
            + " s");
  }

  /** Only the loads that are reported are processes of their own. */
  private void inARow(int loads, List<String> lines) throws IOException {
    Path landing = bench.fresh("landing");
    Path lake = bench.fresh("lake");
    Engine shared = Engine.start(Map.of(), List.of(), new Abort());
    try (shared) {
      for (int load = 1; load <= loads; load++) {
        land(landing, load * 10, 10, lines);
        if (load == 5 || load == loads / 2 || load == loads) {
          double seconds = seconds("incremental", landing, lake);
          System.out.println(
              "Load "
                  + load
                  + " took "
                  + Messages.decimal(seconds, 1)
                  + " s. The list has "
                  + size(lake, "_logsieve/loaded")
                  + ", all records "
                  + size(lake, "_logsieve")
                  + ", and Iceberg's metadata "
                  + size(lake, "metadata"));
        } else {
          Bench.inThisJvm(arguments("incremental", landing, lake).toArray(String[]::new));
        }
      }
    }
  }

  private static String size(Path lake, String folder) {
    return Messages.size(FileUtils.sizeOfDirectory(lake.resolve("web/visits/" + folder).toFile()));
  }
}
