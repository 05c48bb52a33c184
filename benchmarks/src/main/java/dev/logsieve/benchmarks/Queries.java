package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.generate.Generate;
import dev.logsieve.reader.error.Messages;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Times a user's SQL beside the fixed job that does the same, and in a small heap. */
@CommandLine.Command(
    name = "query",
    description = "The aggregate as a query, and removing duplicates in a 1 GiB heap.")
final class Queries implements Callable<Integer> {
  private static final String FIRST_DELIVERIES =
      "SELECT time, request, client, method, host, url, status, bytes, seconds, referrer, agent"
          + " FROM (SELECT *, row_number() OVER (PARTITION BY request ORDER BY time) AS delivery"
          + " FROM logs) WHERE delivery = 1";

  enum Case {
    AGGREGATE,
    DUPLICATES
  }

  @Mixin private Bench bench = new Bench();

  @Parameters(description = "Of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Case> cases = List.of(Case.values());

  @Option(names = "--runs", description = "Rounds. Default: 3.")
  private int runs = 3;

  @Override
  public Integer call() throws Exception {
    for (Case each : cases) {
      switch (each) {
        case AGGREGATE -> aggregate();
        case DUPLICATES -> duplicates();
      }
    }
    return 0;
  }

  private static List<String> query(String sql) {
    return List.of("query", "--schema=" + Generate.ACCESS_SCHEMA, "--sql=" + sql);
  }

  private void aggregate() throws Exception {
    Timings timings = new Timings(List.of("aggregate", "query"));
    List<Object> expected = null;
    for (int round = 0; round < runs; round++) {
      for (String arm : timings.order(round)) {
        Path data = bench.data("access");
        Path output = bench.fresh("output");
        List<String> job =
            arm.equals("query") ? query(DataSource.HOURLY) : Workload.AGGREGATE.logsieve(data);
        timings.add(
            arm,
            bench.seconds(
                Bench.logsieve(job, "--input=" + data.resolve("logs"), "--output=" + output),
                Map.of()),
            output);
        List<Object> rows = DuckDb.cells(Workload.AGGREGATE.digest(output));
        expected = expected == null ? rows : expected;
        DuckDb.checkEqual(arm, expected, rows);
      }
    }
    System.out.println(timings.table());
  }

  /** The first file is delivered twice. */
  private void duplicates() throws Exception {
    Path logs = bench.data("access").resolve("logs");
    Path again = Files.createDirectories(bench.fresh("redelivered"));
    Files.copy(logs.resolve("part-00000.jsonl"), again.resolve("again.jsonl"));
    Path output = bench.fresh("output");
    double seconds =
        bench.seconds(
            Bench.logsieve(
                query(FIRST_DELIVERIES),
                "--input=" + logs,
                "--input=" + again,
                "--output=" + output),
            Map.of("LOGSIEVE_HEAP", "1g"));
    String digest = "SELECT count(*), sum(hash(request)) FROM ";
    DuckDb.checkEqual(
        "duplicates",
        DuckDb.cells(
            digest
                + "(SELECT DISTINCT request FROM read_json("
                + DuckDb.quote(logs + "/*")
                + ", columns = {request: 'VARCHAR'}))"),
        DuckDb.cells(digest + "read_parquet(" + DuckDb.quote(output + "/part-*") + ")"));
    System.out.println("Removing duplicates in a heap of 1g: " + Messages.duration(1000 * seconds));
  }
}
