package dev.logsieve.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.EveryStrategy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Logs in the forms that need --records. */
class RecordFormsTest extends EveryStrategy {
  private static final String TIME = "2026-12-30T10:00:00.123456789Z";

  /** Each has records whose n add up to 3. Quotes are typed as ', and escaped ones as `. */
  private static final Map<String, String> SAMPLES =
      Map.ofEntries(
          Map.entry(
              "CloudTrail",
              "{'Records':[{'eventVersion':'1.09','n':1},{'eventVersion':'1.09','n':2}]}"),
          Map.entry(
              "CloudWatch Logs, through a subscription",
              "{'messageType':'CONTROL_MESSAGE','logEvents':[{'id':'','message':'CWL CONTROL"
                  + " MESSAGE'}]}{'logGroup':'web','logEvents':[{'id':'1','message':'{`n`:1}\\n"
                  + "'},{'id':'2','message':'{`n`:2}'}]}"),
          Map.entry("Firehose", "{'n':1}{'n':2}"),
          Map.entry(
              "Azure Monitor, in a storage account",
              "{ 'category': 'Audit', 'n': 1}\r\n{ 'category': 'Audit', 'n': 2}"),
          Map.entry("Azure Event Hubs and flow logs", "{'records':\n[\n{'n':1}\n,\n{'n':2}\n]}"),
          Map.entry(
              "Google Cloud Logging, in a bucket",
              "{'insertId':'a','n':1}\n{'insertId':'b','n':2}\n"),
          Map.entry(
              "Google Cloud Logging, downloaded as JSON",
              "[\n  {\n    'n': 1\n  },\n  {\n    'n': 2\n  }\n]"),
          Map.entry(
              "OpenTelemetry's file exporter",
              "{'resourceLogs':[{'resource':{},'scopeLogs':[{'scope':{},'logRecords':[{'n':1},{'n':2}]}]}]}\n"),
          Map.entry(
              "Docker's `json-file` driver",
"""
{'log':'{`n`:','stream':'stdout','time':'T'}
{'log':'Ready\\n','stream':'stderr','time':'T'}
{'log':'3}\\n','stream':'stdout','time':'T'}
"""),
          Map.entry(
              "Kubernetes, on containerd or CRI-O",
              TIME + " stdout P {'n':\n" + TIME + " stderr F Ready\n" + TIME + " stdout F 3}\n"),
          Map.entry("Fluentd's `out_file`", TIME + "\tweb\t{'n':1}\n" + TIME + "\tweb\t{'n':2}\n"),
          Map.entry(
              "syslog",
"""
Dec 30 10:00:01 web1 app[7]: @cee: {'n':3}
Dec 30 10:00:02 web1 cron[9]: started
"""));

  private static String sample(String typed) {
    return json(typed).replace("`", "\\\"");
  }

