package dev.logsieve.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.generate.Generate;
import dev.logsieve.reader.files.Storage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;

/**
 * One day of nested logs with some broken lines, a list, and the results of a local run over them.
 * The ingest is nested Parquet, and the aggregate flat Parquet.
 */
final class Day {
  static final String DATE = "2026-12-30";
  static final List<String> JOBS = List.of("ingest", "intersect", "aggregate", "errors");
  static final Path LOCAL = Shell.WORK.resolve("local");

  private static final String SCHEMA =
      Generate.ACCESS_SCHEMA
          + ", trace STRUCT<spans: ARRAY<STRUCT<name: STRING, ms: INT>>, tags: MAP<STRING,"
          + " DECIMAL(30, 2)>>";
  private static final Storage DISK = new Storage(new Configuration());

  static {
    try {
      Release.logsieve(
              "generate",
              "access",
              "--size=4m",
              "--broken=0.01",
              "--output",
              LOCAL.resolve("generated"))
          .end()
          .succeeded();
      Path logs = Files.createDirectories(LOCAL.resolve("logs/dt=" + DATE));
      List<String> lines =
          Files.readAllLines(LOCAL.resolve("generated/logs/part-00000.jsonl")).stream()
              .map(Day::withTrace)
              .toList();
      for (int file = 0; file < 4; file++) {
        Files.write(
            logs.resolve("web-" + file + ".jsonl"),
            lines.subList(lines.size() * file / 4, lines.size() * (file + 1) / 4));
      }
      Files.writeString(
          LOCAL.resolve("monitor.tsv"), "河\triver.test\nstone\tstone.test\nnone\tabsent.test\n");
      Release.logsieve(
              "run", "--config", config(LOCAL.toString(), LOCAL.toString()), "--date", DATE)
          .end()
          .succeeded();
    } catch (IOException | InterruptedException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private Day() {}

  /**
   * Gives two lines in three a struct, which holds an array of structs, a map and a wide decimal.
   */
  private static String withTrace(String line) {
    int id = line.length();
    String spans = id % 2 == 0 ? "[]" : "[{\"name\":\"db\",\"ms\":" + id + "},null,{}]";
    return id % 3 == 0
        ? line
        : "{\"trace\":{\"spans\":" + spans + ",\"tags\":{\"n\":" + id + ".5}}," + line.substring(1);
  }

  /** The settings for all three jobs and a query, in a file whose name would trip --files. */
  static Path config(String inputs, String outputs) throws IOException {
    String text =
        """
        input { path = "IN/logs/dt="${date}, schema = "SCHEMA", max-rejected = "2%", split-size = 1100k }
        ingest.output = "OUT/ingest/dt="${date}
        ingest.checks.valid = "coalesce(:previous_rows, 0) / 2 < count_if(status BETWEEN 100 AND 599)"
        queries.errors {
          output = "OUT/errors/dt="${date}, partition-by = method, sql = "SELECT method, trace FROM logs WHERE status = 500"
        }
        intersect { output = "OUT/intersect/dt="${date}, list.path = "IN/monitor.tsv", match = domain, emit = records }
        aggregate {
          output = "OUT/aggregate/dt="${date}, group-by = "hour(time), host(url)", where = "agent != '河'"
          metrics = "count(*), sum(bytes), avg(bytes), count_distinct(client), max(url), percentile(status, 1)"
        }
        """;
    return Files.writeString(
        Files.createTempFile(Shell.WORK, "day, #", ".conf"),
        StringUtils.replaceEach(
            text,
            new String[] {"IN/", "OUT/", "SCHEMA"},
            new String[] {inputs + "/", outputs + "/", SCHEMA}));
  }

  /** Copies the logs, as those of a date, and the list below a folder. */
  static String upload(Storage storage, String folder, String date) throws IOException {
    for (File file : LOCAL.resolve("logs/dt=" + DATE).toFile().listFiles()) {
      storage.copy(
          Storage.of(file.toPath()),
          storage.resolve(folder + "/logs/dt=" + date + "/" + file.getName()));
    }
    storage.copy(
        Storage.of(LOCAL.resolve("monitor.tsv")), storage.resolve(folder + "/monitor.tsv"));
    return folder;
  }

  static String output(String outputs, String job) {
    return outputs + "/" + job + "/dt=" + DATE;
  }

  static void assertAsLocal(Storage storage, String outputs, List<String> jobs) throws IOException {
    for (String job : jobs) {
      Published expected = Published.at(DISK, output(LOCAL.toString(), job));
      assertThat(expected.rows()).isNotEmpty();
      assertThat(expected.rejects()).isNotEmpty();
      assertThat(Published.at(storage, output(outputs, job))).as(job).isEqualTo(expected);
    }
  }
}
