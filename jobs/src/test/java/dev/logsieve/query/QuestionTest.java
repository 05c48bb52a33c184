package dev.logsieve.query;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Questions with no output and no schema. */
class QuestionTest extends Sandbox {
  @BeforeEach
  void writeLogs() throws IOException {
    writeJson(
        "in",
        IntStream.range(0, 300)
            .mapToObj(n -> "{'n':" + n + ",'user':" + n % 2 + ",'note':'\\u001b[2J\u009b'}")
            .toArray(String[]::new));
  }

  private Ran ask(String sql, String... more) {
    return job("query", List.of("--input=~/in", "--sql=" + sql), more);
  }

  @Test
  void printsATableAndWritesNothing() {
    assertThat(
            ask("SELECT user, count(*) AS n, avg(n) AS n FROM logs GROUP BY ALL ORDER BY 1")
                .succeeded()
                .out()
                .lines())
        .containsExactly("  user    n    n", "     0  150  149", "     1  150  150");
    assertThat(run("aggregate", "--input=~/in", "--output=-").succeeded().out()).contains("300");
    Ran all = ask("SELECT * FROM logs");
    assertThat(all.out()).hasLineCount(101).doesNotContain("\033", "\u009b");
    assertThat(all.err()).contains("first 100 rows");
    assertThat(folder.toFile().list()).containsExactly("in");
  }

  @Test
  void aPrintedAggregateHasTheFirstGroups() {
    Ran groups =
        run(
            "aggregate",
            "--input=~/in",
            "--group-by=n",
            "--set=spark.sql.adaptive.enabled=false",
            "--set=spark.sql.shuffle.partitions=3");
    assertThat(
            groups.out().lines().skip(1).map(line -> Integer.parseInt(StringUtils.split(line)[0])))
        .containsExactlyElementsOf(IntStream.range(0, 100).boxed().toList());
  }

  @Test
  void printsEveryRowInOrderUnderOneHeader() {
    String sql = "SELECT n AS `a\nb` FROM logs ORDER BY n DESC";
    String[] manyFiles = {
      "--format=csv",
      "--set=spark.sql.shuffle.partitions=12",
      "--set=spark.sql.adaptive.enabled=false"
    };
    assertThat(ask(sql, manyFiles).succeeded().out())
        .isEqualTo(
            IntStream.range(0, 300)
                .mapToObj(n -> (299 - n) + "\n")
                .collect(joining("", "\"a\nb\"\n", "")));
    assertThat(ask("SELECT n FROM logs WHERE n < 0", "--format=csv").succeeded().out())
        .isEqualTo("n\n");
  }

  @Test
  void controlCharactersReachNoTerminal() {
    String sql = "SELECT note FROM logs LIMIT 1";
    assertThat(ask(sql, "--format=jsonl").out())
        .isEqualToIgnoringCase(json("{'note':'\\u001b[2J\\u009b'}\n"));
    assertThat(ask(sql, "--format=csv").out()).contains("\033[2J\u009b");
    previewRows = 20;
    assertThat(ask(sql, "--format=csv").out()).contains("\\u001b[2J\\u009b").hasLineCount(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "csv", "jsonl"})
  void aLaterBadLinePrintsNoRow(String format) throws IOException {
    write("in", "{\"n\":1}\n".repeat(5000) + "{oops\n");
    String[] flags = {"--format=" + format, "--set=input.split-size=1000"};
    Ran failed = ask("SELECT n FROM logs LIMIT 1", flags);
    failed.failed(3, "Too many lines");
    assertThat(failed.out()).isEmpty();
    assertThat(ask("SELECT n FROM logs LIMIT 1", ArrayUtils.add(flags, ANY)).err())
        .contains("leaves out 1 rejected line");
  }

  @Test
  void needsAnInputOnlyForLogs() {
    assertThat(run("query", "--sql=SELECT 42 AS n", "--format=csv").succeeded().out())
        .isEqualTo("n\n42\n");
    run("query", "--sql=SELECT * FROM logs").failed(2, "--input");
  }

