package dev.logsieve.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.EveryStrategy;
import java.io.IOException;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;

/** Rules, new columns and dropped fields. */
class ShapeTest extends EveryStrategy {
  private Ran ingest(String schema, String... more) {
    return typed("ingest", schema, more);
  }

  @Test
  void excludesFirstThenRequiresThenDerives() throws IOException {
    writeJson(
        "in/pods/web-1/0.log",
        "{'path':'/a','status':200,'ms':'7'}",
        "{'path':'/healthz','status':999,'ms':'x'}",
        "{'status':999}",
        "{'path':'/b','ms':'slow'}",
        "{}");
    Ran ran =
        ingest(
                "path STRING, status INT, ms STRING",
                "--exclude=health=path = '/healthz'",
                "--exclude=never=status < 0",
                "--require=valid=status BETWEEN 100 AND 599",
                "--column=pod=regexp_extract(_source.file, 'pods/([^/]+)', 1)",
                "--column=millis=int(ms) -- a comment",
                ANY)
            .succeeded();
    assertRows(
        "{'path':'/a','status':200,'ms':'7','millis':7,'pod':'web-1'}",
        "{'path':null,'status':null,'ms':null,'millis':null,'pod':'web-1'}");
    assertThat(ran.out()).contains("Records excluded: 1 by health, 0 by never.");
    assertThat(counts("out")).containsExactly(5, 3, 2, 0);
    assertThat(read("out/_run.json").get("excluded")).hasToString(json("{'health':1,'never':0}"));
    assertThat(rejects("reason")).containsExactly("rule", "rule");
    assertThat(rejects("detail").get(0)).isEqualTo("valid is false");
    assertThat(rejects("detail").get(1))
        .startsWith("millis failed with CAST_INVALID_INPUT: The value 'slow'");
    assertThat(rejects("raw")).contains(json("{'status':999}"));
  }

  @Test
  void anExclusionThatIsTrueWinsOverTheErrorOfAnother() throws IOException {
    writeJson("in", "{'n':0,'skip':true}", "{'n':0}", "{'n':1}");
    ingest("n INT, skip BOOLEAN", "--exclude=a=1 / n > 5", "--exclude=b=skip", ANY).succeeded();
    assertThat(counts("out")).containsExactly(3, 2, 1, 0);
    assertRows("{'n':1,'skip':null}");
  }

  @Test
  void aValueFromThePathIsWorkedOutAgainForEachFile() throws IOException {
    writeJson("in/zone=a/1.log", "{'n':1}", "{'n':2}");
    writeJson("in/zone=b/x.log", "{'n':3}", "{'n':4}");
    writeJson("in/zone=c/3.log", "{'n':5}");
    ingest(
            "n INT",
            "--folder-columns=zone STRING",
            "--drop=zone",
            ANY,
            "--column=at=_source.offset",
            "--column=part=concat(zone, int(regexp_extract(_source.file, '(\\\\w+)[.]log', 1)))")
        .succeeded();
    assertRows(
        "{'n':1,'at':0,'part':'a1'}", "{'n':2,'at':8,'part':'a1'}", "{'n':5,'at':0,'part':'c3'}");
    assertThat(rejects("reason")).containsExactly("rule", "rule");
  }

  @Test
  void partitionsAndChecksUseTheNewColumns() throws IOException {
    writeJson("in", "{'at':'1798669800','who':'a'}");
    String[] shape = {
      "--column=at=timestamp_seconds(bigint(at))",
      "--column=geo=named_struct('land', upper(who))",
      "--set=input.time-zone=Asia/Tokyo"
    };
    ingest(
            "at STRING, who STRING",
            ArrayUtils.addAll(
                shape,
                "--partition-by=day(at) AS dt, geo.land",
                "--check=known=count(geo.land) = 1"))
        .succeeded();
    assertThat(files("out/dt=2026-12-31/land=A", "part-")).hasSize(1);
    ingest("at STRING, who STRING", ArrayUtils.addAll(shape, "--partition-by=day(geo) AS dt"))
        .failed(2, "day needs a TIMESTAMP");
    ingest("at STRING, who STRING", "--drop=who", "--partition-by=who")
        .failed(2, "who is not in the schema");
  }

