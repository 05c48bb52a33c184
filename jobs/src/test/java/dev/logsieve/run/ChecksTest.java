package dev.logsieve.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.Sandbox;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.reader.error.Messages;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks on folders and printed results. TableChecksTest has those on tables. */
class ChecksTest extends Sandbox {
  private static final String SCHEMA = "status INT, path STRING";

  @BeforeEach
  void writeInput() throws IOException {
    writeJson("in", "{'status':200,'path':'-a'}", "{'status':999,'path':''}", "{'status':200}");
  }

  private Ran ingest(String... more) {
    return typed("ingest", SCHEMA, more);
  }

  private String checks(String file) throws IOException {
    return read(file).get("checks").toString().replace('"', '\'');
  }

  @ParameterizedTest
  @EnumSource(Strategy.class)
  void aFalseCheckKeepsTheEarlierResultAndSaysWhy(Strategy strategy) throws IOException {
    String chosen = "--strategy=" + Messages.label(strategy);
    ingest(chosen, "--partition-by=status", "--check=some=COUNT(*)  > 2 -- a note").succeeded();
    String published = read("out/_run.json").toString();
    assertThat(checks("out/_run.json"))
        .isEqualTo("[{'name':'some','warning':false,'passed':true,'values':{'COUNT(*)':3}}]");

    ingest(
            chosen,
            "--partition-by=status",
            "--check=valid='🌞' != '' AND count_if(status > 599) = 0 AND max(status) < 600",
            "--check=some=count(*) > 2")
        .failed(
            3, "ingest.checks.valid is false", "count_if(status > 599) is 1", "max(status) is 999");
    assertThat(read("out/_run.json")).hasToString(published);
    JsonNode report = read(".logsieve/out/failed.json");
    assertThat(report.get("checks").findValuesAsText("passed")).containsExactly("true", "false");
    assertThat(report.at("/input/accepted").asInt()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "jsonl", "csv"})
  void everyFormatGivesTheSameValuesAndAWarningStopsNothing(String format) throws IOException {
    Ran ran =
        ingest(
            "--format=" + format,
            "--warn=odd=count(path) = 3 OR count_if(path = '-a') = 0 OR min(path) > ''");
    assertThat(ran.status()).as(ran.err()).isZero();
    assertThat(ran.err())
        .contains(
            "warning: ingest.warnings.odd is false",
            "count(path) is 2",
            "count_if(path = '-a') is 1",
            "min(path) is \"\"");
    assertThat(read("out/_run.json").at("/checks/0/passed").asBoolean(true)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "max(stauts) < 600 | stauts",
        "status < 600 | outside an aggregate",
        "count(*) | BIGINT",
        "count(*) > | Syntax error",
        "true) FROM result UNION SELECT (true | Syntax error",
        "count(*) > :rows | rows",
        "max(path) > '${date}' | write :date",
        "count(*) = (SELECT count(*) FROM logs) | logs"
      })
  void aWrongCheckIsRefusedBeforeAnyDataIsRead(String condition, String said) throws IOException {
    write("in", "not JSON\n");
    typed("query", SCHEMA, "--sql=SELECT * FROM logs", "--warn=w=" + condition)
        .failed(2, "query.warnings.w is wrong", said);
    ingest("--dry-run", "--check=c=" + condition).failed(2, "ingest.checks.c is wrong", said);
  }

  @Test
  void anArrayOrAStructIsShownAsSparkPrintsIt() {
    ingest("--check=c=size(collect_set(1)) > max(struct(status)).status")
        .failed(3, "collect_set(1) is \"[1]\"", "max(struct(status)) is \"{999}\"");
  }

  @Test
  void aFlagWithNoNameIsRefused() {
    ingest("--check=count(*) >= 1").failed(2, "NAME=SQL");
  }

  @Test
  void everyWayToWriteAnAggregateHasItsValue() throws IOException {
    List<String> calls =
        List.of(
            "count(DISTINCT status)",
            "count(*) FILTER (WHERE status BETWEEN 1 AND 300)",
            "FIRST(1 IGNORE NULLS)",
            "percentile_disc(0.5) WITHIN GROUP (ORDER BY status)");
    ingest("--check=c=abs(" + String.join(" + ", calls) + ") = (SELECT max(id) FROM range(206))")
        .succeeded();
    assertThat(read("out/_run.json").at("/checks/0/values").fieldNames())
        .toIterable()
        .containsExactlyElementsOf(calls);
  }

