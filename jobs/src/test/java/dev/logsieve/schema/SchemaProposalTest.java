package dev.logsieve.schema;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchemaProposalTest extends Sandbox {
  private String proposal() {
    String ddl = run("schema", "--input=~/in").succeeded().out().strip();
    typed("ingest", ddl, "--format=parquet").succeeded();
    return ddl;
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
}
