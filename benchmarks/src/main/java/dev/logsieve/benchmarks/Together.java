package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.generate.Generate;
import dev.logsieve.reader.error.Messages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The three flat jobs on one access log: in one run, one after another, or the ingest alone. */
final class Together {
  static final List<String> ARMS = List.of("ingest", "run", "apart");

  private Together() {}

  /** The processes of an arm, which write below {@code output}. */
  static List<List<String>> command(Bench bench, String arm, double part, Path output)
      throws IOException {
    Path data = Workload.INGEST.data(bench, part);
    List<String> settings =
        new ArrayList<>(
            List.of(
                "--input=" + data.resolve("logs"),
                "--set=input.schema=" + Generate.ACCESS_SCHEMA,
                "--set=intersect.list.path=" + list(bench, data),
                "--set=aggregate.group-by=hour(time) AS hour, host, status",
                "--set=aggregate.metrics=count(*) AS n, sum(bytes) AS bytes, avg(seconds) AS"
                    + " mean"));
    List<String> jobs = Workload.FLAT.stream().map(Messages::label).toList();
    jobs.forEach(job -> settings.add("--set=" + job + ".output=" + output.resolve(job)));
    return (arm.equals("apart") ? jobs : List.of(arm))
        .stream()
            .map(command -> Bench.logsieve(List.of(command), settings.toArray(String[]::new)))
            .toList();
  }

  /** A twentieth of the log's deepest pages, which is under 2% of its lines. */
  private static Path list(Bench bench, Path data) throws IOException {
    return bench
        .kept(
            data.getFileName() + "-list",
            folder -> {
              try {
                DuckDb.main(
                    new String[] {
                      "COPY (SELECT DISTINCT 'page', url FROM read_json("
                          + DuckDb.quote(data + "/logs/*")
                          + ", columns = {url: 'VARCHAR'}) WHERE hash(url) % 20 = 0 AND url LIKE"
                          + " '%//%/%/%/%') TO "
                          + DuckDb.quote(Files.createDirectories(folder) + "/list.tsv")
                          + " (FORMAT csv, DELIMITER '\t', HEADER false)"
                    });
              } catch (SQLException failure) {
                throw new IOException(failure);
              }
              Files.createFile(folder.resolve("_SUCCESS"));
            })
        .resolve("list.tsv");
  }

  static List<Object> digest(Path output) throws SQLException {
    List<Object> cells = new ArrayList<>();
    for (Workload job : Workload.FLAT) {
      cells.addAll(DuckDb.cells(job.digest(output.resolve(Messages.label(job)))));
    }
    return cells;
  }
}
