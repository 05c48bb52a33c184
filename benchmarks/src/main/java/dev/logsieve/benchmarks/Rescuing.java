package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.generate.Generate;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Times the flat ingest with {@code _rescued} and with {@code --schema auto}, beside the declared
 * schema.
 */
@CommandLine.Command(
    name = "drift",
    description = "The ingest with _rescued, and with --schema auto.")
final class Rescuing implements Callable<Integer>, Race {
  private static final String RESCUED = ", _rescued STRING";
  private static final Map<String, String> SCHEMAS =
      Map.of(
          "declared",
          Generate.ACCESS_SCHEMA,
          "nothing-rescued",
          Generate.ACCESS_SCHEMA + RESCUED,
          "half-rescued",
          "time TIMESTAMP, request STRING, client STRING, host STRING, url STRING, status INT"
              + RESCUED,
          "auto",
          "auto");

  @Mixin private Bench bench = new Bench();

  @Option(names = "--runs", description = "Rounds. Default: 3.")
  private int runs = 3;

  @Override
  public Integer call() throws Exception {
    run(bench, runs, "drift", 1, List.of("declared", "nothing-rescued", "half-rescued", "auto"));
    return 0;
  }

  @Override
  public List<List<String>> processes(String arm, double part, Path output) throws IOException {
    Path logs = bench.data("access", bench.size(part)).resolve("logs");
    return List.of(
        Bench.logsieve(
            List.of(
                "ingest",
                "--schema=" + SCHEMAS.get(arm),
                "--input=" + logs,
                "--output=" + output)));
  }

  @Override
  public List<Object> digest(String arm, Path output) throws SQLException {
    String agent = arm.equals("half-rescued") ? "_rescued::JSON->>'agent'" : "agent";
    return DuckDb.cells(
        "SELECT count(*), sum(hash(epoch_us(time), request, url, "
            + agent
            + ")) FROM read_parquet("
            + DuckDb.quote(output + "/part-*")
            + ")");
  }
}
