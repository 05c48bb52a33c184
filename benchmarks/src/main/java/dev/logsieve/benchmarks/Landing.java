package dev.logsieve.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.generate.Generate;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.reader.error.Messages;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.StorageStatistics;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times incremental loads, with a heap of 2 GiB. */
@CommandLine.Command(
    name = "incremental",
    description = "First loads, a long list of files, 500 loads in a row, a live log and a reload.")
final class Landing implements Callable<Integer> {
  private static final List<String> ARMS = List.of("by-date", "incremental");

  @Mixin private Bench bench = new Bench();

  @Option(names = "--runs", description = "Rounds. Default: 3.")
  private int runs = 3;

  @Option(names = "--only", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}.")
  private Set<Part> parts = EnumSet.allOf(Part.class);

  private enum Part {
    FIRST,
    MANY,
    MILLIONS,
    SERIES,
    LIVE,
    RELOAD
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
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
    for (Part part : parts) {
      switch (part) {
        case FIRST -> {
          firstLoad("large files, " + bench.size(), large);
          int small = bench.count(10_000);
          firstLoad(
              Messages.count(small, "gzip file"), land(bench.fresh("landing"), 0, small, lines));
        }
        case MANY -> amongMany(bench.count(200_000), lines.subList(0, 2));
        case MILLIONS -> afterMillions(bench.count(600), lines);
        case SERIES -> inARow(Math.max(10, bench.count(500)), lines);
        case LIVE -> liveLog(Math.max(10, bench.count(500)), lines);
        case RELOAD -> reloadOne(Math.max(2, bench.count(100)), lines);
      }
    }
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
        packed.write(text(lines, file));
      }
    }
    return landing;
  }

  private static byte[] text(List<String> lines, int number) {
    return (String.join("\n", lines) + "\n")
        .replace("\"request\":\"", "\"request\":\"" + number + "-")
        .getBytes(UTF_8);
  }

  private static List<String> arguments(String arm, Object input, Path lake) throws IOException {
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
    System.out.println(
        Messages.count(loaded, "file")
            + " took "
            + Messages.decimal(first, 1)
            + " s, and each further 100 took "
            + furtherLoads(landing, loaded, lines, lake));
  }

  private String furtherLoads(Path landing, int loaded, List<String> lines, Path lake)
      throws IOException {
    List<String> times = new ArrayList<>();
    for (int round = 0; round < runs; round++) {
      land(landing, loaded + 100 * round, 100, lines);
      times.add(Messages.decimal(seconds("incremental", landing, lake), 1));
    }
    return String.join(", ", times) + " s";
  }

  /** The earlier files have left the input, as they do once they are archived. */
  private void afterMillions(int loads, List<String> lines) throws IOException {
    Path landing = land(bench.fresh("landing"), 0, 1, lines);
    Path lake = bench.fresh("lake");
    seconds("incremental", landing, lake);
    long listed = LongList.add(lake, loads);
    System.out.println(
        "With "
            + Messages.count(listed, "file")
            + " in a list of "
            + size(records(lake))
            + ", each further 100 took "
            + furtherLoads(landing, 1, lines, lake));
  }

  /** The log is on HDFS and the table is not, so the client's count of bytes is the log's alone. */
  private void liveLog(int loads, List<String> lines) throws IOException, InterruptedException {
    Path lake = bench.fresh("lake");
    Engine shared = Engine.start(Map.of(), List.of(), new Abort());
    try (shared;
        LocalHdfs hdfs = LocalHdfs.start(bench.fresh("hdfs"))) {
      org.apache.hadoop.fs.Path log = hdfs.storage().resolve("/live/access.log");
      hdfs.storage().write(log, new byte[0]);
      FileSystem files = hdfs.storage().fileSystem(log);
      StorageStatistics statistics = FileSystem.getGlobalStorageStatistics().get("hdfs");
      for (int load = 1; load <= loads; load++) {
        try (OutputStream end = files.append(log)) {
          for (int part = 0; part < 10; part++) {
            end.write(text(lines, load * 10 + part));
          }
        }
        long before = statistics.getLong("bytesRead");
        Bench.inThisJvm(arguments("incremental", log, lake).toArray(String[]::new));
        if (load == 5 || load == loads / 2 || load == loads) {
          System.out.println(
              "Load "
                  + load
                  + " of a live log of "
                  + Messages.size(files.getFileStatus(log).getLen())
                  + " read "
                  + Messages.number(statistics.getLong("bytesRead") - before)
                  + " bytes of it");
        }
      }
    }
  }

  private void reloadOne(int loads, List<String> lines) throws IOException {
    Path landing = bench.fresh("landing");
    Path lake = bench.fresh("lake");
    Engine shared = Engine.start(Map.of(), List.of(), new Abort());
    try (shared) {
      for (int load = 0; load < loads; load++) {
        land(landing, load * 100, 100, lines);
        Bench.inThisJvm(arguments("incremental", landing, lake).toArray(String[]::new));
      }
    }
    double seconds =
        bench.seconds(
            Bench.logsieve(
                arguments("incremental", landing, lake),
                "--reload=" + landing.resolve("part-0/150.jsonl.gz")),
            Map.of("LOGSIEVE_HEAP", "2g"));
    JsonNode summary = lastSummary(lake);
    System.out.println(
        "Reloading one of "
            + Messages.count(100L * loads, "file")
            + " took "
            + Messages.decimal(seconds, 1)
            + " s, and rewrote "
            + summary.required("deleted-data-files").asText()
            + " of "
            + summary.required("total-data-files").asText()
            + " data files");
  }

  /** Iceberg's summary of the table's newest snapshot. */
  private static JsonNode lastSummary(Path lake) throws IOException {
    try (Stream<Path> files = Files.list(lake.resolve("web/visits/metadata"))) {
      Path newest =
          files
              .filter(file -> file.toString().endsWith(".metadata.json"))
              .max(Comparator.naturalOrder())
              .orElseThrow();
      JsonNode snapshots = new ObjectMapper().readTree(newest.toFile()).required("snapshots");
      return snapshots.required(snapshots.size() - 1).required("summary");
    }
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
                  + size(records(lake).resolve("loaded"))
                  + ", all records "
                  + size(records(lake))
                  + ", and Iceberg's metadata "
                  + size(lake.resolve("web/visits/metadata")));
        } else {
          Bench.inThisJvm(arguments("incremental", landing, lake).toArray(String[]::new));
        }
      }
    }
  }

  static Path records(Path lake) throws IOException {
    try (DirectoryStream<Path> found =
        Files.newDirectoryStream(lake.resolve("web"), "_logsieve-*")) {
      return found.iterator().next();
    }
  }

  private static String size(Path folder) {
    return Messages.size(FileUtils.sizeOfDirectory(folder.toFile()));
  }
}