  @Test
  void nullPassesAndAnErrorOnAValueDoesNot() throws IOException {
    String none = "--sql=SELECT * FROM logs WHERE status = 1";
    Ran ran =
        typed(
            "query",
            SCHEMA,
            none,
            "--partition-by=path",
            "--date=2026-12-01",
            "--check=low=max(status) < 0",
            "--check=day=day(:date) = 1");
    assertThat(ran.succeeded().out())
        .contains("Checks: 2 of 2 passed, and these only because they are null: low\n");
    assertThat(checks("out/_run.json")).contains("'max(status)':null");
    typed("query", SCHEMA, none, "--check=share=count(path) / count(*) > 0")
        .failed(3, "query.checks.share", "try_divide");
  }

  private JsonNode previousRows(String output, String date, int rows) throws IOException {
    write("in", "{\"status\":200}\n".repeat(rows));
    assertThat(
            ingest(
                    "--output=~/" + output,
                    "--date=" + date,
                    "--warn=volume=count(*) >= :previous_rows / 2")
                .status())
        .isZero();
    return read(output + "/_run.json").at("/checks/0/values/:previous_rows");
  }

  @ParameterizedTest
  @CsvSource({
    "dt=2026-12-01, dt=2026-12-03, dt=2026-12-04",
    "2026-12-01/all, 2026-12-03/all, 2026-12-04/all",
    "h=1, h=9, h=10",
    "dt=1/h=22, dt=1/h=23, dt=2/h=00"
  })
  void previousRowsAreThoseOfTheNearestEarlierOutput(String first, String second, String third)
      throws IOException {
    assertThat(previousRows(first, "2026-12-01", 8).isNull()).isTrue();
    assertThat(previousRows(third, "2026-12-04", 6).asInt()).isEqualTo(8);
    assertThat(previousRows(second, "2026-12-03", 7).asInt()).isEqualTo(8);
    assertThat(previousRows(third, "2026-12-04", 6).asInt()).isEqualTo(7);
  }

  @Test
  void aFolderThatEachDayReplacesIsComparedWithTheDayBefore() throws IOException {
    assertThat(previousRows("latest", "2026-12-01", 8).isNull()).isTrue();
    assertThat(previousRows("latest", "2026-12-01", 7).isNull()).isTrue();
    assertThat(previousRows("latest", "2026-12-02", 6).asInt()).isEqualTo(7);
  }

  @Test
  void allWrongChecksAreNamedTogether() {
    ingest("--check=a=count(*)", "--warn=b=max(nothing) > 0")
        .failed(2, "checks.a is wrong", "warnings.b is wrong");
  }

  @Test
  void oneJobsCheckStopsEveryOutputOfARun() throws IOException {
    write("list", "-a\n");
    write(
        "run.conf",
        """
        input { path = "~/in", schema = "status INT, path STRING" }
        ingest { output = "~/all", checks.some = "count(*) = 3" }
        intersect { output = "~/hits", key = path, list.path = "~/list", checks.one = "max(key) = '-a'" }
        aggregate { output = "~/counts", checks.total = "sum(count) = 3" }
        queries.errors { output = "~/errors", sql = "SELECT * FROM logs WHERE status > 499", checks.none = "count(*) = 0" }
        """
            .replace("~", folder.toString()));
    run("run", "--config=~/run.conf").failed(3, "queries.errors.checks.none is false");
    assertThat(folder.toFile().list()).doesNotContain("all", "hits", "counts", "errors");
    run("run", "--config=~/run.conf", "--set=queries.errors.checks.none=count(*) = 1").succeeded();
    for (String output : List.of("all", "hits", "counts", "errors")) {
      assertThat(read(output + "/_run.json").get("checks").findValuesAsText("passed"))
          .containsExactly("true");
    }
  }

  @Test
  void aFalseCheckPrintsNoRow() {
    List<String> question =
        List.of("--input=~/in", "--sql=SELECT status FROM logs", "--check=c=max(status) < 600");
    job("query", question).failed(2, "--format csv");
    Ran ran = job("query", question, "--format=csv");
    ran.failed(3, "max(status) is 999");
    assertThat(ran.out()).isEmpty();
  }

  @Test
  void theSummaryNotesParquetColumnsThatAreAlwaysNull() throws IOException {
    writeJson("a", "{'n':1,'s':{'a':null,'b':null},'tags':null,'country':null}");
    writeJson("b", "{'n':null,'s':{'b':2},'country':null}");
    String schema =
        "n INT, s STRUCT<a: INT, b: INT>, tags ARRAY<INT>, country STRING, absent INT, _rescued"
            + " STRING";
    assertThat(
            typed(
                    "ingest",
                    schema,
                    "--input=~/[ab]",
                    "--format=parquet",
                    "--set=input.split-size=1k")
                .succeeded()
                .out())
        .contains("Null in every row: s.a, tags[], country\n", "no record has: absent");
  }
}
