package dev.logsieve.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.output.record.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class YarnIT {
  private static String inputs;

  @BeforeAll
  static void upload() throws IOException {
    inputs = Day.upload(Cluster.STORAGE, "hdfs:///yarn", Day.DATE);
  }

  @ParameterizedTest
  @CsvSource({
    "spark3, cluster, rdd", "spark3, client, dataframe", "spark3, cluster, dataset",
        "spark3, client, sql",
    "spark4, client, rdd", "spark4, cluster, dataframe", "spark4, client, dataset",
        "spark4, cluster, sql"
  })
  void theOneJarGivesTheRowsOfALocalRun(String line, String mode, String strategy)
      throws Exception {
    String outputs = "hdfs:///out/" + line + "-" + strategy;
    Shell.Ended ended =
        Cluster.submit(
                line,
                "",
                "--deploy-mode",
                mode,
                "run",
                "--config",
                Day.config(inputs, outputs),
                "--date",
                Day.DATE,
                "--strategy",
                strategy)
            .succeeded();
    Day.assertAsLocal(Cluster.STORAGE, outputs, Day.JOBS);
    JsonNode record = Published.record(Cluster.STORAGE, Day.output(outputs, "ingest"));
    assertThat(record.get("strategy").asText()).isEqualTo(strategy);
    assertThat(record.at("/checks/0/values/count_if(status BETWEEN 100 AND 599)").asInt())
        .isPositive();
    assertThat(record.at("/output/writer").asText()).isEqualTo("logsieve");
    assertThat(Published.at(Cluster.STORAGE, Day.output(outputs, "ingest")).rows())
        .anyMatch(row -> row.contains("\"spans\":[{\"name\":\"db\""));
    assertThat(record.at("/versions/spark").asText())
        .isEqualTo(line.equals("spark3") ? "3.5.9" : "4.3.0");
    if (mode.equals("cluster")) {
      assertThat(Cluster.fate(ended)).isEqualTo("SUCCEEDED after 1 attempt");
    }
    assertThat(ended.said()).containsOnlyOnce("aggregate: 480 rows").doesNotContain("DAGScheduler");
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark3", "spark4"})
  void aQueryInAShippedFileRunsOnBothSparkLines(String line) throws Exception {
    String input = "/query/" + line + "/in";
    org.apache.hadoop.fs.Path events = Cluster.STORAGE.resolve(input + "-events");
    Cluster.STORAGE.createFolder(events);
    Cluster.STORAGE.write(
        Cluster.STORAGE.resolve(input),
        "{\"s\":{\"url\":\"http://A.test/\",\"n\":\"unread\"},\"t\":\"2026-12-29T20:00:00Z\"}\n"
            .getBytes(UTF_8));
    Path sql =
        Files.writeString(
            Files.createTempFile(Shell.WORK, "query, #", ".sql"),
            "SELECT url_host(s.url) AS host, t, :who AS who FROM logs WHERE to_date(t) = :date"
                + " ORDER BY t; -- it's all\n");
    Cluster.submit(
            line,
            "",
            "query",
            "--input",
            input,
            "--output",
            input + "-out",
            "--format=jsonl",
            "--schema=s STRUCT<url: STRING, n: INT>, t TIMESTAMP",
            "--sql-file=" + sql,
            "--date",
            Day.DATE,
            "--set=query.params.who=Zq7",
            "--set=spark.eventLog.enabled=true",
            "--set=spark.eventLog.dir=" + events,
            "--set=spark.eventLog.compress=false",
            "--set=spark.eventLog.rolling.enabled=false",
            "--set=input.time-zone=Asia/Tokyo")
        .succeeded();
    assertThat(new String(Cluster.STORAGE.read(Cluster.STORAGE.list(events).get(0).path()), UTF_8))
        .contains("SparkListenerTaskEnd", "SparkListenerApplicationEnd")
        .doesNotContain("Zq7");
    assertThat(Published.at(Cluster.STORAGE, input + "-out").rows())
        .containsExactly(
            "{\"host\":\"a.test\",\"t\":\"2026-12-29T20:00:00.000000Z\",\"who\":\"Zq7\"}");
  }

  @Test
  void compareRunsOnAClusterWithALocalReport() throws Exception {
    Path report = Shell.WORK.resolve("report");
    Cluster.submit(
            "spark4",
            "",
            "--deploy-mode=client",
            "compare",
            "aggregate",
            "--config=" + Day.config(inputs, "/unused"),
            "--date",
            Day.DATE,
            "--runs=1",
            "--report=file:" + report)
        .succeeded();
    JsonNode arms = Json.parse(Files.readAllBytes(report.resolve("compare.json"))).get("arms");
    assertThat(arms.findValuesAsText("result"))
        .startsWith("equal", "equal", "equal", "equal")
        .doesNotContain("failed");
  }

  private static Shell.Ended inClusterMode(String outputs, String argument) throws Exception {
    return Cluster.submit(
        "spark3",
        "",
        "intersect",
        "--config",
        Day.config(inputs, outputs),
        "--date",
        Day.DATE,
        argument);
  }

  @Test
  void aDryRunSucceedsAndWritesNothing() throws Exception {
    Shell.Ended ended = inClusterMode("/dry", "--dry-run").succeeded();
    assertThat(ended.said()).contains("Plan of intersect");
    assertThat(Cluster.fate(ended)).isEqualTo("SUCCEEDED after 1 attempt");
    assertThat(Cluster.STORAGE.entry(Cluster.STORAGE.resolve("/dry"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"spark4, cluster", "spark3, client"})
  void stoppingTheScriptStopsItsApplication(String line, String mode) throws Exception {
    String output = "/stopped/" + line + "-" + mode;
    String forever = "SELECT java_method('java.lang.Thread', 'sleep', 600000L) AS slept";
    Shell script =
        Cluster.start(
            line, "", "--deploy-mode", mode, "query", "--sql", forever, "--output", output);
    script.await(
        () ->
            Cluster.STORAGE.exists(
                Cluster.STORAGE.resolve("/stopped/.logsieve/" + line + "-" + mode)));
    assertThat(Cluster.runningApplications()).isOne();
    script.process().destroy();
    Shell.Ended ended = script.end();
    assertThat(ended.status()).as(ended.said()).isEqualTo(1);
    assertThat(ended.said()).contains("logsieve: stopped");
    assertThat(Cluster.runningApplications()).isZero();
    assertThat(Cluster.STORAGE.exists(Cluster.STORAGE.resolve(output))).isFalse();
  }

  @Test
  void aCommandThatNeedsNoSparkSucceedsToo() throws Exception {
    Shell.Ended ended =
        Cluster.submit(
                "spark4",
                "spark.yarn.stagingDir=" + Cluster.HDFS + "/staging",
                "schema",
                "--input",
                inputs + "/logs")
            .succeeded();
    assertThat(ended.said()).containsOnlyOnce("time TIMESTAMP");
    assertThat(Cluster.fate(ended)).isEqualTo("SUCCEEDED after 1 attempt");
    assertThat(
            Cluster.STORAGE.list(
                Cluster.STORAGE.resolve(
                    "/staging/" + System.getProperty("user.name") + "/.sparkStaging")))
        .noneMatch(entry -> entry.name().startsWith("logsieve"));
  }

  @ParameterizedTest
  @CsvSource({"--match=lose, 2, is not one of exact", "--max-rejected=3, 3, Too many lines"})
  void aFailureReachesTheSubmitter(String argument, int status, String message) throws Exception {
    Shell.Ended ended = inClusterMode("/failing", argument);
    assertThat(ended.status()).as(ended.said()).isEqualTo(status);
    assertThat(ended.said()).containsOnlyOnce(message).doesNotContain("exitCode", "\tat ");
    assertThat(Cluster.diagnostics(ended))
        .contains("logsieve failed with status " + status)
        .doesNotContain("exitCode", message);
    assertThat(Cluster.fate(ended)).isEqualTo("FAILED after 1 attempt");
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark3", "spark4"})
  void argumentsReachTheDriverUnchanged(String line) throws Exception {
    String text = "it's \"$HOME\" $(id) `id` \\ {{PWD}} <LOG_DIR> 河";
    ObjectNode record = Json.object().put("user agent", text);
    String input = "/arguments/" + line + "/in";
    Cluster.STORAGE.write(
        Cluster.STORAGE.resolve(input),
        (record + "\n" + Json.object().put("user agent", "other") + "\n").getBytes(UTF_8));
    Cluster.submit(
            line,
            "",
            "aggregate",
            "--input",
            input,
            "--output",
            input + "-out",
            "--format",
            "jsonl",
            "--schema",
            "`user agent` STRING",
            "--group-by",
            "`user agent`",
            "--metrics",
            "count(*) AS `n`",
            "--where",
            "`user agent` = '" + text.replace("'", "''") + "'",
            "--set",
            "spark.sql.shuffle.partitions=2")
        .succeeded();
    assertThat(Published.at(Cluster.STORAGE, input + "-out").rows())
        .containsExactly(record.put("n", 1).toString());
    assertThat(
            Published.record(Cluster.STORAGE, input + "-out")
                .get("settings")
                .get("spark.sql.shuffle.partitions")
                .asText())
        .isEqualTo("2");
  }
}
