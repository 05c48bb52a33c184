package dev.logsieve.ingest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.EveryStrategy;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IngestTest extends EveryStrategy {
  private static final String NESTED =
      "id INT, t TIMESTAMP, d DATE, p DECIMAL(30,2), f FLOAT, ok BOOLEAN, `a.b` STRING, s STRUCT<x:"
          + " BIGINT, y: ARRAY<STRUCT<z: STRING>>>, m MAP<STRING, ARRAY<DOUBLE>>";

  @Test
  void aValueFitsOrIsARejectThatNamesIt() throws IOException {
    writeJson(
        "in",
        "{'n':'-7','p':'1.5','x':-Infinity,'b':'fAlSe','d':'2028-02-29','s':1.50}",
        "{'n':2.0e1,'p':1e2,'x':'1e-2','b':true,'d':'-','s':{'k': [1]}}",
        "{'n':'','p':NaN,'x':null,'s':'-\\ud83c'}",
        "{'n':2147483648}",
        "{'n':1.5}",
        "{'p':1.234}",
        "{'p':1000}",
        "{'b':1}",
        "{'d':'2027-02-29'}",
        "{'x':'fast'}",
        "{'s':Infinity}");
    typed("ingest", "n INT, p DECIMAL(5,2), x DOUBLE, b BOOLEAN, d DATE, s STRING", ANY)
        .succeeded();
    assertRows(
        "{'n':-7,'p':1.50,'x':'-Infinity','b':false,'d':'2028-02-29','s':'1.50'}",
        "{'n':20,'p':100.00,'x':0.01,'b':true,'d':null,'s':'{\\'k\\': [1]}'}",
        "{'n':null,'p':null,'x':null,'b':null,'d':null,'s':'-\ufffd'}");
    assertThat(rejects("reason")).hasSize(8).containsOnly("wrong_type");
    assertThat(rejects("detail"))
        .contains(
            "n (INT): 2147483648 is out of range",
            "p (DECIMAL(5,2)): 1.234 has a fraction that would be cut");
  }

  @Test
  void nestedValuesAndDrift() throws IOException {
    writeJson(
        "in",
        "{'a':[{'k':'\\n1','new':0},null,{},{'k':'\\n2'}],'m':{'x':'bad','y':2,'x':'1'},'extra':1}",
        "{'a':'-','m':{}}",
        "{'a':[{'k':1},2]}",
        "{'m':[]}");
    Ran ran =
        typed("ingest", "a ARRAY<STRUCT<k: STRING>>, m MAP<STRING, INT>, gone INT", ANY)
            .succeeded();
    assertRows(
        "{'a':[{'k':'\\n1'},null,{'k':null},{'k':'\\n2'}],'m':{'x':1,'y':2},'gone':null}",
        "{'a':null,'m':{},'gone':null}");
    assertThat(rejects("detail"))
        .containsExactly("a[] (STRUCT): 2 is not an object", "m (MAP): [] is not an object");
    assertThat(ran.out()).contains("schema lacks: a.new, extra", "no record has: gone");
  }

  @Test
  void timesAreReadInTheGivenZoneAndWrittenInUtc() throws IOException {
    writeJson(
        "in",
        "{'t':'2026-07-01 02:00:00.1234567'}",
        "{'t':'30/Jun/2026:19:00:00 -0500'}",
        "{'t':1782864000500}",
        "{'t':'0001-01-01T00:00:00Z'}");
    typed("ingest", "t TIMESTAMP", "--set=input.time-zone=Europe/Paris").succeeded();
    assertRows(
        "{'t':'2026-07-01T00:00:00.123456Z'}",
        "{'t':'2026-07-01T00:00:00.000000Z'}",
        "{'t':'2026-07-01T00:00:00.500000Z'}",
        "{'t':'0001-01-01T00:00:00.000000Z'}");
  }

  @Test
  void partitionsGetOneFileEachFromManyTasks() throws IOException {
    write(
        "in",
        IntStream.range(0, 200)
            .mapToObj(
                n ->
                    json(
                        "{'t':'2026-05-0" + (1 + n % 2) + "T23:59:00Z','k':'a/b','n':" + n + "}\n"))
            .collect(joining()));
    typed(
            "ingest",
            "t TIMESTAMP, k STRING, n INT",
            "--partition-by=day(t) AS dt, k",
            "--set=input.split-size=2k")
        .succeeded();
    assertThat(files("out", "part-"))
        .extracting(part -> folder.relativize(part.getParent()).toString())
        .containsExactly("out/dt=2026-05-01/k=a%2Fb", "out/dt=2026-05-02/k=a%2Fb");
    assertThat(lines("out")).hasSize(200);
    assertThat(read("out/_run.json").at("/output/rows").asInt()).isEqualTo(200);
  }

  @Test
  void csvKeepsTextAsText() throws IOException {
    writeJson(
        "in",
        "{'s':'=1+1','n':-1}",
        "{'s':' a,\\'b\\' ','n':null}",
        "{'s':'a\\rb','n':2}",
        "{'s':'','n':3}",
        "{'n':4}");
    typed("ingest", "s STRING, n INT", "--format=csv").succeeded();
    assertThat(lines("out"))
        .containsExactly("s,n", "'=1+1,-1", "\" a,\"\"b\"\" \",", "\"a\rb\",2", "\"\",3", ",4");
    typed("ingest", "n INT", "--format=csv").succeeded();
    assertThat(lines("out")).containsExactly("n", "-1", "\"\"", "2", "3", "4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "month(t) AS month"})
  void parquetReadsBackEqualInSparkAndDuckDb(String partitions) throws Exception {
    writeJson(
        "in",
        "{'id':1,'t':'2026-01-02T03:04:05.678901Z','d':'1500-01-01','p':1234567890123456789012345678.90,'f':0.5,'ok':true,"
            + "'a.b':'数据','s':{'x':9007199254740993,'y':[{'z':'a'},null]},'m':{'k':[1.5,null]}}",
        "{'id':2,'t':'2026-02-02T00:00:00Z'}");
    typed("ingest", NESTED, "--format=parquet", "--partition-by=" + partitions).succeeded();

    SparkSession spark = ENGINE.session(Map.of()).spark();
    Dataset<Row> expected = spark.read().schema(NESTED).json(folder.resolve("in").toString());
    Dataset<Row> stored = spark.read().parquet(folder.resolve("out").toString()).drop("month");
    assertThat(stored.schema()).isEqualTo(expected.schema());
    assertThat(stored.collectAsList())
        .containsExactlyInAnyOrderElementsOf(expected.collectAsList());

    String query =
        "SELECT concat_ws('|', id, epoch_us(t), d, p, f, ok, \"a.b\", s, m"
            + (partitions.isEmpty() ? "" : ", month")
            + ") FROM '"
            + folder
            + "/out/**/*.parquet' ORDER BY id";
    assertThat(duckDb(query))
        .containsExactly(
            "1|1767323045678901|1500-01-01|1234567890123456789012345678.90|0.5|true|数据|{'x':"
                + " 9007199254740993, 'y': [{'z': a}, NULL]}|{k=[1.5, NULL]}"
                + (partitions.isEmpty() ? "" : "|2026-01-01"),
            "2|1769990400000000" + (partitions.isEmpty() ? "" : "|2026-02-01"));
  }

  @Test
  void aValueThatCannotNameAFolderIsAReject() throws IOException {
    List<String> fitting = List.of("x".repeat(253), "/".repeat(84), "..", "_");
    List<String> others =
        List.of(
            "x".repeat(254),
            "/".repeat(85),
            "数".repeat(85),
            "a\\u0000b",
            "__HIVE_DEFAULT_PARTITION__",
            "a._COPYING_");
    writeJson(
        "in",
        Stream.concat(fitting.stream(), others.stream())
            .map(value -> "{'k':'" + value + "','n':1}")
            .toArray(String[]::new));
    typed("ingest", "k STRING, n INT", "--partition-by=k")
        .failed(3, "in:5: wrong_type: k: xxx", "cannot be a folder's name");
    typed("ingest", "k STRING, n INT", "--partition-by=k", ANY).succeeded();
    assertThat(rejects("reason")).hasSameSizeAs(others).containsOnly("wrong_type");
    assertThat(
            ENGINE
                .spark()
                .read()
                .json(folder + "/out")
                .select("k")
                .as(Encoders.STRING())
                .collectAsList())
        .containsExactlyInAnyOrderElementsOf(fitting);
  }

  @Test
  void emptyTextDoesNotMoveIntoAFoldersName() throws IOException {
    writeJson("in", "{'k':'','n':1}", "{'k':null,'n':2}");
    typed("ingest", "k STRING, n INT", "--partition-by=k")
        .failed(3, "in:1: wrong_type", "zip AS area", "table");
    typed("ingest", "k STRING, n INT", "--partition-by=k AS area").succeeded();
    assertRows("{'k':'','n':1}", "{'k':null,'n':2}");
  }
}
