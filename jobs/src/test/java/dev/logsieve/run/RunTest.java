package dev.logsieve.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.PATH;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.EveryStrategy;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.spark.SparkEvents;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunTest extends EveryStrategy {
  private Ran runAll(String... more) throws IOException {
    write(
        "all.conf",
        """
        input { path = "~/in", schema = "url STRING, n INT", max-rejected = 2 }
        ingest { output = "~/a[1]/records", format = jsonl }
        intersect { output = "~/hits", list.path = "~/list", emit = records }
        aggregate { output = "~/out", format = jsonl }
        """
            .replace("~", folder.toString()));
    return job("run", List.of("--config=~/all.conf"), more);
  }

  @BeforeEach
  void writeInputs() throws IOException {
    writeJson(
        "in",
        "{'url':'a.test','n':'x'}",
        "{'url':'a.test','n':1}",
        "{'url':['b.test']}",
        "{'url':'b.test'}",
        "");
    write("list", "a.test\n");
  }

  @Test
  void eachJobGivesFromOneReadingWhatItGivesAlone() throws IOException {
    runAll("--set=input.split-size=30").succeeded();
    assertThat(lines("a[1]/records")).hasSize(3);
    assertThat(lines("hits"))
        .containsExactlyInAnyOrder(
            json("{'url':'a.test','n':'x'}"), json("{'url':'a.test','n':1}"));
    assertRows("{'count':4}");
    for (Map.Entry<String, String> job :
        Map.of("ingest", "a[1]/records", "intersect", "hits", "aggregate", "out").entrySet()) {
      String output = job.getValue();
      job(job.getKey(), List.of("--config=~/all.conf", "--output=~/alone", "--overwrite"))
          .succeeded();
      assertThat(lines(output)).containsExactlyInAnyOrderElementsOf(lines("alone"));
      assertThat(counts(output)).isEqualTo(counts("alone"));
      assertThat(files(output, "input-")).hasSameSizeAs(files("alone", "input-"));
      assertThat(read(output + "/_run.json").at("/metrics/json_bytes_read").asLong())
          .isEqualTo(Files.size(folder.resolve("in")));
    }
    runAll("--set=intersect.emit=keys", "--overwrite").succeeded();
    assertThat(lines("hits")).containsExactly("a.test");
  }

  @Test
  void sparksUiSaysWhatEachJobAndStageIsFor() throws Exception {
    Set<String> descriptions = ConcurrentHashMap.newKeySet();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onStageSubmitted(SparkListenerStageSubmitted stage) {
            descriptions.add(
                String.valueOf(stage.properties().getProperty("spark.job.description")));
            descriptions.add(stage.stageInfo().name());
          }
        };
    SparkEvents.awaitListeners(ENGINE.context());
    ENGINE.context().sc().addSparkListener(listener);
    try {
      runAll("--date=2026-12-30").succeeded();
    } finally {
      ENGINE.context().sc().removeSparkListener(listener);
    }
    assertThat(descriptions)
        .contains("logsieve 2026-12-30: intersect: build the filter from the list")
        .anyMatch(text -> text.matches("logsieve 2026-12-30: \\w+: read the input, and write"))
        .anyMatch(text -> text.matches("logsieve 2026-12-30: \\w+: work on its spool, and write"))
        .noneMatch(text -> text.equals("null") || text.contains(".java"));
  }

  @Test
  void theSummaryCanEndWithEachOutputsCountsAsJson() throws IOException {
    String last =
        StringUtils.substringAfterLast(runAll("--print-counts").succeeded().out().strip(), "\n");
    JsonNode counts = Json.parse(last.getBytes(UTF_8));
    assertThat(counts.fieldNames()).toIterable().containsOnly("ingest", "intersect", "aggregate");
    assertThat(counts.get("intersect"))
        .hasToString(
            json(
                "{'date':null,'output':'"
                    + folder.toRealPath()
                    + "/hits','rows':2,'lines':5,'accepted':3,'rejected':1,'blank':1,"
                    + "'rescued':0,'excluded':0,'held_files':0,'waiting_files':0,"
                    + "'added_columns':[],'warnings':[]}"));
  }

  @Test
  void theScanWritesAnIngestUnlessItsStrategyHasLambdas() throws Exception {
    writeJson(
        "in",
        "{'url':'a.test','a b':{'t':['1500-01-02T03:04:05Z',null]}}",
        "{'url':'b.test','a b':7}",
        "{'url':'c.test'}");
    String[] more = {
      "--schema=url STRING, `a b` STRUCT<t: ARRAY<TIMESTAMP>>",
      "--set=ingest.format=parquet",
      "--set=ingest.output=~/records",
      "--set=input.split-size=40",
      "--set=spark.sql.parquet.compression.codec=zstd"
    };
    assertThat(runAll(ArrayUtils.add(more, "--dry-run")).succeeded().out())
        .matches(
            plan ->
                plan.contains("Its files are written while the input is read")
                    == strategy.isDeclarative());
    runAll(more).succeeded();
    job(
            "ingest",
            List.of("--config=~/all.conf"),
            ArrayUtils.add(ArrayUtils.remove(more, 2), "--output=~/alone"))
        .succeeded();

    String rows =
        "SELECT stored::VARCHAR FROM read_parquet('"
            + folder
            + "/%s/part-*') AS stored ORDER BY ALL";
    assertThat(duckDb(rows.replace("%s", "records")))
        .hasSize(2)
        .isEqualTo(duckDb(rows.replace("%s", "alone")));
    assertThat(counts("records")).isEqualTo(counts("alone"));
    assertThat(files("records", "input-"))
        .singleElement(PATH)
        .hasSameTextualContentAs(files("alone", "input-").get(0));
    for (String field : List.of("schema", "rows", "writer")) {
      assertThat(read("records/_run.json").get("output").get(field))
          .isEqualTo(read("alone/_run.json").get("output").get(field));
    }
    assertThat(files("records", "part-"))
        .isNotEmpty()
        .allMatch(file -> file.toString().endsWith(".zstd.parquet"));
    assertRows("{'count':3}");
  }

  @Test
  void anIngestWithNoRowsStillHasItsColumns() throws Exception {
    write("in", "\n");
    runAll(
            "--set=ingest.format=parquet",
            "--set=ingest.output=~/records",
            "--set=input.allow-empty=true")
        .succeeded();
    assertThat(
            duckDb(
                "SELECT column_name FROM (DESCRIBE FROM read_parquet('"
                    + folder
                    + "/records/part-*'))"))
        .containsExactly("url", "n");
  }

  @Test
  void nothingIsPublishedIfTheLastJobFails() throws IOException {
    writeJson("in", "{'url':'a.test','n':9223372036854775807}", "{'n':1}");
    runAll("--schema=url STRING, n BIGINT", "--set=aggregate.metrics=sum(n)")
        .failed(3, "overflows");
    assertThat(files("", "part-")).isEmpty();
  }

  @Test
  void outputsMustNotOverlap() throws IOException {
    runAll("--set=aggregate.output=~/hits/stats").failed(2, "overlap");
  }

  @Test
  void aSpooledJobKeepsEveryTypeAndFailsByItsOwnRejects() throws IOException {
    writeJson(
        "in",
        "{'url':'a.test','n':1,'t':'1500-01-02T03:04:05Z','p':12345678901234567890.5,'s':{'a':[1]}}",
        "{'url':'b.test','n':'x'}");
    String[] more = {
      "--schema=url STRING, n INT, t TIMESTAMP, p DECIMAL(30,1), s STRUCT<a: ARRAY<INT>>",
      "--set=intersect.emit=unmatched-records",
      "--set=aggregate.metrics=max(t), sum(p)"
    };
    runAll(more).succeeded();
    assertThat(lines("a[1]/records"))
        .containsExactly(
            json(
                "{'url':'a.test','n':1,'t':'1500-01-02T03:04:05.000000Z','p':12345678901234567890.5,'s':{'a':[1]}}"));
    assertRows("{'max_t':'1500-01-02T03:04:05.000000Z','sum_p':12345678901234567890.5}");
    assertThat(lines("hits")).hasSize(1);
    runAll(ArrayUtils.add(more, "--max-rejected=0"))
        .failed(3, "ingest: Too many", "in:2", "n (INT)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "keys",
        "records",
        "unmatched-records",
        "entries",
        "unmatched-entries",
        "matches",
        "entry-counts"
      })
  void everyEmitGivesInARunWhatItGivesAlone(String emit) throws IOException {
    write("list", "a.test\nc.test\n");
    String[] more = {
      "--set=intersect.emit=" + emit, "--set=intersect.match=domain", "--format=jsonl"
    };
    runAll(more).succeeded();
    job("intersect", List.of("--config=~/all.conf", "--output=~/alone"), more).succeeded();
    assertThat(lines("hits")).isNotEmpty().containsExactlyInAnyOrderElementsOf(lines("alone"));
  }
}
