package dev.logsieve.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.cli.Cli;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.reader.error.Messages;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times the shell, status, and a month of hourly loads with a daily maintain. */
@CommandLine.Command(
    name = "operate",
    description = "The shell, status on a long history, and a maintained month.")
final class Operating implements Callable<Integer> {
  private static final Instant START = Instant.parse("2026-12-01T00:00:00Z");

  @Mixin private Bench bench = new Bench();

  @Option(names = "--only", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}.")
  private Set<Part> parts = EnumSet.allOf(Part.class);

  private enum Part {
    SHELL,
    STATUS,
    MONTH
  }

  @Override
  public Integer call() throws IOException {
    for (Part part : parts) {
      switch (part) {
        case SHELL -> secondQuestion();
        case STATUS -> statusAfter(bench.count(10_000));
        case MONTH -> month(Math.max(24, bench.count(720)));
      }
    }
    return 0;
  }

  /** The time between two answers of one session is that of the second question. */
  private void secondQuestion() throws IOException {
    List<String> command =
        Bench.logsieve(
            List.of(
                "sql",
                "--input=" + bench.data("access", "100m").resolve("logs"),
                "--sql=SELECT status, count(*) AS first FROM logs GROUP BY ALL; SELECT host,"
                    + " avg(bytes) AS second FROM logs WHERE status >= 500 GROUP BY ALL ORDER BY 2"
                    + " DESC"));
    List<String> times = new ArrayList<>();
    for (int round = 0; round < 3; round++) {
      Process session =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      long first = 0;
      try (BufferedReader lines = session.inputReader(UTF_8)) {
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
          first = line.endsWith("first") ? System.nanoTime() : first;
          if (line.endsWith("second")) {
            times.add(Messages.decimal((System.nanoTime() - first) / 1e9, 2));
          }
        }
      }
    }
    System.out.println("The second question on 100 MiB took " + String.join(", ", times) + " s");
  }

  private static List<String> on(Path lake, String... arguments) {
    return Stream.concat(
            Stream.of(arguments),
            TableLoad.catalog(lake).entrySet().stream().map(setting -> "--set=" + setting))
        .toList();
  }

  /** Lands an hour's log in place of the one before, and returns the arguments of its load. */
  private static List<String> land(Path landing, Path lake, int hour) throws IOException {
    FileUtils.deleteDirectory(landing.toFile());
    Instant time = START.plus(Duration.ofHours(hour));
    Files.write(
        Files.createDirectories(landing).resolve(hour + ".jsonl"),
        IntStream.range(0, 1000)
            .mapToObj(
                line ->
                    "{\"time\":\""
                        + time.plusSeconds(3L * line)
                        + "\",\"n\":"
                        + (1000 * hour + line)
                        + "}")
            .toList());
    return on(
        Files.createDirectories(lake),
        "ingest",
        "--input=" + landing,
        "--schema=auto",
        "--incremental",
        "--table=" + TableLoad.NAME,
        "--partition-by=day(time) AS dt",
        "--date=" + LocalDate.ofInstant(time, ZoneOffset.UTC));
  }

  /** The loads come faster than real ones, so no snapshot would ever be old enough to expire. */
  private static void maintain(Path lake) {
    Bench.inThisJvm(
        on(lake, "maintain", TableLoad.NAME, "--keep-history=1m").toArray(String[]::new));
  }

  private double seconds(List<String> arguments) throws IOException {
    return bench.seconds(Bench.logsieve(arguments), Map.of("LOGSIEVE_HEAP", "2g"));
  }

  private void month(int hours) throws IOException {
    Path landing = bench.fresh("landing");
    Path lake = bench.fresh("lake");
    Engine shared = Engine.start(Map.of(), List.of(), new Abort());
    try (shared) {
      for (int hour = 1; hour <= hours; hour++) {
        Bench.inThisJvm(land(landing, lake, hour - 1).toArray(String[]::new));
        if (hour % 24 == 0 && hour < hours) {
          maintain(lake);
        }
      }
      Path young = bench.fresh("young");
      for (int hour = 0; hour < 4; hour++) {
        Bench.inThisJvm(land(landing, young, hour).toArray(String[]::new));
      }
      Timings timings = new Timings(List.of("young", "month"));
      for (int round = 0; round < 3; round++) {
        for (String arm : timings.order(round)) {
          Path table = arm.equals("month") ? lake : young;
          timings.add(
              arm, seconds(land(landing, table, (arm.equals("month") ? hours : 4) + round)), table);
        }
      }
      System.out.println(
          "The loads after the 4th, and after the " + hours + "th\n" + timings.table());
      maintain(lake);
      Cli.run(
          Console.of(System.out, System.err, null, 0),
          new Abort(),
          on(
                  lake,
                  "sql",
                  "--sql=SELECT count(*) AS days, max(file_count) AS most_files_in_a_day FROM "
                      + TableLoad.NAME
                      + ".partitions")
              .toArray(String[]::new));
    }
  }

  /** A day is really loaded. The records of the earlier loads are copies of that day's. */
  private void statusAfter(int loads) throws IOException {
    Path lake = bench.fresh("lake");
    Engine shared = Engine.start(Map.of(), List.of(), new Abort());
    try (shared) {
      for (int hour = 0; hour < 24; hour++) {
        Bench.inThisJvm(land(bench.fresh("landing"), lake, hour).toArray(String[]::new));
      }
      maintain(lake);
    }
    Path records = Landing.records(lake);
    Collection<File> day = FileUtils.listFiles(records.toFile(), null, true);
    for (int copy = 1; copy * 24 < loads; copy++) {
      String date = LocalDate.ofInstant(START, ZoneOffset.UTC).minusDays(copy).toString();
      for (File file : day) {
        String name =
            records
                .relativize(file.toPath())
                .toString()
                .replaceAll("\\d{4}-\\d\\d-\\d\\d/", date + "/")
                .replaceAll("\\d{8}T", date.replace("-", "") + "T");
        if (!Files.exists(records.resolve(name))) {
          FileUtils.copyFile(file, records.resolve(name).toFile());
        }
      }
    }
    List<String> times = new ArrayList<>();
    for (int round = 0; round < 3; round++) {
      times.add(Messages.decimal(seconds(on(lake, "status", TableLoad.NAME)), 2));
    }
    System.out.println(
        "status after "
            + Messages.count(loads, "load")
            + " took "
            + String.join(", ", times)
            + " s");
  }
}
