package dev.logsieve.schema;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.EveryStrategy;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Drift never fails a load with --schema auto, and loses nothing. */
class AutoSchemaTest extends EveryStrategy {
  private Ran ingest(int day, String line, String... more) throws IOException {
    writeJson("logs/" + day, line);
    return job(
            "ingest",
            List.of("--input=~/logs/" + day, "--schema=auto", "--output=~/t/d=" + day),
            more)
        .succeeded();
  }

  private String columns(int day) throws IOException {
    return read("t/d=" + day + "/_run.json").at("/output/schema").asText();
  }

  private List<String> rescued(int day) throws SQLException {
    return duckDb("SELECT _rescued FROM '" + folder + "/t/d=" + day + "/**/part-*.parquet'");
  }

  @Test
  void aPartitionKeepsItsSiblingsColumnsAndAddsNewOnes() throws Exception {
    ingest(1, "{'ms':12,'error':'a','geo':{'city':'Oslo'},'gone':true}");
    ingest(5, "{'late':'text'}");
    assertThat(
            ingest(
                    2,
                    "{'ms':12.5,'ERROR':'b','geo':{'zip':7,'CITY':'x'},'geo.zip':1,'late':3,'_rescued':'own'}")
                .out())
        .contains("1 record had values rescued", "lacks: ERROR", "do not fit their type: ms");
    assertThat(columns(2))
        .isEqualTo(
            "ms BIGINT,error STRING,geo STRUCT<city: STRING, zip: BIGINT>,gone BOOLEAN,late"
                + " STRING,_rescued STRING");
    assertThat(rescued(2))
        .containsExactly(
            json("{'ms':12.5,'ERROR':'b','geo':{'CITY':'x'},'geo.zip':1,'_rescued':'own'}"));
    assertThat(read("t/d=2/_run.json").get("rescued_records").asInt()).isOne();
    ingest(2, "{'another':1}" + " ".repeat(80));
    assertThat(columns(2)).endsWith("late STRING,another BIGINT,_rescued STRING");
  }

  @Test
  void aComputedPartitionKeepsItsName() throws Exception {
    String partition = "--partition-by=day(t) AS dt, host";
    ingest(1, "{'t':'2026-12-30T10:00:00Z','host':'a','n':1}", partition);
    ingest(2, "{'t':'soon','host':'b','dt':5}", partition);
    assertThat(rescued(2)).containsExactly(json("{'t':'soon','dt':5}"));
  }

  @Test
  void theJobsOfARunMayRescueByDifferentSchemas() throws Exception {
    ingest(1, "{'n':1}");
    writeJson("logs/2", "{'n':'x','N':2}");
    job(
            "run",
            List.of(
                "--input=~/logs/2",
                "--set=input.schema=auto",
                "--set=ingest.output=~/t/d=2",
                "--set=query.output=~/out",
                "--set=query.format=jsonl",
                "--set=query.sql=SELECT * FROM logs"))
        .succeeded();
    assertThat(rescued(2)).containsExactly(json("{'n':'x','N':2}"));
    assertRows("{'n':'x','_rescued':'{\\'N\\':2}'}");
  }

  @Test
  void onlyAJobThatReadsTheColumnRescuesAndItSeesEveryField() throws IOException {
    writeJson("in", "{'n':1,'ms':2.5,'new':1}", "{'n':2,'ms':3}");
    String schema = "n INT, ms INT, _rescued STRING";
    typed("aggregate", schema, "--metrics=sum(ms) AS ms").failed(3, "2.5");
    typed("aggregate", schema, "--metrics=sum(ms) AS ms, max(_rescued) AS r").succeeded();
    assertRows("{'ms':3,'r':'{\\'ms\\':2.5,\\'new\\':1}'}");
    assertThat(typed("query", schema, "--sql=SELECT n FROM logs").succeeded().out())
        .contains("schema lacks: new");
    typed("ingest", "n INT, _rescued INT").failed(2, "_rescued must be STRING");
  }

