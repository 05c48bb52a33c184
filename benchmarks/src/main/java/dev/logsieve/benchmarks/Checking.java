package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.Bench;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times the flat ingest with three checks and with none, to a folder and to a table. */
@CommandLine.Command(
    name = "checks",
    description = "The ingest with three checks, beside the same with none.")
final class Checking implements Callable<Integer>, Race {
  private static final String CHECKED = "-checked";
  private static final List<String> CHECKS =
      List.of(
          "--check=valid-status=count_if(status NOT BETWEEN 100 AND 599) = 0",
          "--check=volume=count(*) >= :previous_rows / 2",
          "--check=has-host=count(host) >= 0.95 * count(*)");

  @Mixin private Bench bench = new Bench();

  @Option(names = "--runs", description = "Rounds. Default: 3.")
  private int runs = 3;

  @Option(names = "--outputs", split = ",", description = "Of folder and table. Default: both.")
  private List<String> outputs = TableLoad.ARMS;

  @Override
  public Integer call() throws Exception {
    for (String output : outputs) {
      run(bench, runs, "checks", 1, List.of(output, output + CHECKED));
    }
    return 0;
  }

  @Override
  public List<List<String>> processes(String arm, double part, Path output) throws IOException {
    List<String> ingest =
        TableLoad.command(
            StringUtils.removeEnd(arm, CHECKED), bench.data("access", bench.size(part)), output);
    return List.of(ListUtils.union(ingest, arm.endsWith(CHECKED) ? CHECKS : List.of()));
  }

  @Override
  public List<Object> digest(String arm, Path output) throws SQLException {
    return DuckDb.cells(
        Workload.INGEST.digest(TableLoad.files(StringUtils.removeEnd(arm, CHECKED), output)));
  }
}
