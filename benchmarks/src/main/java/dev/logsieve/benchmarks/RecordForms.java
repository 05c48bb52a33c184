package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.BareRead;
import dev.logsieve.benchmarks.bench.Bench;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Times the flat aggregate over the same records in each form, beside stock Spark's way to unwrap
 * them.
 */
@CommandLine.Command(
    name = "records",
    description = "The aggregate over each form of log, beside stock Spark.")
final class RecordForms implements Callable<Integer>, Race {
  private static final double SHARE = 0.3;
  private static final int RECORDS_PER_DOCUMENT = 100;
  private static final String STOCK = "stock-";
  private static final String TIME = "2026-12-30T10:00:00.123456789Z";
  private static final String FIELDS =
      "STRUCT<time: TIMESTAMP, host: STRING, status: INT, bytes: BIGINT, seconds: DOUBLE>";

  @Mixin private Bench bench = new Bench();

  @Option(names = "--runs", description = "Rounds. Default: 3.")
  private int runs = 3;

  @Option(
      names = "--arms",
      split = ",",
      description =
          "Of lines, glued, path, cri, prefixed and docker, and the last four after stock-."
              + " Default: all.")
  private List<String> arms =
      List.of(
          "lines",
          "glued",
          "path",
          "cri",
          "prefixed",
          "docker",
          "stock-path",
          "stock-cri",
          "stock-prefixed",
          "stock-docker");

  @Override
  public Integer call() throws Exception {
    run(bench, runs, "records", SHARE, arms);
    return 0;
  }

  @Override
  public List<List<String>> processes(String arm, double part, Path output) throws IOException {
    String form = StringUtils.removeStart(arm, STOCK);
    Path plain = bench.data("access", bench.size(SHARE * part));
    Path data =
        form.equals("lines")
            ? plain
            : bench.kept(plain.getFileName() + "-" + form, to -> wrap(plain, to, form));
    Path logs = data.resolve("logs");
    BareRead.readAll(logs);
    String flag = form.equals("path") ? ".Records[]" : form.equals("glued") ? "lines" : form;
    return List.of(
        arm.startsWith(STOCK)
            ? stock(form, logs, output)
            : Bench.logsieve(
                Workload.AGGREGATE.logsieve(plain),
                "--records=" + flag,
                "--input=" + logs,
                "--output=" + output));
  }

  @Override
  public List<Object> digest(String arm, Path output) throws SQLException {
    return DuckDb.cells(Workload.AGGREGATE.digest(output));
  }

  private static List<String> stock(String form, Path logs, Path output) {
    boolean isText = form.equals("cri") || form.equals("prefixed");
    String json = isText ? "substr(value, instr(value, '{'))" : "log";
    String records =
        form.equals("path") ? "explode(Records)" : "from_json(" + json + ", '" + FIELDS + "')";
    return DataSource.program(
        isText ? "text" : "json",
        isText
            ? "value STRING"
            : form.equals("path") ? "Records ARRAY<" + FIELDS + ">" : "log STRING",
        logs,
        DataSource.HOURLY.replace(
            "FROM logs", "FROM (SELECT r.* FROM (SELECT " + records + " AS r FROM logs))"),
        output);
  }

  private static void wrap(Path plain, Path wrapped, String form) throws IOException {
    Path logs = Files.createDirectories(wrapped.resolve("logs"));
    for (File file : FileUtils.listFiles(plain.resolve("logs").toFile(), null, false)) {
      try (Stream<String> lines = Files.lines(file.toPath());
          Writer out = Files.newBufferedWriter(logs.resolve(file.getName()))) {
        Iterator<String> each = lines.iterator();
        for (long count = 0; each.hasNext(); count++) {
          String line = each.next();
          boolean endsDocument = !each.hasNext() || (count + 1) % RECORDS_PER_DOCUMENT == 0;
          out.write(
              switch (form) {
                case "glued" -> line;
                case "path" ->
                    (count % RECORDS_PER_DOCUMENT == 0 ? "{\"Records\":[" : ",")
                        + line
                        + (endsDocument ? "]}\n" : "");
                case "cri" -> TIME + " stdout F " + line + "\n";
                case "prefixed" -> "Dec 30 10:00:01 web1 nginx[7]: " + line + "\n";
                case "docker" ->
                    "{\"log\":\""
                        + line.replace("\"", "\\\"")
                        + "\\n\",\"stream\":\"stdout\",\"time\":\""
                        + TIME
                        + "\"}\n";
                default -> throw new IllegalArgumentException("there is no form " + form);
              });
        }
      }
    }
    Files.createFile(wrapped.resolve("_SUCCESS"));
  }
}
