package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.Bench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;

/** The flat ingest in a heap of 1 GiB: to a folder, or to a new table in a JDBC catalog. */
final class TableLoad {
  static final List<String> ARMS = List.of("folder", "table");
  static final String NAME = "lake.web.visits";
  private static final String CATALOG = "spark.sql.catalog.lake.";

  private TableLoad() {}

  static List<String> command(String arm, Path data, Path output) throws IOException {
    Files.createDirectories(output);
    List<String> target = arm.equals("folder") ? List.of("--output=" + output) : table(output);
    return ListUtils.union(
        List.of("env", "LOGSIEVE_HEAP=1g"),
        Bench.logsieve(
            ListUtils.union(Workload.INGEST.logsieve(data), target),
            "--input=" + data.resolve("logs"),
            "--date=2026-12-30"));
  }

  /** The arguments for a table in a folder. */
  static List<String> table(Path folder) {
    return Stream.concat(
            Stream.of("--table=" + NAME),
            catalog(folder).entrySet().stream().map(setting -> "--set=" + setting))
        .toList();
  }

  static Map<String, String> catalog(Path folder) {
    return Map.of(
        CATALOG + "type",
        "jdbc",
        CATALOG + "uri",
        "jdbc:sqlite:" + folder.resolve("lake.db"),
        CATALOG + "warehouse",
        folder.toString());
  }

  /** The folders that have an arm's Parquet files, as a glob. */
  static Path files(String arm, Path output) {
    return arm.equals("folder") ? output : output.resolve("web/visits/data/*/*");
  }
}
