package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.generate.Generate;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.commons.collections4.ListUtils;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Times the flat ingest with two rules, a dropped field and a new column, beside the one with none.
 */
@CommandLine.Command(
    name = "rules",
    description = "The ingest with rules, a dropped field and a new column.")
final class Shaping implements Callable<Integer>, Race {
  private static final List<String> RULES =
      List.of(
          "--exclude=health=url LIKE '%/healthz'",
          "--require=status=status BETWEEN 100 AND 599",
          "--drop=method",
          "--column=part=regexp_extract(_source.file, '([^/]+)[.]jsonl', 1)");

  @Mixin private Bench bench = new Bench();

  @Option(names = "--runs", description = "Rounds. Default: 3.")
  private int runs = 3;

  @Override
  public Integer call() throws Exception {
    run(bench, runs, "rules", 1, List.of("plain", "rules"));
    return 0;
  }

  @Override
  public List<List<String>> processes(String arm, double part, Path output) throws IOException {
    Path logs = bench.data("access", bench.size(part)).resolve("logs");
    List<String> plain =
        List.of(
            "ingest",
            "--schema=" + Generate.ACCESS_SCHEMA,
            "--input=" + logs,
            "--output=" + output);
    return List.of(Bench.logsieve(arm.equals("rules") ? ListUtils.union(plain, RULES) : plain));
  }

  @Override
  public List<Object> digest(String arm, Path output) throws SQLException {
    return DuckDb.cells(
        "SELECT count(*), sum(hash(epoch_us(time), request, url, agent)) FROM read_parquet("
            + DuckDb.quote(output + "/part-*")
            + ") WHERE url NOT LIKE '%/healthz'");
  }
}
