package dev.logsieve.schema;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchemaProposalTest extends Sandbox {
  private String proposal() throws IOException {
    Ran proposed = run("schema", "--input=~/in");
    assertThat(proposed.err()).startsWith("Read all ");
    write("schema.ddl", "\ufeff" + proposed.out());
    run("ingest", "--input=~/in", "--schema-file=~/schema.ddl", "--output=~/out", "--overwrite")
        .succeeded();
    return proposed.out().strip();
  }

  @Test
  void proposesTheNarrowestTypeThatTakesEverySample() throws IOException {
    writeJson(
        "in/a",
        "{'n':1,'x':1,'zip':'0042','at':'2026-01-01','ts':1767225600,'mixed':1,'none':null,'empty':{},'list':[],'a.b':{'`':true},'':0,'from':'-'}");
    write(
        "in/b.gz",
        gzip(
            json(
                "{'n':'-','x':0.5,'at':'2026-01-01T10:00:00Z','mixed':{'a':1},'list':[{'k':18446744073709551616}],'from':2,'N':1}")));
    assertThat(proposal())
        .isEqualTo(
            "n BIGINT, x DOUBLE, zip STRING, at TIMESTAMP, ts TIMESTAMP, mixed STRING, none STRING,"
                + " empty MAP<STRING, STRING>, list ARRAY<STRUCT<k: DECIMAL(38,0)>>, `a.b`"
                + " STRUCT<````: BOOLEAN>, `` BIGINT, from BIGINT, N BIGINT");
  }

  @Test
  void takesWideDeepAndDataKeyedRecords() throws IOException {
    String wide =
        IntStream.range(0, 600).mapToObj(n -> "'f" + n + "':{'v':" + n + "}").collect(joining(","));
    writeJson(
        "in",
        "{" + wide + ",'byId':{" + wide + "},'deep':" + "[".repeat(400) + "]".repeat(400) + "}");
    assertThat(proposal()).contains("f599 STRUCT<v: BIGINT>", "byId MAP<STRING, STRING>");
  }

  @Test
  void aJobWithNoSchemaStopsAndProposesOne() throws IOException {
    writeJson("in", "{'id':1,'Title':'a'}");
    run("aggregate", "--input=~/in", "--output=~/out")
        .failed(2, "--schema 'id BIGINT, Title STRING'");
    typed("ingest", "id INT, title STRING").failed(3, "title, but Title appears");
    typed("ingest", "other INT").failed(3, "Title, id");
  }

  @Test
  void findsTimesByTheirNamesAndKeepsEveryDigit() throws IOException {
    writeJson(
        "in",
        "{'EdgeStartTimestamp':1798689906250000000,'timeUnixNano':'1798689906000000000','created_at':0,'bytes':1798689906,'uptime':1798689906,'never_at':0,"
            + "'born':{'$date':{'$numberLong':'5'}},'day':'0000-00-00','amount':12345678901234567.89,'ratio':0.30000000000000004,'id':9007199254740993}",
        "{'created_at':1798689906,'day':'2026-12-31','amount':1.125,'id':0.5,'huge':1e400,'limit':Infinity,'odd':Infinity}",
        "{'odd':'text'}");
    assertThat(proposal())
        .isEqualTo(
            "EdgeStartTimestamp TIMESTAMP, timeUnixNano TIMESTAMP, created_at TIMESTAMP, bytes"
                + " BIGINT, uptime BIGINT, never_at BIGINT, born TIMESTAMP, day DATE, amount"
                + " DECIMAL(38,3), ratio DOUBLE, id DECIMAL(38,1), huge STRING, limit DOUBLE");
  }

  @Test
  void pointsToTheZoneAndNamesWhatItLeavesOut() throws IOException {
    writeJson("in", "{'t':'2026-12-30 10:00:00 CET','\\u001b[2J':1}");
    Ran proposed = run("schema", "--input=~/in");
    assertThat(proposed.out()).isEqualToIgnoringNewLines("t STRING");
    assertThat(proposed.err())
        .contains("abbreviation: t. Set input.time-zone", "leaves out `?[2J`");
    assertThat(run("schema", "--input=~/in", "--set=input.time-zone=Europe/Oslo").out())
        .startsWith("t TIMESTAMP");
  }

  @Test
  void hasAtMost2000Leaves() throws IOException {
    String wide =
        IntStream.range(0, 250).mapToObj(n -> "'f" + n + "':1").collect(joining(",", "{", "}"));
    writeJson(
        "in",
        IntStream.range(0, 9).mapToObj(n -> "{'s" + n + "':" + wide + "}").toArray(String[]::new));
    assertThat(proposal())
        .startsWith("s0 MAP<STRING, STRING>, s1 MAP<STRING, STRING>, s2 STRUCT<f0: BIGINT");
  }

  @Test
  void takesNoDurationOrIdForATime() throws IOException {
    writeJson(
        "in",
        "{'OriginResponseTime':1500000000,'db_time_ns':1987654321,'candidate':1767225600,'time_ms':1767225600000}");
    assertThat(proposal())
        .isEqualTo(
            "OriginResponseTime BIGINT, db_time_ns BIGINT, candidate BIGINT, time_ms TIMESTAMP");
  }

  @Test
  void namesARecordThatIsNotUtf8() throws IOException {
    write("in", json("{'ua':'café'}\n{'ua':'ok'}").getBytes(StandardCharsets.ISO_8859_1));
    assertThat(run("schema", "--input=~/in").err())
        .contains("1 that a job would reject", "not UTF-8");
  }
}