  @Test
  void settingsThatNeedTheSchemaAreCheckedOnceItIsChosen() throws IOException {
    writeJson("in", "{'status':200}");
    typed("aggregate", "auto", "--group-by=stauts")
        .failed(2, "aggregate.group-by", "did you mean status");
    write("in", "no JSON");
    typed("aggregate", "auto").failed(3, "Found no record");
  }

  @Test
  void aFieldNamedLikeTheOutputsFolderIsRescued() throws Exception {
    ingest(1, "{'d':'own','n':1}");
    assertThat(rescued(1)).containsExactly(json("{'d':'own'}"));
  }

  @Test
  void aNumberThatADoubleRoundsIsAlsoRescued() throws Exception {
    ingest(1, "{'a':1.5,'b':1.5,'c':1.5,'s':{'list':[1.5]}}");
    ingest(
        2,
        "{'a':9007199254740993,'b':0.30000000000000004,'c':1.500000000000000000000,'s':{'list':[1,0.12345678901234567890123]}}");
    assertThat(rescued(2))
        .containsExactly(json("{'a':9007199254740993,'s':{'list':[1,0.12345678901234567890123]}}"));
    assertThat(duckDb("SELECT a::BIGINT FROM '" + folder + "/t/d=2/part-*.parquet'"))
        .containsExactly("9007199254740992");
  }

  @Test
  void aBackfillRescuesWhatALaterSiblingHasInAnotherCase() throws Exception {
    ingest(1, "{'n':1}");
    ingest(3, "{'s':{'a':1},'err':'e'}");
    ingest(2, "{'s':{'A':'q','a':2},'ERR':'E'}");
    assertThat(rescued(2)).containsExactly(json("{'s':{'A':'q'},'ERR':'E'}"));
  }

  @Test
  void aNullGetsNoColumnAndALeadingZeroIsRescued() throws Exception {
    ingest(1, "{'n':'9','retries':null,'geo':{'a':1,'b':null}}");
    assertThat(columns(1)).isEqualTo("n BIGINT,geo STRUCT<a: BIGINT>,_rescued STRING");
    assertThat(rescued(1)).containsOnlyNulls();
    ingest(2, "{'n':'007','retries':3}");
    assertThat(columns(2)).contains("retries BIGINT");
    assertThat(rescued(2)).containsExactly(json("{'n':'007'}"));
  }

  @Test
  void sparkCanReadWhatIsRescued() throws IOException {
    writeJson(
        "in", "{'n':Infinity,'a':[NaN,-Infinity,'NaN'],'long':" + "1".repeat(1001) + ",'b':7}");
    typed(
            "query",
            "n INT, _rescued STRING",
            "--sql=SELECT get_json_object(_rescued, '$.b') AS b, get_json_object(_rescued,"
                + " '$.a[1]') AS a FROM logs")
        .succeeded();
    assertRows("{'b':'7','a':'-Infinity'}");
  }

  @Test
  void aContainersTextIsPartitionedByItsEnvelopesTime() throws Exception {
    ingest(
        1,
        "2026-12-30T10:00:00Z stderr F disk full\n2026-12-30T10:00:01Z stdout F {'_envelope':5}",
        "--records=cri",
        "--text-field=message",
        "--partition-by=day(_envelope.time) AS dt");
    assertThat(
            duckDb(
                "SELECT concat_ws(' ', dt, _envelope.stream, message, _rescued) FROM '"
                    + folder
                    + "/t/d=1/*/part-*.parquet'"))
        .containsExactlyInAnyOrder(
            "2026-12-30 stderr disk full", json("2026-12-30 stdout {'_envelope':5}"));
  }

  @Test
  void aDocumentOfAnySizeHasItsEnvelope() throws Exception {
    String document = json("{'records':[" + "{'n':1},".repeat(30_000) + "{'n':1}],'after':%d}");
    write("in/plain", document.formatted(1) + document.formatted(2));
    write("in/compressed", gzip(document.formatted(3) + document.formatted(4)));
    typed(
            "aggregate",
            "auto",
            "--records=.records[]",
            "--set=input.max-line=1KiB",
            "--metrics=sum(_envelope.after) AS s")
        .succeeded();
    assertRows("{'s':300010}");
  }

