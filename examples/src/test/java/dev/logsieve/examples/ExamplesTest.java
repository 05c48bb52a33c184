package dev.logsieve.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.cli.Cli;
import dev.logsieve.examples.parse.ParseDataFrame;
import dev.logsieve.examples.parse.ParseDataset;
import dev.logsieve.examples.parse.ParseRdd;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.output.record.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every example gives the rows of the production job, also where fields are missing. */
class ExamplesTest {
  private static final Engine ENGINE =
      Engine.start(Map.of("spark.master", "local[2]"), List.of(), new Abort());

  @TempDir private static Path folder;

  private static void run(String... arguments) {

    assertThat(Cli.run(Console.SILENT, new Abort(), arguments)).isEmpty();
  }

  @BeforeAll
  static void writeData() throws IOException {
    for (String kind : List.of("access", "crawl")) {
      run("generate", kind, "--size=1m", "--output=" + folder.resolve(kind));
      Files.writeString(
          folder.resolve(kind + "/logs/sparse"), "{}\n{\"host\":\"quiet.test\"}\n{\"bytes\":7}\n");
    }
    Files.writeString(
        folder.resolve("crawl/list.tsv"), "no address\t\n", StandardOpenOption.APPEND);
  }

  private static List<String> rows(Path output) {
    return ENGINE.spark().read().parquet(output.toString()).collectAsList().stream()
        .map(Row::toString)
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          intersect | Intersect | crawl  | intersect | --list=LIST                    | --format=parquet
          aggregate | Aggregate | access | aggregate | --group-by=host                | --metrics=count(*) AS requests, sum(bytes) AS bytes
          """)
  void allFourApisGiveTheProductionJobsRows(
      String name, String prefix, String data, String job, String one, String other)
      throws IOException {
    String list = folder + "/crawl/list.tsv";
    String[] shared = {
      "--config=examples/" + name + ".conf",
      "--input=" + folder.resolve(data + "/logs"),
      "--set=query.params.list=" + list
    };
    Path expected = folder.resolve(name);
    run(
        ArrayUtils.insert(
            0, shared, job, one.replace("LIST", list), other, "--output=" + expected));
    Path actual = folder.resolve(name + "-rdd");
    run(
        ArrayUtils.insert(
            0,
            shared,
            "query",
            "--class=dev.logsieve.examples." + name + "." + prefix + "Rdd",
            "--output=" + actual));
    assertThat(rows(actual)).isNotEmpty().containsExactlyInAnyOrderElementsOf(rows(expected));

    Path report = folder.resolve(name + "-report");
    run(
        ArrayUtils.insert(
            0,
            shared,
            "compare",
            "query",
            "--arms=rdd,dataframe,dataset,sql",
            "--runs=1",
            "--report=" + report));
    assertThat(
            Json.parse(Files.readAllBytes(report.resolve("compare.json")))
                .get("arms")
                .findValuesAsText("result"))
        .containsExactly("equal", "equal", "equal", "equal");
  }

  @Test
  void allFourParsersGiveTheSameRowsAndKeepABadLine() throws IOException {
    SparkSession spark = ENGINE.spark();
    List<String> bad =
        List.of(
            "{\"url\":\"cut",
            "plain text",
            "{\"status\":\"OK\"}",
            "{\"bytes\":1.5}",
            "{\"time\":\"soon\"}");
    Dataset<String> lines =
        spark.createDataset(
            ListUtils.union(
                List.of(
                    "{\"time\":\"2026-12-30T10:00:00.250+01:00\",\"url\":\"/a\",\"status\":200,\"bytes\":9,\"more\":[]}",
                    "{\"url\":null}"),
                bad),
            Encoders.STRING());
    lines.createOrReplaceTempView("lines");
    for (Dataset<Row> parsed :
        List.of(
            ParseRdd.parse(spark, lines.javaRDD()),
            ParseDataFrame.parse(lines),
            ParseDataset.parse(lines).select("time", "url", "status", "bytes", "badLine"),
            spark.sql(Files.readString(Path.of("examples/parse.sql"))))) {
      assertThat(parsed.collectAsList().stream().map(row -> row.mkString(" ")))
          .containsExactlyElementsOf(
              ListUtils.union(
                  List.of("2026-12-30T09:00:00.250Z /a 200 9 null", "null null null null null"),
                  bad.stream().map(line -> "null null null null " + line).toList()));
    }
  }
}