  @Test
  void rulesSeeTheEnvelopeWithNoDeclaration() throws IOException {
    write(
        "in",
        json("2026-12-30T10:00:00Z stdout F {'n':1}\n2026-12-30T11:00:00Z stderr F {'n':2}\n"));
    ingest(
            "n INT",
            "--records=cri",
            "--exclude=out=_envelope.stream = 'stdout'",
            "--column=hour=hour(_envelope.time)")
        .succeeded();
    assertRows("{'n':2,'hour':11}");
    writeJson("in", "{'account':7,'Records':[{'n':1}]}");
    ingest("n INT", "--records=.Records[]", "--column=account=_envelope.account").succeeded();
    assertRows("{'n':1,'account':'7'}");
  }

  @Test
  void dropsFromStructsMapsArraysTextAndRescuedValues() throws IOException {
    writeJson(
        "in",
        "{'Token':1,'s':{'k':1,'KEY':2,'x':3},'m':{'Key':'a','x':'b'},'a':[{'key':1,'x':2}],'t':{'key':1,"
            + " 'x':[2]},"
            + "'u':'{\\'key\\':1,\\'x\\':2}','v':{'key':1},'w':{'key':1,'x':2},'w.key':3}");
    Ran ran =
        ingest(
                "s STRUCT<k: INT, key: INT>, m MAP<STRING, STRING>, a ARRAY<STRUCT<key: INT, x:"
                    + " INT>>, t STRING, u STRING, _rescued STRING",
                "--drop=token, s.key, m.key, a.key, t.key, u.key, v.key",
                "--drop=w.key",
                "--drop=tokn")
            .succeeded();
    assertRows(
        "{'s':{'k':1},'m':{'x':'b'},'a':[{'x':2}],'t':'{\\'x\\':[2]}','u':'{\\'x\\':2}','_rescued':'{\\'s\\':{\\'x\\':3},\\'w\\':{\\'x\\':2}}'}");
    assertThat(ran.out()).contains("may be misspelt: tokn\n").doesNotContain("Token", "KEY");
  }

  @Test
  void aDroppedFieldIsReadOnlyIfARuleNeedsIt() throws IOException {
    writeJson("in", "{'n':1,'pin':'x','card':'4111'}", "{'n':2,'pin':[]}");
    ingest("n INT, pin INT", "--drop=pin,card", "--column=last=right(card, 2)").succeeded();
    assertRows("{'n':1,'last':'11'}", "{'n':2,'last':null}");
  }

  @Test
  void rejectsKeepTheirTextOnlyIfItCannotHaveADroppedField() throws IOException {
    writeJson("in", "{'n':1}", "{'n':'x'}", "{'n':'x','mask':1}");
    ingest("n INT", "--column=mask='-'", ANY).succeeded();
    assertThat(rejects("raw")).containsExactly(json("{'n':'x'}"), "");
    ingest("n INT", "--drop=mask", ANY).succeeded();
    assertThat(rejects("raw")).containsExactly("", "");
    ingest("n INT", "--drop=mask", ANY, "--set=input.keep-rejected-text=true").succeeded();
    assertThat(rejects("raw")).containsExactly(json("{'n':'x'}"), json("{'n':'x','mask':1}"));
  }

  @Test
  void theOtherJobsOfARunKeepNoRejectedTextEither() throws IOException {
    writeJson("in", "{'n':1,'key':'hush'}", "{'n':'x','key':'hush'}");
    write(
        "jobs.conf",
        "input { path = \"%s/in\", schema = \"n INT\", max-rejected = 1 }\n".formatted(folder)
            + "ingest { output = \"%1$s/rows\", drop = [key], exclude.one = \"n = 1\" }\n"
                .formatted(folder)
            + "aggregate { output = \"%1$s/out\", group-by = n, format = jsonl }"
                .formatted(folder));
    assertThat(job("run", List.of("--config=~/jobs.conf")).succeeded().out())
        .doesNotContain("hush");
    assertRows("{'n':1,'count':1}");
    assertThat(rejects("raw")).containsExactly("");
    assertThat(read("rows/_run.json").at("/excluded/one").asInt()).isOne();
  }

  @Test
  void aFieldThatHasOnlyBeenNullCanBeNamedUnderAuto() throws IOException {
    writeJson("in", "{'n':1,'error':null}");
    ingest(
            "auto",
            "--column=failed=error IS NOT NULL",
            "--schema-hints=n DOUBLE, geo STRUCT<zip: STRING>")
        .succeeded();
    assertRows("{'n':1.0,'geo':null,'_rescued':null,'failed':false}");
    ingest("auto", "--column=failed=error IS NOT NULL").succeeded();
    assertRows("{'n':1.0,'geo':null,'_rescued':null,'failed':false}");
  }

