package dev.logsieve.compare;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompareTest extends Sandbox {
  private static final String TYPED =
      "--schema=t TIMESTAMP, url STRING, n INT, s STRUCT<a: ARRAY<INT>>";

  @BeforeEach
  void writeInputs() throws IOException {
    write(
        "in",
        IntStream.range(0, 30)
            .mapToObj(
                n ->
                    json(
                        "{'t':'2026-01-01T0"
                            + n % 3
                            + ":30:00Z','url':'"
                            + url(n % 9)
                            + "','n':"
                            + n
                            + ",'s':{'a':[1]}}\n"))
            .collect(joining()));
    write("list", listOf(1, 2, "<b>x</b>"));
  }

  private Ran compare(String job, String... more) {
    List<String> defaults =
        List.of(
            "--input=~/in",
            "--report=~/report",
            "--runs=1",
            job.equals("intersect") ? "--list=~/list" : TYPED);
    return job("compare " + job, defaults, more);
  }

  private List<String> results() throws IOException {
    return read("report/compare.json").get("arms").findValuesAsText("result");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "intersect | --emit=records | --match=domain",
        "intersect | --emit=matches | --match=prefix",
        "intersect | --emit=entry-counts | --match=host",
        "intersect | --emit=unmatched-entries | --format=csv",
        "ingest | --partition-by=hour(t) | --format=csv",
        "aggregate | --group-by=hour(t), host(url) | --metrics=sum(n), avg(n), count_if(n > 3)"
      })
  void baselinesAgreeOnCleanData(String job, String one, String other) throws IOException {
    compare(job, one, other, "--arms=sql,stock,stock-infer").succeeded();
    assertThat(results()).containsExactly("equal", "equal", "equal");
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("in", "list", "report", ".logsieve");
  }

  @Test
  void aBaselineThatDiffersIsShownAsTextAndCannotWin() throws IOException {
    write("in", pages(1) + pages("<b>x</b>").strip() + " trailing\n");
    compare("intersect", ANY, "--runs=2").succeeded();
    JsonNode json = read("report/compare.json");
    assertThat(json.get("equal").asBoolean()).isTrue();
    assertThat(results()).containsExactly("equal", "equal", "equal", "equal", "differs");
    assertThat(json.at("/arms/4/wall_ms")).hasSize(2);
    assertThat(Files.readString(folder.resolve("report/report.html")))
        .contains("&lt;b&gt;x")
        .doesNotContain("<b>x");
  }

  @Test
  void namedArmsMayDifferInAnyJobSetting() throws IOException {
    String plain = "--set=compare.arms.plain.spark.sql.adaptive.enabled=false";
    Ran ran =
        compare(
            "intersect",
            plain,
            "--set=compare.arms.wide.intersect.match=host",
            "--arms=dataframe,plain,wide");
    ran.failed(4, "different results");
    assertThat(ran.out()).contains("wide has 7 rows that dataframe lacks", "+ " + url(0));
    assertThat(read("report/compare.json").get("arms").findValuesAsText("plan"))
        .extracting(plan -> plan.contains("AdaptiveSparkPlan"))
        .containsExactly(true, false, true);
  }

  @Test
  void anArmThatFailsLeavesTheOthersMeasured() throws IOException {
    Ran ran =
        compare("ingest", "--set=compare.arms.short.input.max-line=16", "--arms=short,rdd")
            .succeeded();
    assertThat(ran.out()).contains("short failed", "too_long");
    assertThat(results()).containsExactly("failed", "equal");
    compare("ingest", "--set=input.max-line=16").failed(3, "too_long");
    assertThat(results()).containsExactly("failed", "equal");
  }

  @Test
  void refusesWhatItCouldNotHonour() {
    compare(
            "ingest",
            "--set=compare.arms.a.spark.serializer=x",
            "--set=compare.arms.a.intersect.match=host",
            "--arms=a,rrd",
            "--runs=0")
        .failed(2, "cannot change", "no effect", "'rrd' is not one of", "compare.runs");
    compare("ingest", "--report=~").failed(2, "overlaps");
  }

  @Test
  void theBaselineReadsKeysInArraysToo() throws IOException {
    writeJson(
        "in", "{'a':{'b':[{'u':['" + url(1) + "','x']},{'u':['" + url(2) + "']}]}}", "{'a':{}}");
    compare("intersect", "--key=a.b[].u[]", "--emit=records", "--arms=sql,stock").succeeded();
    assertThat(results()).containsExactly("equal", "equal");
  }
}
