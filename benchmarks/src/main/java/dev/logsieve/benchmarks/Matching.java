package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.BareRead;
import dev.logsieve.benchmarks.bench.Bench;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOStream;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times each way of matching beside exact, on the same lines, and checks each with DuckDB. */
@CommandLine.Command(
    name = "matching",
    description = "intersect by domain, by prefix and on an array, beside exact.")
final class Matching implements Callable<Integer> {
  private static final String HOST = "regexp_extract(url, '//www\\.([^/]*)', 1)";

  @Mixin private Bench bench = new Bench();

  @Option(names = "--runs", description = "Rounds. Default: 3.")
  private int runs = 3;

  /** {@code expected} is DuckDB's query for the same keys, over the views logs and list. */
  private record Arm(String name, List<String> arguments, String expected) {}

  @Override
  public Integer call() throws Exception {
    Path data = bench.kept("links-" + bench.size(), this::writeData);
    BareRead.readAll(data.resolve("logs"));
    String urls = "--list=" + data.resolve("list.tsv");
    String views =
        "WITH logs AS (FROM read_json("
            + DuckDb.quote(data + "/logs/*")
            + ", columns = {url: 'VARCHAR', linked: 'STRUCT(url VARCHAR)[]'})),"
            + " list AS ("
            + listed(data.resolve("list.tsv"))
            + "), domains AS ("
            + listed(data.resolve("domains.tsv"))
            + ") ";
    // Every listed URL is a page, with nothing below it.
    String exact = "FROM logs SEMI JOIN list USING (url)";
    List<Arm> arms =
        List.of(
            new Arm("exact", List.of(urls), exact),
            new Arm("prefix", List.of(urls, "--match=prefix"), exact),
            new Arm(
                "domain",
                List.of("--list=" + data.resolve("domains.tsv"), "--match=domain"),
                "FROM logs WHERE " + HOST + " IN (SELECT url FROM domains)"),
            new Arm(
                "array",
                List.of(urls, "--key=linked[].url"),
                "FROM (SELECT unnest(linked).url AS url FROM logs) SEMI JOIN list USING (url)"));
    Timings timings = new Timings(arms.stream().map(Arm::name).toList());
    for (int round = 0; round < runs; round++) {
      for (String name : timings.order(round)) {
        Arm arm = arms.stream().filter(each -> each.name.equals(name)).findAny().orElseThrow();
        Path output = bench.fresh("output");
        List<String> job = ListUtils.union(List.of("intersect"), arm.arguments);
        timings.add(
            name,
            bench.seconds(
                Bench.logsieve(job, "--input=" + data.resolve("logs"), "--output=" + output),
                Map.of()),
            output);
        if (round == 0) {
          DuckDb.checkEqual(
              name,
              DuckDb.cells(
                  views
                      + "SELECT count(*), sum(hash(url)) FROM (SELECT DISTINCT url "
                      + arm.expected
                      + ")"),
              DuckDb.cells(Workload.INTERSECT.digest(output)));
        }
      }
    }
    System.out.println(timings.table());
    return 0;
  }

  private static String listed(Path file) {
    return "FROM read_csv("
        + DuckDb.quote(file.toString())
        + ", delim = '\t', header = false, columns = {name: 'VARCHAR', url: 'VARCHAR'})";
  }

  /**
   * The crawl with its URL and referrer also in an array; its list; and a list of as many domains,
   * which covers about as many lines.
   */
  private void writeData(Path data) throws IOException {
    Path crawl = bench.data("crawl");
    FileUtils.deleteDirectory(data.toFile());
    Files.createDirectories(data.resolve("logs"));
    try (Stream<Path> files = Files.list(crawl.resolve("logs"))) {
      IOStream.adapt(files.toList().parallelStream())
          .forEach(file -> addLinks(file, data.resolve("logs").resolve(file.getFileName())));
    }
    List<String> rows =
        Files.readAllLines(Files.copy(crawl.resolve("list.tsv"), data.resolve("list.tsv")));
    try (Writer domains = Files.newBufferedWriter(data.resolve("domains.tsv"))) {
      for (int row = 0; row < rows.size(); row++) {
        String host = StringUtils.substringBetween(rows.get(row), "//www.", "/");
        domains.write(
            "site\t" + (host.hashCode() % 30 == 0 ? "" : "ads" + row + ".") + host + "\n");
      }
    }
    Files.createFile(data.resolve("_SUCCESS"));
  }

  private static void addLinks(Path from, Path to) throws IOException {
    try (BufferedReader lines = Files.newBufferedReader(from);
        Writer linked = Files.newBufferedWriter(to)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        linked.append(line, 0, line.length() - 1).append(",\"linked\":[");
        linked.append(
            "{\"url\":\"" + StringUtils.substringBetween(line, "\"referrer\":\"", "\"") + "\"},");
        linked.append(
            "{\"url\":\"" + StringUtils.substringBetween(line, "\"url\":\"", "\"") + "\"}]}\n");
      }
    }
  }
}