  @Test
  void nestedFieldsLeaveRoomForTopLevelOnes() throws Exception {
    String wide =
        IntStream.range(0, 40).mapToObj(n -> "'f" + n + "':1").collect(joining(",", "{", "}"));
    for (int day = 1; day <= 2; day++) {
      ingest(
          day,
          IntStream.range(30 * day, 30 * day + 30)
              .mapToObj(n -> "'s" + n + "':" + wide)
              .collect(joining(",", "{", "}")));
    }
    ingest(3, "{'fresh':1,'s30':{'more':2}}");
    assertThat(columns(3)).contains("s89 MAP<STRING, STRING>", "fresh BIGINT");
    assertThat(rescued(3)).containsExactly(json("{'s30':{'more':2}}"));
  }

  @Test
  void everyRescuedValueCanBeFound() throws IOException {
    writeJson("in", "{'K':1,'k':2,'r':[{'a':1,'A':'x\\ud800','_envelope':'own'}]}");
    typed(
            "query",
            "auto",
            "--records=.r[]",
            "--sql=SELECT json_tuple(_rescued, 'A', '_envelope', '__envelope') AS (a, b, c) FROM"
                + " logs")
        .succeeded();
    assertRows("{'a':'x\ufffd','b':'own','c':'{\\'k\\':2}'}");
  }

  @Test
  void aLargeFieldOfTheEnvelopeIsRepeatedOnlyIfItIsDeclared() throws Exception {
    writeJson("in", "{'data':[{'n':1},{'n':2}],'users':'" + "x".repeat(300_000) + "','page':7}");
    typed("ingest", "auto", "--records=.data[]").failed(3, "would repeat in every row");
    typed("aggregate", "auto", "--records=.data[]", "--metrics=sum(n) AS s").succeeded();
    assertRows("{'s':3}");
    typed(
            "aggregate",
            "_envelope STRUCT<users: STRING>",
            "--records=.data[]",
            "--metrics=count(_envelope.users) AS s")
        .succeeded();
    assertRows("{'s':2}");
  }

  @Test
  void aQuantityThatHasOnlyBeenAPlaceholderGetsNoTypeYet() throws Exception {
    ingest(1, "{'user':'-','upstream_time':'-'}");
    assertThat(rescued(1)).containsExactly(json("{'upstream_time':'-'}"));
    ingest(2, "{'user':'-','upstream_time':'9.5'}");
    assertThat(columns(2)).isEqualTo("user STRING,upstream_time DOUBLE,_rescued STRING");
  }

  @Test
  void anEmptyEnvelopeIsInNobodysWay() throws Exception {
    assertThat(ingest(1, "{'Records':[{'n':1},{'n':1}]}", "--records=.Records[]").out())
        .doesNotContain("Null in");
    assertThat(
            run(
                    "query",
                    "--input=~/logs/1",
                    "--records=.Records[]",
                    "--sql=SELECT count(*) AS rows FROM (SELECT DISTINCT * FROM logs)")
                .succeeded()
                .out())
        .contains("1")
        .doesNotContain("2");
  }

  @Test
  void theEnvelopeFollowsTheRulesForNullsAndForKeysThatAreData() throws Exception {
    ingest(1, "{'r':[{'n':1}],'next':null}", "--records=.r[]");
    String users =
        IntStream.range(0, 60).mapToObj(n -> "'u" + n + "':1").collect(joining(",", "{", "}"));
    ingest(2, "{'r':[{'n':1},{'n':2}],'next':900,'users':" + users + "}", "--records=.r[]");
    assertThat(columns(2)).contains("_envelope STRUCT<next: BIGINT, users: MAP<STRING, STRING>>");
  }

  @Test
  void aContainersTimeDoesNotFollowTheApplicationsPattern() throws Exception {
    ingest(
        1,
        "2026-12-30T10:00:00.5Z stdout F {'ts':'29.12.2026 10:00'}",
        "--records=cri",
        "--set=input.timestamp-format=dd.MM.uuuu HH:mm",
        "--partition-by=day(_envelope.time) AS dt, day(ts) AS own");
    assertThat(folder.resolve("t/d=1/dt=2026-12-30/own=2026-12-29")).exists();
  }
}