  static Stream<Arguments> sourcesOfTheManual() throws IOException {
    String manual =
        Files.readString(Path.of(System.getProperty("project.root"), "docs/records.md"));
    return StringUtils.substringBetween(manual, "| Source | Flags |\n|---|---|\n", "\n\n")
        .lines()
        .map(row -> StringUtils.split(row, '|'))
        .map(cells -> Arguments.of(cells[0].strip(), cells[1].replaceAll("[`']|none", "").strip()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("sourcesOfTheManual")
  void readsEachSourceOfTheManualAndSuggestsItsForm(String source, String flags)
      throws IOException {
    write("in", sample(SAMPLES.get(source)));
    String[] typed = StringUtils.split(flags);
    typed("aggregate", "n INT", ArrayUtils.add(typed, "--metrics=sum(n) AS n")).succeeded();
    assertRows("{'n':3}");
    if (typed.length > 0) {
      String form = "--records " + (typed[1].startsWith(".") ? "'" + typed[1] : typed[1]);
      typed("ingest", "n INT").failed(3, form);
      assertThat(run("schema", "--input=~/in").err()).contains(form);
      assertThat(run(ArrayUtils.addAll(new String[] {"schema", "--input=~/in"}, typed)).out())
          .contains("n BIGINT");
    }
  }

  @Test
  void theInnermostEnvelopeWinsWhereverItsFieldsAre() throws IOException {
    writeJson(
        "in",
        "{'a':[{'b':[{'n':1},{'n':'x'}],'tag':'inner'},{'b':[{'n':2,'_envelope':7}]},{}],",
        " 'tag':'outer', 'o': {",
        " 'k': 5}}");
    typed(
            "ingest",
            "n INT, _envelope STRUCT<tag: STRING, o: STRUCT<k: INT>>",
            "--records=.a[].b[]",
            ANY)
        .succeeded();
    assertRows(
        "{'n':1,'_envelope':{'tag':'inner','o':{'k':5}}}",
        "{'n':2,'_envelope':{'tag':'outer','o':{'k':5}}}");
    assertThat(rejects("raw")).containsExactly(json("{'n':'x'}"), "{}");
    assertThat(rejects("reason")).containsExactly("wrong_type", "missing_path");
    assertThat(counts("out")).containsExactly(4, 2, 2, 0);
  }

  @Test
  void onlyAJobThatReadsTheEnvelopeNeedsItToFit() throws IOException {
    writeJson(
        "in",
        "{'r':[" + "{'n':1},".repeat(20) + "{'n':1}],'tag':'" + "long".repeat(20) + "'}",
        "{'r':[{'n':5}],'tag':'short'}");
    job(
            "run",
            List.of(
                "--input=~/in",
                "--records=.r[]",
                "--format=jsonl",
                ANY,
                "--set=input.max-line=64",
                "--set=input.split-size=64",
                "--set=input.schema=n INT, _envelope STRUCT<tag: STRING>",
                "--set=aggregate.output=~/sum",
                "--set=aggregate.metrics=sum(n) AS n",
                "--set=query.output=~/out",
                "--set=query.sql=SELECT n, _envelope.tag FROM logs"))
        .succeeded();
    assertThat(lines("sum")).containsExactly(json("{'n':26}"));
    assertRows("{'n':5,'tag':'short'}");
    assertThat(rejects("reason")).hasSize(21).containsOnly("too_long");
  }

  @Test
  void intersectWritesAPrettyRecordOnOneLine() throws IOException {
    writeJson(
        "in",
        "[",
        "  {",
        "    'url': '" + url(1) + "',",
        "    'tags': [",
        "      'a b'",
        "    ]",
        "  }",
        "]");
    write("list", listOf(1));
    intersect("--records=.[]", "--emit=records").succeeded();
    assertRows("{'url': '" + url(1) + "','tags': ['a b']}");
  }

  @Test
  void plainTextIsARecordOnlyWithATextField() throws IOException {
    write("in", "{\"n\":1}\n[main] \"up\" C:\\\n{\"broken\n\0\0\n");
    typed("ingest", "n INT, text STRING", ANY).succeeded();
    assertRows("{'n':1,'text':null}");
    typed("ingest", "n INT, text STRING", ANY, "--text-field=text").succeeded();
    assertRows("{'n':1,'text':null}", "{'n':null,'text':'[main] \\'up\\' C:\\\\'}");
    assertThat(rejects("raw")).containsExactly("{\"broken", "\0\0");
  }

  @Test
  void aWrongFormIsAUsageError() {
    typed("ingest", "n INT", "--records=Records[]").failed(2, "input.records", ".Records[]");
    typed("ingest", "n INT", "--records=.a[0]").failed(2, "input.records");
  }

  @Test
  void aLineIsTextUnlessItBeginsLikeAnObject() throws IOException {
    write(
        "in",
        """
        { port: 3000 }{"n":7}
        {'user': 7}
        {
        { "n": 1 }
        { "n": 2,
        2026-12-30 INFO {"n":3}
        """);
    Ran ran = typed("ingest", "n INT, m STRING", "--text-field=m", ANY).succeeded();
    assertThat(ran.out()).contains("end with a JSON object, whose fields were not read: 2");
    assertThat(lines("out"))
        .hasSize(5)
        .filteredOn(row -> row.contains("\"m\":null"))
        .containsExactly(json("{'n':1,'m':null}"));
    assertThat(rejects("raw")).containsExactly("{ \"n\": 2,");
  }

  @Test
  void aRecordThatIsCutAfterItsBraceIsNoText() throws IOException {
    writeJson("in", "{{'n':1}{'n':2}{'n':3}");
    typed("ingest", "n INT, m STRING", "--text-field=m", ANY).succeeded();
    assertRows("{'n':2,'m':null}", "{'n':3,'m':null}");
  }

  @Test
  void aDocumentThatIsCutInANumberOrAStringIsAReject() throws IOException {
    String whole = "{'r':[{'m':'whole'}],'count':12}";
    writeJson("in", "{'count':1" + whole, "{'r':[{'m':'charged 12" + whole + whole);
    typed("ingest", "m STRING", "--records=.r[].m", "--text-field=m", ANY).succeeded();
    assertRows("{'m':'whole'}");
    assertThat(String.join("", rejects("raw")))
        .contains("charged 12")
        .containsPattern("(?s)(whole.*){2}");
  }

  @Test
  void underAPathALineOfTextIsKeptWhole() throws IOException {
    write("in", "[INFO] starting\n{\"m\":\"json\"}\n\tat Main\n");
    typed("ingest", "m STRING", "--records=.", "--text-field=m").succeeded();
    assertRows("{'m':'[INFO] starting'}", "{'m':'json'}", "{'m':'\\tat Main'}");
  }
}
