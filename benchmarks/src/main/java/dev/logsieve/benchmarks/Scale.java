package dev.logsieve.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.generate.Generate;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.Parallel;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * Runs logsieve where size hurts, in a small heap, and checks each result. Sizes are for --size
 * 10g.
 */
@CommandLine.Command(
    name = "scale",
    description = "Growth, large lists, many groups, many splits and folders, and HDFS.")
final class Scale implements Callable<Integer> {

  enum Case {
    GROWTH,
    SHAPES,
    LIST,
    HITS,
    GROUPS,
    INGEST,
    SPLITS,
    LISTING,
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
      heap = each == Case.SPLITS || each == Case.LISTING ? "2g" : "1g";
      switch (each) {
        case GROWTH -> growth();
        case LIST -> largeList();
        case HITS -> hits();
        case GROUPS -> manyGroups();
        case INGEST -> ingest();
        case SPLITS -> manySplits();
        case LISTING -> listing();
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
            Map.of(
                "LOGSIEVE_HEAP",
                heap,
                "LOGSIEVE_CLASSPATH",
                Bench.ROOT + "/benchmarks/target/classes"));
    JsonNode record = record(output);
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

  private static JsonNode record(Path output) throws IOException {
    return Json.parse(Files.readAllBytes(output.resolve("_run.json")));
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
        List.of(record(data).path("lines").asLong()),
        output -> "SELECT count(*) FROM read_parquet(" + DuckDb.quote(output + "/part-*") + ")",
        List.of("ingest", "--input=" + data.resolve("logs"), "--schema=" + Generate.ACCESS_SCHEMA));
  }

  /** As many splits as 10 TB has. Each is a file with a record of 650 fields, and a bad line. */
  private void manySplits() throws Exception {
    int splits = bench.count(80_000);
    List<String> names =
        IntStream.range(0, 324).mapToObj(number -> "a_usual_field_name_" + number).toList();
    String members =
        names.stream().map(name -> '"' + name + "\":1").collect(joining(",", "{", "}"));
    Path logs = Files.createDirectories(bench.fresh("splits"));
    for (int file = 0; file < splits; file++) {
      if (file % 1000 == 0) {
        Files.writeString(
            logs.resolve(file + ".jsonl"),
            "{\"request\":" + members + ",\"response\":" + members + "}\n{\"request\":\n");
      } else {
        Files.createLink(
            logs.resolve(file + ".jsonl"), logs.resolve(file / 1000 * 1000 + ".jsonl"));
      }
    }
    // Small files share tasks. In the second run each has its own, as a block of HDFS does, and the
    // driver must hear the names of the 646 fields that are not read.
    for (int declared : List.of(names.size(), 1)) {
      String struct =
          names.stream()
              .limit(declared)
              .map(name -> name + ": INT")
              .collect(joining(", ", " STRUCT<", ">"));
      Path output =
          run(
              declared == 1 ? "a task for each split" : "many splits",
              List.of(
                  "ingest",
                  "--input=" + logs,
                  "--max-rejected=50%",
                  "--schema=request" + struct + ", response" + struct),
              declared == 1 ? new String[] {"--set=input.split-size=64k"} : new String[0]);
      JsonNode record = record(output);
      DuckDb.checkEqual(
          "rows, reject files and unread fields",
          List.of(splits, splits, 2 * (names.size() - declared)),
          List.of(
              record.at("/output/rows").asInt(),
              files(output.resolve("_rejected")).size(),
              record.path("fields_not_in_schema").size()));
    }
  }

  /**
   * Days of 25 folders each. All their files but one are empty, so the rest of the run is short.
   */
  private void listing() throws Exception {
    int folders = bench.count(5000);
    try (LocalHdfs hdfs = LocalHdfs.start(bench.fresh("hdfs"))) {
      Storage storage = hdfs.storage();
      String logs = storage.resolve("/logs").toString();
      Parallel.forEach(
          IntStream.range(0, folders).boxed().toList(),
          folder ->
              storage.write(
                  storage.resolve(logs + "/day=" + folder / 25 + "/part=" + folder + "/web"),
                  (folder == 0 ? "{\"n\":1}" : "").getBytes(UTF_8)));
      for (String glob : List.of("", "/day=*/*/web")) {
        Path output =
            run(
                Messages.number(folders) + " folders" + (glob.isEmpty() ? "" : " by a glob"),
                List.of("ingest", "--input=" + logs + glob, "--schema=n INT"),
                "--set=spark.hadoop.fs.hdfs.impl=" + DistantHdfs.class.getName());
        DuckDb.checkEqual(
            "files", List.of(folders), List.of(record(output).at("/input/files").asInt()));
      }
    }
  }

  /** intersect on a fifth of the crawl, from local files and from HDFS. */
  private void hdfs() throws Exception {
    Path data = bench.data("crawl");
    Path plain = linked(data, 0.2);
    List<String> job = Workload.INTERSECT.logsieve(data);
    List<Object> expected =
        DuckDb.cells(Workload.INTERSECT.digest(run("plain files", job, "--input=" + plain)));
    try (LocalHdfs hdfs = LocalHdfs.start(bench.fresh("hdfs"))) {
      Storage storage = hdfs.storage();
      for (Path file : files(plain)) {
        storage.copy(Storage.of(file), storage.resolve("/logs/" + file.getFileName()));
      }
      Path output = run("HDFS", job, "--input=" + storage.resolve("/logs"));
      DuckDb.checkEqual("HDFS", expected, DuckDb.cells(Workload.INTERSECT.digest(output)));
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
