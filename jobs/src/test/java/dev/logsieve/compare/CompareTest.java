package dev.logsieve.compare;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.collections4.IterableUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

  @Test
  void theTableHasTheFastestArmFirst() throws IOException {
    String table = compare("aggregate", "--arms=stock-infer,rdd,sql").succeeded().out();
    List<JsonNode> arms = IterableUtils.toList(read("report/compare.json").get("arms"));
    List<String> byRank =
        arms.stream()
            .sorted(Comparator.comparingDouble(arm -> arm.get("ratio").asDouble()))
            .map(arm -> arm.get("name").asText())
            .toList();
    assertThat(
            table
                .lines()
                .filter(line -> line.contains(" equal "))
                .map(line -> StringUtils.split(line)[0]))
        .containsExactlyElementsOf(byRank);
  }

  @Test
  void theOrderOfAMapsEntriesIsNoDifference() throws IOException {
    String map = "{'f':1,'e':2,'d':null,'c':4,'b':5,'a':6}";
    writeJson("maps", "{'m':" + map + ",'s':{'a.b':[{'x':" + map + "},null]}}", "{}");
    compare(
            "ingest",
            "--input=~/maps",
            "--arms=dataframe,rdd",
            "--schema=m MAP<STRING, INT>, s STRUCT<`a.b`: ARRAY<MAP<STRING, MAP<STRING, INT>>>>")
        .succeeded();
    assertThat(results()).containsExactly("equal", "equal");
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
        "query | --sql=SELECT t, n % 2 AS odd, avg(n / 7) AS x, first(s) AS s FROM logs GROUP BY"
            + " ALL | --partition-by=odd",
        "aggregate | --group-by=hour(t), host(url) | --metrics=sum(n), avg(n), count_if(n > 3)"
      })
  void baselinesAgreeOnCleanData(String job, String one, String other) throws IOException {
    compare(
            job,
            one,
            other,
            "--arms=" + (job.equals("query") ? "logsieve" : "sql") + ",stock,stock-infer")
        .succeeded();
    assertThat(results()).containsExactly("equal", "equal", "equal");
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("in", "list", "report", ".logsieve");
  }

  @Test
  void aReportShowsNoRowWhereRejectedTextIsNotKept() throws IOException {
    writeJson("in", "{'n':1}", "{'n':'x','url':'secret'}");
    Ran ran = compare("ingest", ANY, "--arms=sql,stock", "--set=input.keep-rejected-text=false");
    assertThat(results()).containsExactly("equal", "differs");
    assertThat(ran.succeeded().out() + read("report/compare.json")).doesNotContain("secret");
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
    Ran ran = compare("ingest", "--set=compare.arms.short.input.max-line=16", "--arms=short,rdd");
    ran.failed(1, "Not every arm could run: short");
    assertThat(read("report/compare.json").get("equal").asBoolean()).isFalse();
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

  @Test
  void twoWaysToWriteAQueryAreProvedEqualOrNot() throws IOException {
    String sql = "--sql=SELECT DISTINCT url, double(n % 2) AS x FROM logs WHERE url != :salt";
    String salt = "--set=query.params.salt=x";
    String grouped =
        "--set=compare.arms.grouped.query.sql=SELECT url, n % 2 * 1.0000000001D AS x FROM logs"
            + " GROUP BY 1, 2";
    compare("query", sql.replace(":salt", "'x'")).succeeded();
    JsonNode arms = read("report/compare.json").get("arms");
    assertThat(arms.findValuesAsText("name")).containsExactly("logsieve", "stock");
    assertThat(arms.findValuesAsText("plan"))
        .allSatisfy(
            plan -> assertThat(plan).contains("isFinalPlan=true").doesNotContain("Initial Plan"));
    assertThat(arms.at("/0/plan").asText()).contains("BatchScan logs");
    assertThat(arms.at("/1/plan").asText()).contains(", 200)").doesNotContain("UDF");
    compare("query", sql, salt + "-pepper", grouped, "--arms=logsieve,grouped").succeeded();
    assertThat(read("report/compare.json").toString())
        .contains("HashAggregate")
        .doesNotContain("pepper");
    assertThat(read("report/compare.json").get("best_by_cpu")).hasSize(2);
    // Each URL has the same number of rows, and the same largest x.
    compare(
            "query",
            sql,
            salt,
            "--set=compare.arms.a.query.sql=SELECT url, (n % 2 + 1D) / 2 AS x FROM logs GROUP BY 1,"
                + " 2",
            "--arms=logsieve,a")
        .failed(4, "different results");
    compare(
            "query",
            sql,
            salt,
            "--set=compare.arms.a.query.sql=SELECT ulr FROM logs",
            "--arms=logsieve,a")
        .failed(2, "The arm a", "ulr");
  }

  @Test
  void armsThatRanTheSameCodeShareOneRank() throws IOException {
    String out =
        compare("intersect", "--emit=unmatched-records", "--arms=dataframe,sql,rdd", "--runs=2")
            .succeeded()
            .out();
    assertThat(out)
        .contains(
            "For dataframe, sql: matched inside the scan", "mean of their times: dataframe, sql.");
    JsonNode arms = read("report/compare.json").get("arms");
    assertThat(arms.get(0).get("ratio")).isEqualTo(arms.get(1).get("ratio"));
    assertThat(arms.findValues("same_plan"))
        .map(JsonNode::toString)
        .containsExactly("[\"sql\"]", "[\"dataframe\"]", "[]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rdd", "dataset", "sql"})
  void anArmSharesItsRankWithItsCopy(String strategy) throws IOException {
    compare(
            "aggregate",
            "--metrics=count_distinct(url)",
            "--arms=copy," + strategy,
            "--set=compare.arms.copy.strategy=" + strategy)
        .succeeded();
    assertThat(read("report/compare.json").at("/arms/0/same_plan/0").asText()).isEqualTo(strategy);
  }
}
