package dev.logsieve.query;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import dev.logsieve.reader.files.FileBytes;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTest extends Sandbox {
  private static final String SCHEMA =
      "id INT, t TIMESTAMP, ms INT, http STRUCT<url: STRING, status: INT, `x.y`: STRUCT<a: INT, b:"
          + " INT>>, tags ARRAY<STRING>";

  @BeforeEach
  void writeInput() throws IOException {
    writeJson(
        "in",
        "{'id':1,'t':'2026-12-01T20:00:00Z','ms':'slow','http':{'url':'HTTP://A.test:80/a"
            + " b?q','status':'bad','x.y':{'a':1,'b':'bad'}}}",
        "{'id':2,'t':'2026-12-02T20:00:00Z','ms':5,'tags':['x','y']}",
        "{'id':3,'http':{}}");
  }

  private Ran query(String sql, String... more) {
    return typed("query", SCHEMA, ArrayUtils.add(more, "--sql=" + sql));
  }

  @Test
  void readsAndChecksOnlyWhatItNeeds() throws IOException {
    query(
            "SELECT id, url_host(http.url) AS host, url_path(http.url) AS path, http.`x.y`.a FROM"
                + " (SELECT * FROM logs) WHERE http IS NOT NULL; -- done")
        .succeeded();
    assertRows(
        "{'id':1,'host':'a.test','path':'/a b','a':1}",
        "{'id':3,'host':null,'path':null,'a':null}");
    query("WITH wide AS (SELECT id, ms, http.status FROM logs) SELECT max(id) AS top FROM wide")
        .succeeded();
    assertRows("{'top':3}");
    query("SELECT count(*) AS n FROM logs").succeeded();
    assertRows("{'n':3}");
    query("SELECT sum(ms) AS s FROM logs").failed(3, "in:1", "slow");
    query("SELECT http FROM logs").failed(3, "http.status");
    assertRows("{'n':3}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT id + ms AS n FROM logs LIMIT 1                                   | 1
          SELECT a.id FROM logs a JOIN logs b ON a.id = b.ms ORDER BY 1           | 3000
          SELECT id FROM logs WHERE id > (SELECT max(ms) FROM logs) - 2           | 2
          SELECT id FROM logs UNION ALL SELECT ms FROM logs                       | 6000
          """)
  void everyLineIsCountedOnceAndEveryScanHasTheSameRejects(String sql, int rows)
      throws IOException {
    write(
        "in",
        IntStream.range(0, 3000)
                .mapToObj(n -> json("{'id':" + n + ",'ms':" + n + "}\n"))
                .collect(joining())
            + json("{'id':7,'ms':'slow'}\n\n"));
    query(sql, "--set=input.split-size=20k").failed(3, "slow");
    query(sql, "--set=input.split-size=20k", "--max-rejected=1").succeeded();
    assertThat(counts("out")).containsExactly(3002, 3000, 1, 1);
    assertThat(rejects("reason")).containsExactly("wrong_type");
    assertThat(lines("out")).hasSize(rows);
  }

  @Test
  void isEvaluatedInTheInputsZoneAndWrittenInUtc() throws IOException {
    String sql =
        "SELECT t, array(t) AS ts, to_date(t) AS day, current_timezone() AS zone FROM logs WHERE"
            + " to_date(t) = :date";
    query(sql, "--date=2026-12-02", "--set=input.time-zone=Asia/Shanghai").succeeded();
    assertRows(
        "{'t':'2026-12-01T20:00:00.000000Z','ts':['2026-12-01T20:00:00.000000Z'],'day':'2026-12-02','zone':'Asia/Shanghai'}");
    query(sql, "--date=2026-12-02", "--set=input.time-zone=Asia/Shanghai", "--format=csv")
        .succeeded();
    assertThat(lines("out"))
        .contains(
            "2026-12-01T20:00:00.000000Z,\"[\"\"2026-12-01T20:00:00.000000Z\"\"]\",2026-12-02,Asia/Shanghai");
  }

  @Test
  void theNeededFieldsAreFoundInTheQuerysOwnZone() throws IOException {
    query(
            "SELECT if(hour(timestamp_seconds(0)) = 0, ms, id) AS v FROM logs",
            "--set=input.time-zone=Asia/Tokyo")
        .succeeded();
    assertRows("{'v':1}", "{'v':2}", "{'v':3}");
  }

  @Test
  void aFieldThatTheClockRulesOutIsStillRead() throws IOException {
    query("SELECT if(current_date() < DATE'2000-01-01', http.url, string(id)) AS v FROM logs")
        .succeeded();
    assertThat(read("out/_run.json").get("fields_read").fieldNames())
        .toIterable()
        .containsExactly("http", "id");
  }

  @Test
  void parametersStayValuesAndAreNotStored() throws IOException {
    String hostile = "x' OR '1'='1 ${env:HOME}";
    write(
        "q.sql",
        "\uFEFFSELECT length(:who) AS n, '${env:HOME}' AS typed FROM logs WHERE id >= :least;\r\n");
    List<String> usual =
        List.of(
            "--input=~/in",
            "--schema=id INT",
            "--output=~/out",
            "--format=jsonl",
            "--sql-file=~/q.sql",
            "--set=query.params.least=3");
    String[] arguments = ArrayUtils.addFirst(usual.toArray(String[]::new), "query");
    run(ArrayUtils.add(arguments, "--set=query.params.who=" + hostile)).succeeded();
    assertRows("{'n':" + hostile.length() + ",'typed':'${env:HOME}'}");
    assertThat(read("out/_run.json").toString()).doesNotContain("OR '1'");
    run(ArrayUtils.add(arguments, "--set=query.params.who=" + hostile)).succeeded();
    run(ArrayUtils.add(arguments, "--set=query.params.who=other"))
        .failed(2, "another query.params");
  }

  @Test
  void onlyATerminalSeesRowsAndLongValuesAreCut() {
    String sql =
        "SELECT repeat('private', 1000) AS text, array_repeat('nested', 1000) AS list FROM logs";
    assertThat(query(sql).succeeded().out()).contains("3 rows").doesNotContain("private");
    previewRows = 2;
    assertThat(query(sql).succeeded().out())
        .contains("privateprivatep...", "[nested, nested", "and 1 more")
        .hasSizeLessThan(1000);
  }

  @Test
  void aMapsKeysAreNeverWrittenInSparksInternalForm() {
    previewRows = 20;
    String sql = "SELECT map(to_date(t), id) AS m FROM logs WHERE id = 1";
    query(sql).failed(2, "keys cannot be DATE", "cast");
    assertThat(query(sql, "--format=parquet").succeeded().out()).contains("{2026-12-01 -> 1}");
  }

  @Test
  void orderHoldsAcrossFilesAndInsidePartitions() throws IOException {
    write(
        "in",
        IntStream.range(0, 3000)
            .mapToObj(n -> json("{'id':" + n * 7 % 3000 + "}\n"))
            .collect(joining()));
    String[] several = {
      "--set=spark.sql.shuffle.partitions=4", "--set=spark.sql.adaptive.enabled=false"
    };
    query("SELECT id FROM logs ORDER BY id DESC", several).succeeded();
    assertThat(files("out", "part-")).hasSize(4);
    assertThat(lines("out"))
        .isEqualTo(
            IntStream.range(0, 3000).mapToObj(n -> json("{'id':" + (2999 - n) + "}")).toList());
    query(
            "SELECT id, string(id % 2) AS `is odd` FROM logs ORDER BY id DESC",
            ArrayUtils.add(several, "--partition-by=`is odd`"))
        .succeeded();
    assertThat(lines("out"))
        .isEqualTo(
            IntStream.range(0, 3000)
                .mapToObj(n -> json("{'id':" + (2998 - n % 1500 * 2 + n / 1500) + "}"))
                .toList());
    query("SELECT id, id % 2 AS odd FROM logs", "--partition-by=odd", "--set=input.split-size=5k")
        .succeeded();
    assertThat(files("out", "part-")).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT http.ulr FROM logs                                      | 2 | ulr               | `url`
          SELECT ID FROM logs                                            | 2 | line 1 pos 7      | `id`
          SELECT id FROM logs WHERE (id >                                | 2 | Syntax error      | ^
          SELECT id FROM log                                             | 2 | `log`             | view logs
          INSERT OVERWRITE DIRECTORY '~/out' USING json SELECT 1         | 2 | a command         | SELECT
          FROM logs INSERT OVERWRITE DIRECTORY '~/out' USING json SELECT id | 2 | a command      | SELECT
          WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a             | 2 | a command         | SELECT
          RESET                                                          | 2 | a command         | --set
          SELECT 1; SELECT 2                                             | 2 | Syntax error      | SELECT
          SELECT '${date}'                                               | 2 | :date             | query.sql
          SELECT :date                                                   | 2 | unbound           | --date
          SELECT id, t AS ID FROM logs                                   | 2 | two columns       | AS
          SELECT struct(id, id) AS s FROM logs                           | 2 | a name twice      | AS
          SELECT NULL AS nothing FROM logs                               | 2 | VOID              | nothing
          SELECT url_host(id) FROM logs                                  | 2 | url_host          | STRING
          SELECT 1 / (id - 3) AS x FROM logs                             | 3 | zero              | try_divide
          SELECT 1 / 0 AS x                                              | 3 | zero              | try_divide
          SELECT int(tags[0]) AS x FROM logs                             | 3 | 'x'               | try_cast
          SELECT tags[5] AS x FROM logs                                  | 3 | out of bounds     | on a value
          SELECT string(assert_true(id < 3, 'too many')) AS x FROM logs  | 3 | too many          | on a value
          SELECT parse_url(http.url, 'HOST') AS x FROM logs              | 3 | a b               | on a value
          SELECT url_decode(concat(id, '%')) AS x FROM logs              | 3 | URLDecoder        | on a value
          SELECT from_json(tags[0], 'a INT', map('mode', 'FAILFAST')) AS x FROM logs | 3 | Unrecognized | on a value
          SELECT decode(binary('x'), tags[0]) AS x FROM logs             | 3 | x                 | on a value
          SELECT xpath_int(tags[0], 'a') AS x FROM logs                  | 3 | prolog            | on a value
          SELECT aes_decrypt(tags[0], repeat('k', 16), 'ECB') AS x FROM logs | 3 | 16            | on a value
          SELECT repeat('ab', 999999 * id) RLIKE '^(a?b?)*$' AS x FROM logs | 3 | StackOverflow  | on a value
          SELECT (SELECT id FROM logs) AS x                              | 3 | More than one row | on a value
          """)
  void aMistakeIsNamedAndChangesNothing(String sql, int status, String problem, String more)
      throws IOException {
    write("out/.mine", "");
    Ran ran = query(sql, "--format=parquet");
    ran.failed(status, problem, more);
    assertThat(ran.err()).doesNotContain("ansi.enabled");
    assertThat(folder.resolve("out").toFile().list()).containsExactly(".mine");
  }

  @Test
  void aPartitionMustBeAColumnWhoseValuesCanBeFolders() {
    query("SELECT id, '' AS p FROM logs", "--partition-by=p")
        .failed(3, "read back as null", "nullif");
    query("SELECT id, t AS day FROM logs", "--partition-by=dya").failed(2, "did you mean day?");
    query("SELECT id, repeat('x', 100 * id) AS p FROM logs", "--partition-by=p")
        .failed(3, "folder's name", "255 bytes");
    query("SELECT id, repeat('x', 100 * id) AS p FROM logs WHERE id < 3", "--partition-by=p")
        .succeeded();
  }

  @Test
  void takesItsPlaceInARunAndReadsFolderColumns() throws IOException {
    writeJson("days/dt=2026-12-01/in", "{'id':1,'ms':2}");
    String[] both = {
      "run",
      "--input=~/days",
      "--schema=id INT, ms INT",
      "--folder-columns=dt DATE",
      "--format=jsonl",
      "--set=ingest.output=~/all",
      "--set=query.output=~/out",
      "--set=query.sql=SELECT dt, smallint(ms) AS ms FROM logs"
    };
    run(both).succeeded();
    assertRows("{'dt':'2026-12-01','ms':2}");
  }

  /** Reads the input by itself before it answers, as a user's code may. */
  public static final class Eager implements Function<Dataset<Row>, Dataset<Row>> {
    @Override
    public Dataset<Row> apply(Dataset<Row> logs) {
      SparkSession spark = logs.sparkSession();
      long inverses = logs.javaRDD().map(row -> 1 / (row.getInt(0) - 9)).count();
      return spark
          .range(1)
          .select(
              functions.lit(inverses).as("n"),
              functions
                  .lit(spark.conf().get("logsieve.date") + spark.conf().get("logsieve.who"))
                  .as("given"));
    }
  }

  /** A function of other things. */
  public static final class Trim implements UnaryOperator<String> {
    @Override
    public String apply(String text) {
      return text.strip();
    }
  }

  private Ran eager(String... more) {
    return typed(
        "query",
        SCHEMA,
        ArrayUtils.addAll(
            more,
            "--class=" + Eager.class.getCanonicalName(),
            "--date=2026-12-01",
            "--set=query.params.who=me",
            ANY));
  }

  @Test
  void aClassGetsEveryColumnAndTheParameters() throws IOException {
    assertThat(eager("--dry-run").succeeded().out()).contains("Plan of query");
    assertThat(folder.toFile().list()).containsExactly("in");
    eager().succeeded();
    assertRows("{'n':2,'given':'2026-12-01me'}");
    assertThat(counts("out")).containsExactly(3, 2, 1, 0);
    typed("query", SCHEMA, "--class=" + Eager.class.getName(), ANY)
        .failed(2, "logsieve.date", "--date");
    writeJson("in", "{'id':9}");
    eager().failed(3, "ArithmeticException", "QueryTest$Eager, line");
  }

  @Test
  void aClassThatWillNotDoIsNamed() {
    typed("query", SCHEMA, "--class=com.example.Gone")
        .failed(2, "no class com.example.Gone", "LOGSIEVE_CLASSPATH");
    typed("query", SCHEMA, "--class=java.lang.String").failed(2, "java.lang.String is not a");
    typed("query", SCHEMA, "--class=" + Trim.class.getName()).failed(2, "Trim is not a");
    query("SELECT 1", "--class=" + Eager.class.getName()).failed(2, "exactly one");
    typed("query", SCHEMA, "--sql-file=~/gone.sql").failed(2, "gone.sql");
  }

  @Test
  void namedQueriesShareOneReadingAndEachHasItsOwnRejects() throws IOException {
    write(
        "all.conf",
        """
        input { path = "~/in", schema = "id INT, ms INT", max-rejected = 1 }
        query { format = jsonl, params.least = 2 }
        queries.first { output = "~/first", sql = "SELECT id, ms FROM logs ORDER BY id LIMIT 1" }
        queries.late { output = "~/out", sql = "SELECT count(*) AS n FROM logs WHERE id >= :least" }
        queries.all { output = "~/all", sql = "SELECT count(*) AS n FROM logs", format = csv }
        """
            .replace("~", folder.toString()));
    assertThat(run("run", "--config=~/all.conf").succeeded().out())
        .contains("queries.late: 1 row", "Its lines: 2 accepted, 1 rejected");
    assertThat(lines("first")).containsExactly(json("{'id':2,'ms':5}"));
    assertRows("{'n':2}");
    assertThat(lines("all")).containsExactly("n", "3");
    assertThat(counts("first")).containsExactly(3, 2, 1, 0);
    assertThat(counts("out")).containsExactly(3, 3, 0, 0);
    run("run", "--config=~/all.conf", "--set=queries.late.params.least=3")
        .failed(2, "another query.params");
    run(
            "run",
            "--config=~/all.conf",
            "--set=queries.new.sql=SELECT '${date}'",
            "--set=queries.new.outptu=x")
        .failed(
            2,
            "queries.new.sql: ",
            ":date",
            "queries.new.output: is missing",
            "queries.new.outptu: unknown key");
  }

  @Test
  void queriesThatWouldReadTwiceAreSpooledAndStillKnowTheirFiles() throws IOException {
    writeJson("two/a b", "{'id':1}", "{'id':3}");
    write("two/c.gz", gzip(json("{'id':2}")));
    write(
        "all.conf",
        """
        input { path = "~/two", schema = "id INT, ms INT" }
        query.format = jsonl
        queries.sorted { output = "~/out", sql = "SELECT id FROM logs WHERE input_file_name() LIKE '%20b' ORDER BY id DESC" }
        queries.files { output = "~/files", sql = "SELECT input_file_name() AS f, count(*) AS n FROM logs GROUP BY 1 ORDER BY 1" }
        """
            .replace("~", folder.toString()));
    long before = FileBytes.readInThisJvm();
    run("run", "--config=~/all.conf").succeeded();
    assertThat(FileBytes.readInThisJvm() - before)
        .isEqualTo(FileUtils.sizeOf(folder.resolve("two").toFile()));
    assertThat(lines("out")).containsExactly(json("{'id':3}"), json("{'id':1}"));
    assertThat(lines("files"))
        .containsExactly(
            json("{'f':'file://" + folder + "/two/a%20b','n':2}"),
            json("{'f':'file://" + folder + "/two/c.gz','n':1}"));

    run("run", "--config=~/all.conf", "--overwrite", "--set=queries.files.sql=SELECT ms FROM logs")
        .failed(3, "queries.files: No record has any field");
    run(
            "run",
            "--config=~/all.conf",
            "--overwrite",
            "--set=queries.files.sql=SELECT id, id FROM logs")
        .failed(2, "queries.files: ");
  }
}
