package dev.logsieve.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.generate.Generate;
import dev.logsieve.pipeline.output.Json;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * Runs logsieve where size hurts, in a small heap, and checks each result. Sizes are for --size
 * 10g.
 */
@CommandLine.Command(
    name = "scale",
    description = "Growth, large lists, many groups, many splits and HDFS.")
final class Scale implements Callable<Integer> {

  enum Case {
    GROWTH,
    SHAPES,
    LIST,
    HITS,
    GROUPS,
    INGEST,
    SPLITS,
    HDFS,
    MATCHING
  }

  @Mixin private Bench bench = new Bench();

  @Parameters(description = "Of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Case> cases = List.of(Case.values());

  @CommandLine.Option(
      names = "--strategies",
      split = ",",
      description = "Where a case runs in several. Default: all.")
  private List<String> strategies = List.of("dataframe", "sql", "rdd", "dataset");

  private String heap = "1g";

  @Override
  public Integer call() throws Exception {
    for (Case each : cases) {
      heap = each == Case.SPLITS ? "2g" : "1g";
      switch (each) {
        case GROWTH -> growth();
        case LIST -> largeList();
        case HITS -> hits();
        case GROUPS -> manyGroups();
        case INGEST -> ingest();
        case SPLITS ->
            sameKeys(
                "80,000 splits",
                plain ->
                    List.of(
                        "--input=" + plain,
                        "--set=input.split-size=" + FileUtils.sizeOf(plain.toFile()) / 80_000));
        case SHAPES -> shapes();
        case HDFS -> hdfs();
        case MATCHING -> matching();
      }
    }
    return 0;
  }

  /** Runs logsieve, prints its time and costs, and gives its output. */
  private Path run(String label, List<String> arguments, String... more) throws Exception {
    Path output = bench.fresh("output");
    double seconds =
        bench.seconds(
            Bench.logsieve(arguments, ArrayUtils.add(more, "--output=" + output)),
            Map.of("LOGSIEVE_HEAP", heap));
    JsonNode record = Json.parse(Files.readAllBytes(output.resolve("_run.json")));
    System.out.printf(
        Locale.ROOT,
        "%-32s %6.1f s  heap %s, input %s in %,d splits, %,d rows, CPU %s, shuffle %s, spill %s%n",
        label,
        seconds,
        heap,
        Messages.size(record.at("/input/bytes").asLong()),
        record.at("/input/splits").asLong(),
        record.at("/output/rows").asLong(),
        Messages.duration(record.at("/metrics/cpu_ms").asLong()),
        Messages.size(record.at("/metrics/shuffle_bytes").asLong()),
        Messages.size(record.at("/metrics/spill_bytes").asLong()));
    return output;
  }

  /**
   * A folder of hard links to a share of the logs. Above 1 the files repeat, and so stay cached.
   */
  private Path linked(Path data, double share) throws IOException {
    List<Path> files = files(data.resolve("logs"));
    Path folder = Files.createDirectories(bench.fresh("linked"));
    for (int index = 0; index < share * files.size(); index++) {
      Files.createLink(folder.resolve(index + ".jsonl"), files.get(index % files.size()));
    }
    return folder;
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }

  private void growth() throws Exception {
    for (Workload job : Workload.FLAT) {
      Path data = job.data(bench, 1);
      for (double share : List.of(0.2, 2.0)) {
        run("growth: " + Messages.label(job), job.logsieve(data), "--input=" + linked(data, share));
      }
    }
  }

  /** run and the nested ingest, each on a tenth of its data and on all of it. */
  private void shapes() throws Exception {
    for (double part : List.of(0.1, 1.0)) {
      Path events = Workload.NESTED_INGEST.data(bench, part);
      run(
          "nested ingest",
          Workload.NESTED_INGEST.logsieve(events),
          "--input=" + events.resolve("logs"));
    }
    for (double part : List.of(0.1, 1.0)) {
      double seconds =
          bench.seconds(
              Together.command(bench, "run", part, bench.fresh("output")).get(0),
              Map.of("LOGSIEVE_HEAP", heap));
      System.out.printf(
          Locale.ROOT,
          "%-32s %6.1f s  heap %s, input %s%n",
          "run",
          seconds,
          heap,
          bench.size(part));
    }
  }

  private void inEveryStrategy(
      String label, List<Object> expected, Function<Path, String> digest, List<String> arguments)
      throws Exception {
    for (String strategy : strategies) {
      DuckDb.checkEqual(
          strategy,
          expected,
          DuckDb.cells(
              digest.apply(run(label + ": " + strategy, arguments, "--strategy=" + strategy))));
    }
  }

  /** A list of URLs that were never crawled, a fifth of the JSON's size. */
  private Path padding(Path data) throws IOException {
    Path padding = Files.createDirectories(bench.fresh("list")).resolve("padding.tsv");
    try (Writer rows = Files.newBufferedWriter(padding)) {
      long bytes = FileUtils.sizeOf(data.resolve("logs").toFile()) / 5;
      for (long row = 0; bytes > 0; row++) {
        String text =
            "absent "
                + row
                + "\thttps://www.site"
                + row % 5000
                + ".test/archive/"
                + Long.toHexString(row * 0x9e3779b97f4a7c15L)
                + ".html\n";
        rows.write(text);
        bytes -= text.length();
      }
    }
    return padding;
  }

  private void largeList() throws Exception {
    Path data = bench.data("crawl");
    Path padding = padding(data);
    List<String> small = new ArrayList<>(Workload.INTERSECT.logsieve(data));
    small.add("--input=" + data.resolve("logs"));
    List<Object> expected = DuckDb.cells(Workload.INTERSECT.digest(run("usual list", small)));
    small.add("--list=" + padding);
    inEveryStrategy("large list", expected, Workload.INTERSECT::digest, small);
  }

  /** Explains hits with the large list: of the crawl, and of lines of which 90% have one URL. */
  private void hits() throws Exception {
    Path crawl = bench.data("crawl");
    Path skewed =
        bench.kept(
            "skewed-" + bench.size(),
            output ->
                Bench.inThisJvm(
                    "generate",
                    "access",
                    "--skew=90%",
                    "--size=" + FileUtils.sizeOf(crawl.toFile()) / 5,
                    "--output=" + output));
    Path padding = padding(crawl);
    Path popular =
        Files.writeString(padding.resolveSibling("popular.tsv"), "popular\thttps://river.test/\n");
    for (Path data : List.of(crawl, skewed)) {
      Path list = data.equals(crawl) ? crawl.resolve("list.tsv") : popular;
      List<Object> expected =
          DuckDb.cells(
              "SELECT count(*) FROM read_json("
                  + DuckDb.quote(data + "/logs/*")
                  + ", columns = {url: 'VARCHAR'}) JOIN (SELECT DISTINCT * FROM read_csv("
                  + DuckDb.quote(list.toString())
                  + ", delim = '\t', header = false, columns = {name: 'VARCHAR', url: 'VARCHAR'}))"
                  + " USING (url)");
      for (String emit : List.of("matches", "entry-counts")) {
        String total = emit.equals("matches") ? "count(*)" : "sum(records)::BIGINT";
        inEveryStrategy(
            emit + (data.equals(crawl) ? "" : ", skewed"),
            expected,
            output ->
                "SELECT " + total + " FROM read_parquet(" + DuckDb.quote(output + "/part-*") + ")",
            List.of(
                "intersect",
                "--input=" + data.resolve("logs"),
                "--list=" + list,
                "--list=" + padding,
                "--emit=" + emit));
      }
    }
  }

  private void manyGroups() throws Exception {
    Path logs = linked(bench.data("access"), 0.4);
    String digest = "SELECT count(*), sum(hash(request, n, bytes::BIGINT)) FROM ";
    String json =
        "read_json("
            + DuckDb.quote(logs + "/*")
            + ", columns = {request: 'VARCHAR', bytes: 'BIGINT'})";
    inEveryStrategy(
        "many groups",
        DuckDb.cells(
            digest
                + "(SELECT request, count(*) AS n, sum(bytes) AS bytes FROM "
                + json
                + " GROUP BY ALL)"),
        output -> digest + "read_parquet(" + DuckDb.quote(output + "/part-*") + ")",
        List.of(
            "aggregate",
            "--input=" + logs,
            "--schema=request STRING, bytes BIGINT",
            "--group-by=request",
            "--metrics=count(*) AS n, sum(bytes) AS bytes"));
  }

  private void ingest() throws Exception {
    Path data = bench.data("access");
    inEveryStrategy(
        "ingest",
        List.of(Json.parse(Files.readAllBytes(data.resolve("_run.json"))).path("lines").asLong()),
        output -> "SELECT count(*) FROM read_parquet(" + DuckDb.quote(output + "/part-*") + ")",
        List.of("ingest", "--input=" + data.resolve("logs"), "--schema=" + Generate.ACCESS_SCHEMA));
  }

  /** Another way to give intersect a fifth of the crawl, beside the plain way. */
  private void sameKeys(String label, IOFunction<Path, List<String>> otherWay) throws Exception {
    Path data = bench.data("crawl");
    Path plain = linked(data, 0.2);
    List<String> job = Workload.INTERSECT.logsieve(data);
    String[] other = otherWay.apply(plain).toArray(String[]::new);
    List<Object> expected =
        DuckDb.cells(Workload.INTERSECT.digest(run("plain files", job, "--input=" + plain)));
    DuckDb.checkEqual(
        label, expected, DuckDb.cells(Workload.INTERSECT.digest(run(label, job, other))));
  }

  /** The DataNode runs on the same cores as the job. */
  private void hdfs() throws Exception {
    Path home = Files.createDirectories(bench.fresh("hdfs"));
    Path hadoop = Bench.ROOT.resolve("integration-tests/hadoop/target");
    Process daemons =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-Dtest.build.data=" + home,
                "-cp",
                hadoop + "/classes:" + hadoop + "/jars/*",
                "dev.logsieve.hadoop.MiniCluster",
                home.toString())
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("log").toFile())
            .start();
    try {
      while (daemons.isAlive() && !Files.exists(home.resolve("conf"))) {
        Thread.sleep(200);
      }
      Configuration settings = new Configuration();
      settings.addResource(Storage.of(home.resolve("conf/core-site.xml")));
      Storage storage = new Storage(settings);
      sameKeys(
          "HDFS",
          plain -> {
            for (Path file : files(plain)) {
              storage.copy(Storage.of(file), storage.resolve("/logs/" + file.getFileName()));
            }
            return List.of("--input=" + storage.resolve("/logs"));
          });
    } finally {
      daemons.destroyForcibly().waitFor();
    }
  }

  /** A list of nine in ten of the crawled URLs. */
  private void matching() throws Exception {
    Path logs = linked(bench.data("crawl"), 0.2);
    Path list = Files.createDirectories(bench.fresh("list"));
    DuckDb.main(
        new String[] {
          "COPY (SELECT DISTINCT url FROM read_json("
              + DuckDb.quote(logs + "/*")
              + ", columns = {url: 'VARCHAR'}) WHERE hash(url) % 10 > 0) TO "
              + DuckDb.quote(list + "/part-0")
              + " (FORMAT csv, HEADER false)"
        });
    Path output =
        run("list that matches 90%", List.of("intersect", "--list=" + list), "--input=" + logs);
    DuckDb.checkEqual(
        "matching",
        DuckDb.cells(Workload.INTERSECT.digest(list)),
        DuckDb.cells(Workload.INTERSECT.digest(output)));
  }
}
