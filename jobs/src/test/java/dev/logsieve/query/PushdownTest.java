package dev.logsieve.query;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.Sandbox;
import dev.logsieve.pipeline.output.record.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The work inside the scan changes no row, count or reject. The plain way is the same query with
 * that work turned off.
 */
class PushdownTest extends Sandbox {
  private static final String OFF = "--set=input.push-down=false";

  private record Answer(int status, List<String> rows, String counts, List<String> rejects) {}

  private Answer answer(String output, int status) throws IOException {
    if (status != 0) {
      return new Answer(status, List.of(), "", List.of());
    }
    JsonNode input =
        Json.parse(Files.readAllBytes(folder.resolve(output + "/_run.json"))).get("input");
    List<String> rejects = new ArrayList<>();
    for (Path file : files(output + "/_rejected", "input-")) {
      rejects.addAll(Files.readAllLines(file));
    }
    List<String> rows =
        PushdownCases.sorted(
            ENGINE.session(Map.of()).spark().read().parquet(folder + "/" + output));
    return new Answer(
        status,
        rows,
        input.get("accepted") + " and " + input.get("rejected"),
        rejects.stream().sorted().toList());
  }

  private Answer alone(String sql, String... more) throws IOException {
    return answer("out", query(sql, more).status());
  }

  private Ran query(String sql, String... more) {
    return typed(
        "query",
        PushdownCases.SCHEMA,
        ArrayUtils.addAll(
            more,
            "--format=parquet",
            "--max-rejected=100%",
            "--set=input.split-size=20KiB",
            "--sql=" + sql));
  }

  @Test
  void aQueryGivesTheSameAnswerAloneAndInRun() throws IOException {
    write(
        "in",
        PushdownCases.records(1)
            + "{\"k\":500,\"x\":\"many\"}\n{\"k\":500,\"e\":{\"n\":\"many\"}}\n{\"k\":5\n");
    List<PushdownCases.Case> cases =
        PushdownCases.ALL.stream().filter(each -> !each.overflows()).toList();
    List<String> together =
        new ArrayList<>(
            List.of(
                "--max-rejected=100%",
                "--set=ingest.output=~/records", "--set=query.format=parquet"));
    for (int index = 0; index < cases.size(); index++) {
      together.add("--set=queries.q" + index + ".output=~/q" + index);
      together.add("--set=queries.q" + index + ".sql=" + cases.get(index).sql());
    }
    job(
            "run",
            List.of("--input=~/in", "--schema=" + PushdownCases.SCHEMA),
            together.toArray(String[]::new))
        .succeeded();

    for (int index = 0; index < cases.size(); index++) {
      String sql = cases.get(index).sql();
      Answer plain = alone(sql, OFF);
      assertThat(plain.status).as(sql).isZero();
      assertThat(alone(sql)).as(sql).isEqualTo(plain);
      assertThat(answer("q" + index, 0)).as("in run: " + sql).isEqualTo(plain);
      assertThat(PushdownCases.work(query(sql, "--dry-run").out()))
          .as(sql)
          .isEqualTo(cases.get(index).workInQuery());
    }
    assertThat(query(cases.get(0).sql(), "--dry-run", OFF).out()).doesNotContain("inside the scan");
  }

  /** With -Dlogsieve.seeds=N, it tries that many. */
  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("logsieve.seeds", 3));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomQueriesGiveOneAnswerUnderRandomSettings(long seed) throws IOException {
    new PushdownComparison(ENGINE.spark(), folder, seed).run();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void simpleConditionsAreTestedBeforeACast(boolean generatesCode) throws IOException {
    writeJson("in", "{'s':'x','k':1}", "{'s':'x'}", "{'s':'7','k':2}", "broken");
    for (String simple :
        List.of(
            "k = 2",
            "(k = 2 OR l = 1)",
            "k IS NOT NULL AND (s = '7' OR l IS NULL) AND NOT k <=> 1")) {
      for (String isOn : List.of("true", "false")) {
        Answer answer =
            alone(
                "SELECT k FROM logs WHERE int(s) BETWEEN 2 AND 9 AND " + simple,
                "--set=input.push-down=" + isOn,
                "--set=spark.sql.codegen.wholeStage=" + generatesCode);
        assertThat(answer.rows)
            .as(simple + " with push-down " + isOn)
            .containsExactly(json("{'k':2}"));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "9223372036854775807, 1",
        "9223372036854775807, 1, -5",
        "-9223372036854775808, 7, -8"
      })
  void aSumThatOverflowsFailsAsItDoesInSpark(String values) throws IOException {
    write(
        "in",
        Stream.of(values.split(", ")).map(value -> "{\"l\":" + value + "}\n").collect(joining()));
    query("SELECT sum(l) AS total FROM logs", OFF).failed(3, "overflow");
    query("SELECT sum(l) AS total FROM logs").failed(3, "overflow");
  }

  @Test
  void aQueryWithRandomOrCurrentValuesKeepsItsFiltersInOrder() throws IOException {
    write("in", PushdownCases.records(2));
    for (String filter : List.of("rand(7) < 0.5 AND k = 1", "t < current_timestamp()")) {
      assertThat(query("SELECT k FROM logs WHERE " + filter, "--dry-run").succeeded().out())
          .doesNotContain("inside the scan");
    }
  }
}
