package dev.logsieve.reader.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The data source on a session with no setting of logsieve's. */
class LogsieveSourceTest {
  private static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.ui.enabled", false)
          .config("spark.sql.shuffle.partitions", 2)
          .config("spark.sql.warehouse.dir", FileUtils.getTempDirectoryPath())
          .getOrCreate();

  @TempDir private Path folder;

  private void write(String name, String... lines) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), String.join("\n", lines).replace('\'', '"') + "\n");
  }

  /** Options are given as NAME=VALUE. */
  private Dataset<Row> read(String schema, String... options) {
    DataFrameReader reader = SPARK.read().format("logsieve");
    Stream.of(options)
        .map(option -> option.split("=", 2))
        .forEach(option -> reader.option(option[0], option[1]));
    return (schema.isEmpty() ? reader : reader.schema(schema)).load(folder.toString());
  }

  private static List<String> rows(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> row.mkString("|")).sorted().toList();
  }

  private static void assertFails(Runnable query, String... words) {
    assertThatThrownBy(query::run)
        .satisfies(
            thrown ->
                assertThat(ExceptionUtils.getRootCause(thrown))
                    .isInstanceOf(ReadException.class)
                    .hasMessageContainingAll(words));
  }

  @Test
  void givesTheRowsOfSparksReaderOnCleanDataAndChangesNoSetting() throws IOException {
    String schema =
        "t TIMESTAMP, d DATE, p DECIMAL(9,2), ok BOOLEAN, s STRUCT<a: ARRAY<STRUCT<x: INT, y:"
            + " STRING>>>, m MAP<STRING, DOUBLE>";
    write(
        "a b/1",
        "{'t':'2026-01-02T03:04:05.678Z','d':'2026-02-03','p':1.5,'ok':true,'s':{'a':[{'x':1,'y':'é'},null]},'m':{'k':0.5}}");
    write("2", "{}", "", "{'s':{'a':[]}}");
    String settings =
        SPARK.conf().getAll().toString() + SPARK.sparkContext().hadoopConfiguration().size();
    Dataset<Row> ours = read(schema);
    Dataset<Row> sparks =
        SPARK.read().schema(schema).option("recursiveFileLookup", true).json(folder.toString());
    assertThat(ours.schema()).isEqualTo(sparks.schema());
    for (String columns : List.of("*", "s.a.y", "input_file_name()")) {
      assertThat(rows(ours.selectExpr(columns))).isEqualTo(rows(sparks.selectExpr(columns)));
    }
    assertThat(SPARK.conf().getAll().toString() + SPARK.sparkContext().hadoopConfiguration().size())
        .isEqualTo(settings);
  }

  @Test
  void rowsThatSparkKeepsAreNotOverwrittenByLaterLines() throws IOException {
    write(
        "in",
        IntStream.range(0, 30_000)
            .mapToObj(n -> "{'k':'key\\u0020" + n % 100 + "','s':{'v':'" + n + "'}}")
            .toArray(String[]::new));
    Dataset<Row> logs = read("k STRING, s STRUCT<v: STRING>", "splitSize=300k");
    assertThat(logs.rdd().getNumPartitions()).isGreaterThan(2);
    assertThat(logs.cache().distinct().count()).isEqualTo(30_000);
    assertThat(
            rows(
                logs.unpersist()
                    .groupBy("k")
                    .agg(functions.size(functions.collect_set("s")).as("n"))
                    .select("n")
                    .distinct()))
        .containsExactly("300");
  }

  @Test
  void flatColumnsAreThoseOfSparksReader() throws IOException {
    Random random = new Random(1);
    for (String name : List.of("1", "2")) {
      write(
          name,
          IntStream.range(0, 5000)
              .mapToObj(
                  n ->
                      random.nextInt(5) == 0
                          ? "{}"
                          : "{'b':%s,'i':%s,'l':%s,'f':%s,'x':%s,'d':'2026-02-03','t':'2026-01-02T03:04:05.%sZ','s':'%s'}"
                              .formatted(
                                  random.nextBoolean(),
                                  random.nextInt(),
                                  random.nextLong(),
                                  random.nextFloat(),
                                  random.nextGaussian(),
                                  random.nextInt(1_000_000),
                                  "é".repeat(random.nextInt(900))))
              .toArray(String[]::new));
    }
    String schema = "b BOOLEAN, i INT, l BIGINT, f FLOAT, x DOUBLE, d DATE, t TIMESTAMP, s STRING";
    Dataset<Row> ours = read(schema).selectExpr("*", "input_file_name()");
    assertThat(rows(ours))
        .isEqualTo(
            rows(
                SPARK
                    .read()
                    .schema(schema)
                    .json(folder.toString())
                    .selectExpr("*", "input_file_name()")));
  }

  @Test
  void aBadLineFailsAQueryThatReadsWhatIsBad() throws IOException {
    write("day.log", "{'n':1,'s':{'a':1,'b':1}}", "{'n':'many','s':{'a':2,'b':'x'}}");
    Dataset<Row> logs = read("n INT, s STRUCT<a: INT, b: INT>");
    assertThat(rows(logs.select("s.a"))).containsExactly("1", "2");
    assertFails(
        () -> logs.select("n").collect(), "day.log:2: wrong_type", "many", "rejects to keep");
    write("later.log", "{'n':3");
    assertFails(logs::count, "later.log:1: malformed");
  }

  @Test
  void keptRejectsDoNotDependOnTheQuery() throws IOException {
    write("dt=1/day.log", "{'n':1,'s':'a'}", "{'n':'many','s':'b'}", "", "[]");
    Dataset<Row> logs = read("n INT, s STRING", "rejects=keep", "folderColumns=dt INT");
    assertThat(rows(logs.select("s", "dt", "_reject.offset", "_reject.reason", "_reject.raw")))
        .containsExactly(
            "a|1|null|null|null",
            "null|1|16|wrong_type|{\"n\":\"many\",\"s\":\"b\"}",
            "null|1|38|not_an_object|[]");
    assertThat(rows(logs.select("s"))).containsExactly("a", "null", "null");
    assertThat(logs.count()).isEqualTo(3);
    assertThat(
            SPARK
                .read()
                .format("logsieve")
                .schema(logs.schema())
                .option("rejects", "keep")
                .option("folderColumns", "dt INT")
                .load(folder.toString())
                .schema())
        .isEqualTo(logs.schema());

    logs.collect();
    BatchScanExec scan =
        (BatchScanExec) logs.queryExecution().executedPlan().collectLeaves().head();
    assertThat(
            List.of(scan.metrics().apply("lines").value(), scan.metrics().apply("rejects").value()))
        .containsExactly(4L, 2L);
  }

  @Test
  void aFileThatCannotBeReadFailsEvenWhereRejectsAreKept() throws IOException {
    write("good", "{'n':1}");
    Files.write(folder.resolve("zeros"), new byte[100]);
    assertFails(() -> read("n INT", "rejects=keep").count(), "looks like a binary file", "zeros");
    Files.move(folder.resolve("zeros"), folder.resolve("zeros.gz"));
    assertFails(() -> read("n INT", "rejects=keep").count(), "zeros.gz is cut short or corrupt");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          n INT | mode=PERMISSIVE | no option mode | Use rejects
          n INT | multiLine=true | no option multiLine | the option records
          n INT | timeZon=UTC | did you mean timeZone? | Its options are
          n INT | rejects=drop | rejects is wrong | fail, keep
          n INT | folderColumns=n DATE | n DATE is in the schema as n INT | agree
          n SMALLINT | rejects=fail | n is SMALLINT | STRING
          N INT | rejects=fail | No record has the field N | n appears
          s ARRAY<STRUCT<A: INT>> | rejects=keep | field s.A | s.a appears
          dt INT | rejects=fail | the folders of the input name it | folderColumns
          t TIMESTAMP | timeZone=Asia/Tokyo | is in BST | set timeZone
          n INT | maxLine=16 | too_long | longer than maxLine
          '' | inferSchema=false | n BIGINT, t STRING | inferSchema
          """)
  void aMistakeIsNamedWithItsRemedy(String schema, String option, String problem, String remedy)
      throws IOException {
    write("dt=1/in", "{'n':1,'t':'2026-07-01 12:00:00 BST','s':[{'a':1}]}");
    assertFails(() -> read(schema, option).collect(), problem, remedy);
  }

  @Test
  void takesSeveralPathsAndInfersWhenAskedTo() throws IOException {
    write("a", "{'n':1}");
    write("b,c", "{'n':2.5}");
    DataFrameReader reader = SPARK.read().format("logsieve").option("inferSchema", true);
    assertThat(rows(reader.load(folder + "/a", folder + "/b,c"))).containsExactly("1.0", "2.5");
    assertFails(() -> reader.schema("n INT").load(folder + "/c*"), "No file or folder matches");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dt = '2026-12-02'",
        "dt <= DATE'2026-12-01' OR `a site` = 'c'",
        "dt > '2026-12-01' AND NOT (`a site` = 'c')",
        "dt IN ('2026-12-01', '2026-12-03') AND n > 0",
        "`a site` IS NULL",
        "`a site` NOT IN ('c', 'd')",
        "`a site` LIKE 'a/%'",
        "NOT (dt >= '2026-12-02' OR `a site` < 'b')"
      })
  void aFilterOnFolderColumnsSkipsExactlyTheFoldersThatCannotPass(String filter)
      throws IOException {
    Map<String, String> all = new TreeMap<>();
    for (int day = 1; day <= 3; day++) {
      for (String site : List.of("a%2Fb", "c", "__HIVE_DEFAULT_PARTITION__")) {
        String name = "dt=2026-12-0" + day + "/a site=" + site + "/in";
        all.put(name, String.valueOf(all.size() + 1));
        write(name, "{'n':" + all.get(name) + "}");
      }
    }
    List<String> expected = rows(SPARK.read().json(folder.toString()).where(filter).select("n"));
    for (Map.Entry<String, String> file : all.entrySet()) {
      if (!expected.contains(file.getValue())) {
        Files.createSymbolicLink(
            folder.resolve(file.getKey() + "-never-listed"), Path.of("nothing"));
      }
    }
    for (String ansi : List.of("true", "false")) {
      with(
          "spark.sql.ansi.enabled",
          ansi,
          () ->
              assertThat(
                      rows(
                          read("n INT", "folderColumns=dt DATE, `a site` STRING")
                              .where(filter)
                              .select("n")))
                  .isNotEmpty()
                  .isEqualTo(expected));
    }
  }

  /** Runs a check with one of the session's settings changed. */
  private static void with(String key, String value, Runnable check) {
    SPARK.conf().set(key, value);
    try {
      check.run();
    } finally {
      SPARK.conf().unset(key);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"id DOUBLE, ID BIGINT", "s ARRAY<STRUCT<id: DOUBLE, ID: BIGINT>>"})
  void namesThatDifferOnlyInCaseNeedACaseSensitiveSession(String schema) throws IOException {
    write("in", "{'id':1.5,'ID':7,'s':[{'id':1.5,'ID':7}]}");
    assertFails(() -> read(schema), "id and ID", "spark.sql.caseSensitive");
    with(
        "spark.sql.caseSensitive",
        "true",
        () -> {
          Dataset<Row> logs = read(schema);
          assertThat(logs.toJSON().first()).contains("\"id\":1.5,\"ID\":7");
          SPARK.conf().set("spark.sql.caseSensitive", "false");
          assertFails(logs::count, "spark.sql.caseSensitive");
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void aFilterStaysBehindItsGuard(String ansi) throws IOException {
    write("dt=1/in", "{'s':'abc'}", "{'s':'12'}");
    with(
        "spark.sql.ansi.enabled",
        ansi,
        () ->
            assertThat(
                    rows(
                        read("s STRING", "folderColumns=dt INT")
                            .where("s RLIKE '^[0-9]+$' AND CAST(s AS INT) > 3 AND dt = 1")))
                .containsExactly("12|1"));
  }

  @ParameterizedTest
  @CsvSource({
    "2026-12-01 10:00:00, rejects=keep",
    "2026-12-01, rejects=fail",
    "01.12.2026 10:00, timestampFormat=dd.MM.yyyy HH:mm"
  })
  void aTimeWithNoZoneNeedsTheOptionOutsideUtc(String time, String option) throws IOException {
    // The time lies beyond what planning samples, so a task meets it.
    write("in", "{}\n".repeat(100_000) + "{'t':'" + time + "'}");
    Dataset<Row> logs = read("t TIMESTAMP", option);
    String zone = "spark.sql.session.timeZone";
    with(
        zone,
        "Europe/Berlin",
        () -> {
          assertFails(() -> logs.where("t IS NOT NULL").count(), "t has no zone", "timeZone");
          assertThat(read("t TIMESTAMP", option, "timeZone=UTC").where("t IS NOT NULL").count())
              .isOne();
        });
    with(zone, "Etc/UTC", () -> assertThat(logs.where("t IS NOT NULL").count()).isOne());
  }

  @ParameterizedTest
  @ValueSource(strings = {"moved", "moved/dt=1", "moved/dt=*/*.json"})
  void readsOnlyWhatAStreamCommitted(String typed) throws Exception {
    for (int n = 1; n <= 3; n++) {
      write("in/" + n, "{'n':" + n + ",'dt':1}");
    }
    SparkSession streaming = SPARK.newSession();
    streaming.conf().set("spark.sql.streaming.fileSink.log.compactInterval", 2);
    streaming
        .readStream()
        .schema("n INT, dt INT")
        .option("maxFilesPerTrigger", 1)
        .json(folder + "/in")
        .writeStream()
        .format("json")
        .partitionBy("dt")
        .option("checkpointLocation", folder + "/checkpoint")
        .trigger(Trigger.AvailableNow())
        .start(folder + "/out")
        .awaitTermination();
    write("out/dt=1/part-00000-of-a-killed-batch.json", "{'n':3}");
    Files.move(folder.resolve("out"), folder.resolve("moved"));
    Dataset<Row> logs = SPARK.read().format("logsieve").schema("n INT").load(folder + "/" + typed);
    assertThat(rows(logs)).containsExactly("1", "2", "3");

    write("moved/_spark_metadata/3", "v2");
    assertFails(logs::count, "_spark_metadata/3", "unknown format");
  }

  @Test
  void aSelfJoinShufflesTheInputOnce() throws IOException {
    write("in", "{'id':1}", "{'id':2}");
    Dataset<Row> logs = read("id BIGINT");
    Dataset<Row> joined = logs.hint("merge").join(logs, "id");
    assertThat(joined.collectAsList()).hasSize(2);
    assertThat(joined.queryExecution().executedPlan().toString()).contains("ReusedExchange");
  }

  @Test
  void aSmallInputIsBroadcast() throws IOException {
    write("in", "{'id':1}");
    Dataset<Row> joined = SPARK.range(100_000_000).join(read("id BIGINT"), "id");
    assertThat(joined.queryExecution().executedPlan().toString()).contains("BroadcastHashJoin");
  }

  @Test
  void aNewLoadIsNotAnsweredFromAnEarlierOnesCache() throws IOException {
    write("1", "{'n':1}");
    Dataset<Row> cached = read("n INT").cache();
    assertThat(cached.count()).isEqualTo(1);
    write("2", "{'n':2}");
    assertThat(read("n INT").count()).isEqualTo(2);
    cached.unpersist();
  }

  @Test
  void aLineThatIsRejectedHalfwayLeavesNothingInTheNextRow() throws IOException {
    write("dt=7/1", "{'s':'a','i':1,'x':0.5}", "{'s':'b','i':2,'x':'bad'}", "{'i':3}");
    Dataset<Row> ours =
        read("s STRING, i INT, x DOUBLE", "rejects=keep", "folderColumns=dt INT").drop("_reject");
    assertThat(rows(ours)).containsExactly("a|1|0.5|7", "null|3|null|7", "null|null|null|7");
  }

  @Test
  void findsRecordsByItsOptionsAndSuggestsThem() throws IOException {
    write("a", "{'Records':[{'n':1},'text'],'region':'north'}");
    String schema = "n INT, s STRING, _envelope STRUCT<region: STRING>";
    assertThat(
            rows(
                read(schema, "records=.Records[]", "textField=s")
                    .select("n", "s", "_envelope.region")))
        .containsExactly("1|null|north", "null|text|north");
    assertFails(() -> rows(read(schema)), "records = '.Records[]'");
    assertFails(() -> read(schema, "records=Records"), "The option records is wrong");
  }

  @Test
  void rescuesTheSameWhateverColumnsAQueryReads() throws IOException {
    write("a", "{'n':1,'g':{'a':'x','b':2},'new':[1]}");
    Dataset<Row> logs = read("n INT, g STRUCT<a: INT, b: INT>, _rescued STRING");
    String rescued = "{\"g\":{\"a\":\"x\"},\"new\":[1]}";
    assertThat(rows(logs.select("_rescued"))).containsExactly(rescued);
    assertThat(rows(logs.select("g.b", "_rescued"))).containsExactly("2|" + rescued);
    assertFails(() -> rows(logs.select("g.a")), "g.a");
  }

  @Test
  void anAverageOfWholeNumbersCannotOverflow() throws IOException {
    write("in", "{'n':9223372036854775807}", "{'n':9223372036854775807}");
    assertThat(read("n BIGINT").agg(functions.avg("n")).first().getDouble(0)).isEqualTo(0x1p63);
  }

  @Test
  void aRowKnowsItsSourceWhateverIsReadOfIt() throws IOException {
    write("a", "{'n':1}", "{'n':2}");
    Dataset<Row> logs = read("n INT, _source STRUCT<file: STRING, offset: BIGINT>");
    assertThat(rows(logs.where("_source.offset > 0").select("n", "_source.file")))
        .containsExactly("2|" + folder + "/a");
    assertThat(rows(logs.select("_source.offset"))).containsExactly("0", "8");
  }
}
