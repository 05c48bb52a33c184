package dev.logsieve.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.generate.Generate;
import dev.logsieve.reader.source.LogsieveExtension;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times one plain program under spark-submit, with its default heap and no tuning of the JVM. */
@CommandLine.Command(
    name = "reader",
    description =
        "format(\"logsieve\") beside format(\"json\"), and a wide schema beside a narrow one.")
final class DataSource implements Callable<Integer> {
  static final String HOURLY =
      "SELECT date_trunc('hour', time) AS hour, host, status, count(*) AS n, sum(bytes) AS bytes,"
          + " avg(seconds) AS mean FROM logs GROUP BY 1, 2, 3";
  private static final String BY_STATUS =
      "SELECT status, sum(bytes) AS bytes FROM logs GROUP BY status";
  private static final int WIDE_COLUMNS = 650;

  @Mixin private Bench bench = new Bench();

  @Option(names = "--runs", description = "Rounds. Default: 3.")
  private int runs = 3;

  /** {@code options} are for spark-submit. */
  private record Arm(String format, String schema, List<String> options) {
    Arm(String format, String schema) {
      this(format, schema, List.of());
    }
  }

  @Override
  public Integer call() throws Exception {
    String wide =
        Generate.ACCESS_SCHEMA
            + IntStream.range(11, WIDE_COLUMNS)
                .mapToObj(column -> ", c" + column + " STRING")
                .collect(joining());
    race(
        HOURLY,
        Map.of(
            "logsieve",
            new Arm("logsieve", Generate.ACCESS_SCHEMA),
            "logsieve with its extension",
            new Arm(
                "logsieve",
                Generate.ACCESS_SCHEMA,
                List.of("--conf=spark.sql.extensions=" + LogsieveExtension.class.getName())),
            "spark's json",
            new Arm("json", Generate.ACCESS_SCHEMA)));
    race(
        BY_STATUS,
        Map.of(
            "2 columns",
            new Arm("logsieve", "status INT, bytes BIGINT"),
            "2 of " + WIDE_COLUMNS,
            new Arm("logsieve", wide)));
    return 0;
  }

  private void race(String query, Map<String, Arm> arms) throws Exception {

    Timings timings = new Timings(List.copyOf(new TreeSet<>(arms.keySet())));
    List<Object> expected = null;
    for (int round = 0; round < runs; round++) {
      for (String name : timings.order(round)) {
        Arm arm = requireNonNull(arms.get(name));
        Path logs = bench.data("access").resolve("logs");
        Path output = bench.fresh("output");
        timings.add(name, bench.seconds(program(arm, logs, query, output), Map.of()), output);
        List<Object> rows =
            DuckDb.cells(
                "FROM read_parquet(" + DuckDb.quote(output + "/part-*") + ") ORDER BY ALL");
        expected = expected == null ? rows : expected;
        DuckDb.checkEqual(name, expected, rows);
      }
    }
    System.out.println(query + "\n" + timings.table());
  }

  /** A plain Spark program that runs a query over the view logs. */
  static List<String> program(String format, String schema, Path logs, String query, Path output) {
    return program(new Arm(format, schema), logs, query, output);
  }

  private static List<String> program(Arm arm, Path logs, String query, Path output) {
    return Bench.submit(
        Stream.of(
                arm.options,
                List.of(
                    "--jars",
                    Bench.ROOT + "/jobs/target/logsieve.jar",
                    "--class",
                    GroupBy.class.getName(),
                    Bench.ROOT + "/benchmarks/target/logsieve-benchmarks.jar"),
                List.of(arm.format, arm.schema, logs.toString(), query, output.toString()))
            .flatMap(List::stream)
            .toList());
  }
}