  @Test
  void otherRulesNeedOverwrite() throws IOException {
    writeJson("in", "{'n':1}");
    List<String> usual = List.of("--input=~/in", "--schema=n INT", "--output=~/out");
    job("ingest", usual, "--exclude=a=n > :top", "--set=ingest.params.top=5").succeeded();
    job("ingest", usual, "--exclude=a=n > :top", "--set=ingest.params.top=5").succeeded();
    job("ingest", usual, "--exclude=a=n > :top", "--set=ingest.params.top=0")
        .failed(2, "ingest.params");
    job("ingest", usual).failed(2, "ingest.exclude");
  }

  @Test
  void anErrorLeavesNothingBehindForTheNextRecord() throws IOException {
    writeJson("in", "{'q':'a=1','k':'x'}", "{'q':'user=u&t=1&t=2','k':'x'}", "{'q':'t=3','k':'y'}");
    ingest(
            "q STRING, k STRING",
            "--drop=q,k",
            "--column=args=str_to_map(q, '&', '=')",
            "--column=pair=map(k, 1, q, 2)",
            ANY)
        .succeeded();
    assertRows(
        "{'args':{'a':'1'},'pair':{'x':1,'a=1':2}}", "{'args':{'t':'3'},'pair':{'y':1,'t=3':2}}");
  }

  @Test
  void aValueThatARuleCannotReadAndThatCannotBeRescuedIsAReject() throws IOException {
    writeJson("in", "{'ms':3}", "{'ms':2.5}", "{'ms':1,'h':{'id':'u-9','n':'x'}}");
    ingest(
            "ms INT, h STRUCT<id: INT, n: INT>, _rescued STRING",
            "--column=ms=ms * 1000",
            "--drop=h.id",
            "--exclude=erased=h.id = 9",
            ANY)
        .succeeded();
    assertRows("{'ms':3000,'h':null,'_rescued':null}");
    assertThat(rejects("detail")).containsExactly("ms (INT)", "h.id (INT)");
  }

  @Test
  void aRoundedValueAndAMisfitInAnArrayAreRejectsToo() throws IOException {
    writeJson(
        "in", "{'sum':1.5}", "{'sum':99999999999999.99}", "{'items':[{'card':1},{'card':'4-1'}]}");
    ingest(
            "sum DOUBLE, items ARRAY<STRUCT<card: INT>>, _rescued STRING",
            "--column=sum=string(sum)",
            "--drop=items.card",
            "--column=cards=size(items.card)",
            ANY)
        .succeeded();
    assertThat(rejects("detail")).containsExactly("sum (DOUBLE)", "items.card (INT)");
  }

  @Test
  void textThatIsPartlyJsonIsCutAtADroppedKey() throws IOException {
    writeJson("in", "a','Token':'hush'}", "req={'token':'hush'} resp={'n':2}", "no token here");
    ingest(
            "text STRING, _envelope STRUCT<prefix: STRING>",
            "--records=prefixed",
            "--text-field=text",
            "--drop=token")
        .succeeded();
    assertThat(lines("out").toString())
        .contains("no token here", "[dropped]")
        .doesNotContain("hush");
    ingest("n INT, _rescued STRING", "--text-field=text", "--drop=token").succeeded();
    assertThat(lines("out").toString())
        .contains("no token here", "[dropped]")
        .doesNotContain("hush");
  }

  @Test
  void aDroppedFieldCanBeNamedWhileItsParentIsNull() throws IOException {
    writeJson("in", "{'n':1,'headers':null}");
    ingest("auto", "--drop=headers.key", "--column=key=md5(headers.key)").succeeded();
    assertRows("{'n':1,'_rescued':null,'key':null}");
  }

  @Test
  void aRuleNeverMissesADroppedFieldInSilence() throws IOException {
    writeJson("in", "{'user.email':'a','h':{'key':'a','n':1}}", "{'h':{'Key':'b'}}");
    ingest("auto", "--drop=user.email", "--column=e=md5(user.email)")
        .failed(2, "cannot be resolved");
    ingest("auto", "--column=trace=get_json_object(_rescued, '$.trace')")
        .failed(2, "name it directly");
    assertThat(ingest("auto", "--drop=h.key", "--column=k=md5(h.key)").succeeded().out())
        .contains("another spelling: h.Key");
  }

