package dev.logsieve.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sql command, and questions about a table. */
class SqlTest extends IncrementalSandbox {
  private Ran sql(String statements, String... more) {
    return job("sql", List.of("--format=csv", "--sql=" + statements), lake.with(more));
  }

  @Test
  void statementsRunInTurnUntilOneFails() throws IOException {
    append("a", records(1, 3));
    load().succeeded();
    assertThat(
            sql("""
            USE lake.web; DELETE FROM visits WHERE n = 1; -- not; this
            UPDATE visits SET n = length(';\\';;;') /* nor; this */ WHERE n = 2;;
            SELECT sum(n) AS `a;b` FROM visits; SELECT '😀' AS face -- the end\
            """)
                .succeeded()
                .out())
        .isEqualTo("a;b\n8\nface\n😀\n");
    sql("SELECT 1; SELECT nope FROM lake.web.visits; DELETE FROM lake.web.visits")
        .failed(2, "Statement 2 of 3", "nope");
    sql("SELECT 'a; DELETE FROM lake.web.visits").failed(2, "PARSE_SYNTAX_ERROR");
    sql("SELECT 1 / (n - 3) AS x FROM lake.web.visits").failed(3, "DIVIDE_BY_ZERO");
    sql("ALTER TABLE lake.web.visits ALTER COLUMN n TYPE DATE").failed(2, "n");
    sql(" -- nothing").failed(2, "no statement");
    assertThat(numbers()).containsExactly(3, 5);
  }

  @Test
  void theViewsAreThoseOfAQuery() throws IOException {
    writeJson("in", "{'id':1,'url':'https://a.test/x'}", "{'id':2}", "oops");
    write("names.csv", "id,name\n1,ann\n");
    String question =
        "CREATE TEMP VIEW known AS SELECT * FROM logs JOIN names USING (id); SELECT name,"
            + " url_host(url) AS host FROM known; SELECT count(*) AS n FROM logs WHERE id > 1";
    Ran ran = sql(question, "--input=~/in", "--view=names=~/names.csv", ANY);
    assertThat(ran.out()).as(ran.err()).isEqualTo("name,host\nann,a.test\nn\n1\n");
    assertThat(ran.err()).contains("leaves out 1 rejected line of 3");
    ran = sql("SELECT id FROM logs LIMIT 1", "--input=~/in");
    ran.failed(3, "Too many lines");
    assertThat(ran.out()).isEmpty();
  }

  @Test
  void aStatementThatWritesLeavesNoLineOut() throws IOException {
    lake.sql("CREATE TABLE " + Lake.TABLE + " (n BIGINT)");
    writeJson("in", "{'n':1}", "oops");
    sql("INSERT INTO lake.web.visits SELECT n FROM logs", "--input=~/in", ANY)
        .failed(3, "keeps no rejects");
    writeJson("in", "{'n':1}");
    sql("INSERT INTO lake.web.visits SELECT n FROM logs", "--input=~/in").succeeded();
    write("in", "\n");
    sql("INSERT OVERWRITE lake.web.visits SELECT n FROM logs", "--input=~/in", "--schema=n BIGINT")
        .failed(3, "no record");
    assertLoaded(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sql", "query"})
  void aQuestionAboutATableIgnoresTheSettingsOfItsLoad(String command) throws IOException {
    append("a", records(1, 2));
    load().succeeded();
    write(
        "load.conf",
        "input { path = \"absent/${date}\", incremental = true }\ningest.table = " + Lake.TABLE);
    List<String> usual = List.of(lake.with("--config=~/load.conf", "--format=csv"));
    assertThat(
            job(command, usual, "--sql=SELECT count(*) AS n FROM lake.web.visits -- logs")
                .succeeded()
                .out())
        .isEqualTo("n\n2\n");
    assertThat(
            job(command, usual, "--input=~/landing", "--sql=SELECT max(n) AS n FROM `logs`")
                .succeeded()
                .out())
        .isEqualTo("n\n2\n");
    job(command, usual, "--sql=SELECT * FROM logs").failed(2, "give --date");
    Ran ran = job(command, usual, "--sql=SELECT nope FROM lake.web.visits");
    ran.failed(2, "nope");
    assertThat(ran.err()).doesNotContain("--input");
  }

  private static List<String> onCallStatements() throws IOException {
    String page = Files.readString(Path.of(System.getProperty("project.root"), "docs/on-call.md"));
    return List.of(StringUtils.substringsBetween(page, "```sql\n", "```"));
  }

  @Test
  void theManualsErasureFindsEveryTraceOfAUser() throws Exception {
    writeJson(
        "landing/a",
        "{'client':'10.0.0.1'}",
        "{'peer':'10.0.0.1'}",
        "{'client':'10.0.0.2'}",
        "{'client':'10.0.0.1");
    load("--schema=client STRING, _rescued STRING").failed(5, "Held back");
    load("--schema=client STRING, _rescued STRING", ANY).succeeded();
    sql(onCallStatements().get(0)).succeeded();
    job("maintain " + Lake.TABLE, List.of(), lake.with("--keep-history=0")).succeeded();
    String listed =
        sql(onCallStatements().get(1).replace("RECORDS", recordsFolder())).succeeded().out();
    for (String file : listed.lines().skip(1).toList()) {
      Files.delete(Path.of(URI.create(file)));
    }
    assertThat(lake.rows("client")).containsExactly("10.0.0.2");
    for (Path file : files("lake", "")) {
      assertThat(new String(Files.readAllBytes(file), UTF_8))
          .as("%s", file)
          .doesNotContain("10.0.0.1");
    }
  }

  @Test
  void theManualsRollupTakesInALateRecord() throws IOException {
    LocalDate first = LocalDate.now(ZoneOffset.UTC).minusDays(20);
    for (LocalDate day : List.of(first, first.plusDays(1), first)) {
      append("a", json("{'dt':'" + day + "'}\n"));
      load("--schema=dt DATE").succeeded();
      sql(onCallStatements().get(2)).succeeded();
    }
    assertThat(lake.sql("SELECT * FROM lake.web.daily ORDER BY dt"))
        .containsExactly(first + ",2", first.plusDays(1) + ",1");
  }

  @Test
  void aDryRunIsRefusedSinceItWouldWrite() {
    run("sql", "--set=dry-run=true", "--sql=SELECT 1").failed(2, "no dry run");
  }
}