  @Test
  void refusesWhatCannotBePrinted() {
    ask("SELECT 1", "--format=parquet").failed(2, "parquet cannot be printed");
    ask("SELECT 1", "--format=table", "--output=~/out", "--schema=auto")
        .failed(2, "table can only be printed");
    ask("SELECT 1", "--date=2026-12-01..2026-12-02").failed(2, "range of dates");
    run("ingest", "--input=~/in", "--schema=auto", "--output=-")
        .failed(2, "only query and aggregate print");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\ufeffid,team\r\n0,\"o, p\"\r\n\r\n1,\r\n",
        "id\tteam\n0\to, p\n1\t",
        "id;team;\r0; o, p ;\r1;;\r;;"
      })
  void joinsAViewOfText(String users) throws IOException {
    write("users", gzip(users));
    assertThat(
            ask(
                    "SELECT team, count(*) AS n FROM logs JOIN u ON user = int(id) GROUP BY ALL"
                        + " ORDER BY 1",
                    "--view=u=~/users",
                    "--format=jsonl")
                .succeeded()
                .out()
                .lines())
        .containsExactly(json("{'team':null,'n':150}"), json("{'team':'o, p','n':150}"));
  }

  @Test
  void readsAViewOfParquetWithItsFolders() {
    run("ingest", "--input=~/in", "--schema=auto", "--output=~/t", "--partition-by=user")
        .succeeded();
    assertThat(
            run("query", "--view=t=~/t", "--sql=SELECT sum(n * user) AS v FROM t", "--format=csv")
                .succeeded()
                .out())
        .isEqualTo("v\n22500\n");
    run("query", "--view=t=~/t", "--sql=SELECT 1 AS v", "--output=~/t", "--overwrite")
        .failed(2, "overlaps");
  }

  @Test
  void namesWhatIsWrongWithAView() throws IOException {
    ask("SELECT 1", "--view=u=~/none.csv").failed(3, "none.csv", "--view u");
    ask("SELECT 1", "--view=u=~/in").failed(3, "looks like JSON");
    ask("SELECT 1", "--view=users.csv").failed(2, "NAME=PATH");
    ask("SELECT 1", "--view=logs=~/in").failed(2, "other than logs");
    write("u.csv", "id,team\n0,ops\n1,dev,extra\n");
    ask("SELECT count(id) FROM u", "--view=u=~/u.csv")
        .failed(3, "u.csv:3: the row has 3 cells, and the header 2");
    write("u.csv", "id,team\n".getBytes(StandardCharsets.UTF_16));
    ask("SELECT count(id) FROM u", "--view=u=~/u.csv").failed(3, "not UTF-8");
  }

  @Test
  void noControlCharacterIsInAMessage() throws IOException {
    writeJson("in", "{'s':'\\u001b]0;title\\u0007\\u009b\\r©'}");
    Ran ran = ask("SELECT int(s) FROM logs");
    ran.failed(3, "\\u001b]0;title\\u0007\\u009b", "©");
    assertThat(ran.err()).doesNotContainPattern("[\\p{Cc}&&[^\\n]]");
  }

  @Test
  void aTableShowsEveryTimeInUtc() throws IOException {
    writeJson("in", "{'t':'2026-12-31T23:30:00Z'}");
    assertThat(
            ask(
                    "SELECT t, struct(array(t, NULL) AS a, 1 AS a), map(t, t) FROM logs",
                    "--set=input.time-zone=Asia/Kolkata")
                .succeeded()
                .out()
                .replace("2026-12-31T23:30:00Z", "UTC"))
        .containsPattern("UTC +\\{\\[UTC, null], 1} +\\{UTC -> UTC}");
  }

  @Test
  void csvIsPrintedWhateverItBeginsLike() throws IOException {
    writeJson("in", "{'s':' '}");
    for (String header : List.of("xÚ", "x\u0001", "BZh91AY", "x\u009c")) {
      assertThat(ask("SELECT s AS `" + header + "` FROM logs", "--format=csv").succeeded().out())
          .isEqualTo(header + "\n\" \"\n");
    }
  }
}