  @Test
  void textIsNotTakenForBrokenJsonUnlessItHasTheKey() throws IOException {
    writeJson(
        "in",
        "{'m':'[INFO] state is \\'valid\\''}",
        "{'m':'[WARN] \\'id\\' is needed'}",
        "{'m':'{\\'id\\':\\'hush'}");
    ingest("m STRING", "--drop=m.id").succeeded();
    assertRows(
        "{'m':'[INFO] state is \\'valid\\''}", "{'m':'[WARN] \\'id\\' is needed'}", "{'m':null}");
  }

  @Test
  void textThatIsNotUtf8IsAReject() throws IOException {
    writeJson("in", "{'b':'//4='}", "{'b':'YQ=='}");
    ingest("b STRING", "--column=b=string(unbase64(b))", ANY).succeeded();
    assertRows("{'b':'a'}");
    ingest("b STRING", "--column=b=named_struct('v', map('k', array(string(unbase64(b)))))", ANY)
        .succeeded();
    assertRows("{'b':{'v':{'k':['a']}}}");
  }

  @Test
  void theSamplesNotesAndARecordsOwnSourceRespectADrop() throws IOException {
    writeJson(
        "in",
        "{'n':1,'pw':{'hush':'2026-01-01 10:00:00 CEST'},'_source':{'file':'a.pdf','user':'u'}}");
    ingest("auto", "--drop=pw").succeeded();
    ingest("auto", "--drop=pw,_source.user").failed(2, "own _source");
  }

  @Test
  void onlyPlainTextIsCutAndAlsoAtAReplacedKey() throws IOException {
    writeJson("in", "{'client':'a','text':'order {\\'id\\':5}'}", "INFO {'client':'hush','id':1}");
    ingest(
            "client STRING, text STRING",
            "--text-field=text",
            "--drop=user.id",
            "--column=client=length(client)")
        .succeeded();
    assertRows(
        "{'client':1,'text':'order {\\'id\\':5}'}",
        "{'client':null,'text':'INFO {\\'client\\':[dropped]'}");
  }

  @Test
  void aFlagAddsToTheFilesDropsWhichAlsoHoldInANewColumn() throws IOException {
    writeJson(
        "in", "{'key':'hush','body':'{\\'pw\\':\\'hush\\',\\'n\\':1}','js':'{ pw: \\'hush\\' }'}");
    write("drop.conf", "ingest.drop = [key]");
    ingest(
            "auto",
            "--config=~/drop.conf",
            "--drop=body.pw,js.pw",
            "--column=body=from_json(body, 'pw STRING, n INT')")
        .succeeded();
    assertRows("{'body':{'pw':null,'n':1},'js':null,'_rescued':null}");
  }

  @Test
  void aMessageNamesNoKeyInsideADroppedField() throws IOException {
    writeJson("in", "{'n':1,'cookies':{'a':'1','hush':'v'}}");
    Ran ran =
        ingest(
            "N INT, cookies STRUCT<a: STRING>", "--drop=cookies", "--column=x=cookies.a IS NULL");
    ran.failed(3, "The fields seen are: n");
    assertThat(ran.err()).doesNotContain("hush");
  }

  @Test
  void textIsCutInEveryStyleOfKeyAlsoIfTheFieldWasOnlyNull() throws IOException {
    write(
        "in",
        """
        {"n":1,"email":null}
        INFO {"email":"hush"}
        { a: 1, email: "hush" }
        an email: kept
        {'email': 'hush'}
        """);
    ingest("auto", "--text-field=text", "--column=email=md5(email)").succeeded();
    assertThat(lines("out").toString()).contains("an email: kept").doesNotContain("hush");
  }

  @Test
  void aMapWithAKeyTwiceAndAPartitionOutOfRangeAreRejects() throws IOException {
    writeJson(
        "in",
        "{'m':{'a':1,'a':2},'us':1}",
        "{'m':{'a':1},'us':-9223372036854775807}",
        "{'m':{'a':1},'us':1}");
    ingest(
            "m STRING, us BIGINT",
            "--column=m=from_json(m, 'MAP<STRING, INT>')",
            "--column=t=timestamp_micros(us)",
            "--partition-by=hour(t) AS h",
            ANY)
        .succeeded();
    assertThat(rejects("reason")).containsExactly("rule", "rule");
  }
}
