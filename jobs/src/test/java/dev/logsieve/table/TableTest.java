package dev.logsieve.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.run.ContainerFileSystem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.spark.actions.SparkActions;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableTest extends TableSandbox {
  private static final String TIMED = "t TIMESTAMP, n INT";
  private static final String BY_DAY = "--partition-by=day(t) AS dt";

  @ParameterizedTest
  @ValueSource(strings = {"hadoop", "jdbc"})
  void lateLinesLandUnderTheirDayAndARerunReplacesOnlyItsOwn(String catalog) throws Exception {
    lake = Lake.of(ENGINE, catalog, folder);
    writeDay(1, "{'t':'2026-12-01','n':1}", "{'t':'2026-12-01','n':99}");
    writeDay(2, "{'t':'2026-12-01','n':20}", "{'t':'2026-12-02','n':30}");
    load(1, TIMED, BY_DAY).succeeded();
    load(2, TIMED, BY_DAY).succeeded();
    writeDay(1, "{'t':'2026-12-01','n':1}");
    assertThat(load(1, TIMED, BY_DAY, "--overwrite").succeeded().out())
        .contains("1 row in lake.web.visits for 2026-12-01");
    assertThat(lake.rows("load_date, dt, n"))
        .containsExactly(
            "2026-12-01,2026-12-01,1", "2026-12-02,2026-12-01,20", "2026-12-02,2026-12-02,30");
    assertThat(lake.table().snapshots()).hasSize(3);
    assertThat(lake.filesFor(Expressions.equal("dt", "2026-12-02"))).isEqualTo(1);
    assertThat(lake.filesFor(Expressions.greaterThan("n", 10))).isEqualTo(2);
  }

  @Test
  void readersSkipFilesAfterARenameAndARerunFindsItsDayAfterACompaction() throws Exception {
    String schema = "n INT, geo STRUCT<city: STRING>";
    writeDay(1, "{'n':1,'geo':{'city':'Bergen'}}", "{'n':2,'geo':{'city':'Oslo'}}");
    writeDay(2, "{'n':3,'geo':{'city':'Turku'}}");
    load(1, schema, "--set=input.split-size=16").succeeded();
    load(2, schema).succeeded();
    lake.sql("ALTER TABLE lake.web.visits RENAME COLUMN geo.city TO town");
    lake.sql("ALTER TABLE lake.web.visits RENAME COLUMN n TO number");

    Dataset<Row> oslo =
        lake.spark()
            .sql("SELECT number FROM lake.web.visits WHERE geo.town = 'Oslo' AND number > 0");
    assertThat(oslo.collectAsList()).containsExactly(RowFactory.create(2));
    assertThat(
            oslo.queryExecution()
                .executedPlan()
                .collectLeaves()
                .head()
                .metrics()
                .apply("resultDataFiles")
                .value())
        .isEqualTo(1);

    SparkActions maintenance = SparkActions.get(lake.spark());
    assertThat(
            maintenance
                .rewriteDataFiles(lake.table())
                .option("rewrite-all", "true")
                .execute()
                .rewrittenDataFilesCount())
        .isEqualTo(3);
    load(1, "n INT").failed(2, "another input.schema", "--overwrite", "2 rows in 1 partition");
    writeDay(1, "{'n':7}" + " ".repeat(60));
    load(1, schema).succeeded();
    assertThat(lake.rows("load_date, number, geo.town, n"))
        .containsExactly("2026-12-01,null,null,7", "2026-12-02,3,Turku,null");
  }

  @Test
  void fieldsAreAddedAndWidenedAndARunMayLackThemOrBeNarrower() throws Exception {
    String narrow =
        "k INT, f FLOAT, d DECIMAL(5,2), s STRUCT<a: INT>, l ARRAY<STRUCT<x: INT>>, m MAP<STRING,"
            + " INT>";
    String line =
        "{'k':-1,'f':0.5,'d':-1.25,'s':{'a':2,'b':'B'},'l':[{'x':3,'y':'Y'}],'m':{'q':4},'more':true}";
    for (int day = 1; day <= 3; day++) {
      writeDay(day, line);
    }
    load(1, narrow, "--partition-by=k").succeeded();
    load(
            2,
            "more BOOLEAN, m MAP<STRING, BIGINT>, l ARRAY<STRUCT<y: STRING, x: BIGINT>>, s"
                + " STRUCT<b: STRING, a: BIGINT>, d DECIMAL(30,2), f DOUBLE, k BIGINT",
            "--partition-by=k")
        .succeeded();
    load(3, narrow, "--partition-by=k").succeeded();

    assertThat(lake.rows("day(load_date), k, f, d, s.a, s.b, l[0].x, l[0].y, m['q'], more"))
        .containsExactly(
            "1,-1,0.5,-1.25,2,null,3,null,4,null",
            "2,-1,0.5,-1.25,2,B,3,Y,4,true",
            "3,-1,0.5,-1.25,2,null,3,null,4,null");
    assertThat(
            lake.sql(
                "SELECT DISTINCT typeof(k), typeof(f), typeof(d), typeof(m) FROM lake.web.visits"
                    + " WHERE k = -1 AND d < 0"))
        .containsExactly("bigint,double,decimal(30,2),map<string,bigint>");
    assertThat(
            duckDb(
                "SELECT DISTINCT typeof(k) || typeof(f) || typeof(d) FROM '"
                    + folder
                    + "/lake/web/visits/data/load_date=2026-12-03/*/*.parquet'"))
        .containsExactly("BIGINTDOUBLEDECIMAL(30,2)");
  }

  @Test
  void whatCannotChangeIsRefusedBeforeAnyLineIsRead() throws Exception {
    writeDay(1, "{'n':1,'s':{'d':1}}");
    load(1, "n BIGINT, s STRUCT<d: DECIMAL(5,2)>").succeeded();
    writeDay(2, "never read");
    Schema before = lake.table().schema();

    load(2, "more INT, n STRING", "--overwrite")
        .failed(2, "n is BIGINT in the table and STRING in the run");
    load(2, "n DOUBLE, s STRUCT<d: DECIMAL(6,3)>").failed(2, "DOUBLE", "s.d is DECIMAL(5,2)");
    load(2, "s ARRAY<INT>").failed(2, "s is STRUCT in the table and ARRAY");
    load(2, "n BIGINT, _file STRING").failed(2, "_file", "keeps for itself");
    load(2, "n BIGINT", "--table=lake.web.visits.data").failed(2, "inside the table web.visits");
    load(2, "N BIGINT").failed(2, "N is spelt n");
    load(2, "n BIGINT, load_date DATE").failed(2, "load_date", "rename");
    load(2, "n BIGINT, k INT", "--partition-by=k")
        .failed(2, "partitioned by [load_date], and the run by [load_date, k]");
    load(2, "n BIGINT", "--format=csv").failed(2, "always parquet");
    assertThat(lake.table().schema().sameSchema(before)).isTrue();
  }

  @Test
  void aTableThatNeverHadARowMayBeGivenOtherColumns() throws IOException {
    writeDay(1, "{'n':'one','k':1}");
    load(1, "n INT, k INT", "--partition-by=k").failed(3, "one");

    load(1, "n STRING").failed(2, "never had a row", "--overwrite");
    load(1, "n STRING", "--overwrite").succeeded();
    assertThat(lake.rows("*")).containsExactly("one,2026-12-01");
  }

  @Test
  void foreignTablesAndForeignRowsAreLeftAlone() throws IOException {
    writeDay(1, "{'n':1}");
    lake.sql("CREATE TABLE lake.web.plain (n INT, load_date DATE) USING iceberg");
    load(1, "n INT", "--table=lake.web.plain").failed(2, "not partitioned by a column load_date");
    lake.sql(
        "CREATE TABLE lake.web.visits (n INT, must INT NOT NULL, load_date DATE) USING iceberg"
            + " PARTITIONED BY (load_date)");
    load(1, "n INT", "--overwrite").failed(2, "must is NOT NULL");
    lake.sql("ALTER TABLE lake.web.visits DROP COLUMN must");
    load(1, "n INT").succeeded();
    lake.sql("INSERT INTO lake.web.visits VALUES (5, DATE'2026-12-02')");
    writeDay(2, "{'n':2}");
    load(2, "n INT", "--overwrite").failed(2, "1 row that logsieve did not write", "DELETE FROM");
    assertThat(lake.rows("n")).containsExactly("1", "5");
    assertThat(dataFiles()).singleElement().asString().endsWith(".zstd.parquet");
  }

  @Test
  void theSummarySaysHowTheTableChanges() throws IOException {
    writeDay(1, "{'n':1,'a.b':2}");
    assertThat(load(1, "n INT, `a.b` INT").succeeded().out()).contains("The table is new");
    assertThat(load(1, "n BIGINT, s STRING", "--overwrite").succeeded().out())
        .contains("n widens to BIGINT, s is added as STRING");
    load(1, "n INT, a STRUCT<b: INT>", "--overwrite").failed(2, "does not fit", "a.b");
  }

  @Test
  void aColumnsDefaultIsHonouredOrRefused() throws Exception {
    writeDay(1, "{'n':1,'tier':'free'}");
    lake.sql(
        "CREATE TABLE lake.web.visits (n INT, load_date DATE) USING iceberg PARTITIONED BY"
            + " (load_date) TBLPROPERTIES ('format-version' = '3')");
    lake.table()
        .updateSchema()
        .addColumn("tier", Types.StringType.get(), Expressions.lit("basic"))
        .commit();
    load(1, "n INT").succeeded();
    assertThat(lake.rows("n, tier")).containsExactly("1,basic");
    lake.table().updateSchema().updateColumnDefault("tier", Expressions.lit("gold")).commit();
    load(1, "n INT").failed(2, "tier has a default");
    load(1, "n INT, tier STRING", "--overwrite").succeeded();
    assertThat(lake.rows("n, tier")).containsExactly("1,free");
  }

  @Test
  void aNewTableStaysOutOfARenamedOnesLocation() throws Exception {
    lake = Lake.of(ENGINE, "jdbc", folder);
    writeDay(1, "{'n':1}");
    load(1, "n INT").succeeded();
    lake.sql("ALTER TABLE lake.web.visits RENAME TO web.archive");
    List<Path> archived = files("lake/web/visits", "");
    load(1, "n INT").succeeded();
    assertThat(files("lake/web/visits", "")).isEqualTo(archived);
    assertThat(lake.table().location()).startsWith(folder + "/lake/web/visits-");
    assertThat(lake.rows("n")).containsExactly("1");

    lake.sql("DROP TABLE lake.web.visits");
    job(
            "run",
            List.of("--input=~/logs/${date}", "--schema=n INT", "--date=2026-12-01"),
            lake.with("--set=ingest.table=" + Lake.TABLE, "--set=aggregate.table=" + Lake.TABLE))
        .failed(2, "overlap");

    lake = Lake.of(ENGINE, "hadoop", folder);
    load(1, "n INT").failed(2, "holds other files");
  }

  @Test
  void aNewTableKeepsFewOldMetadataFiles() throws Exception {
    writeDay(1, "{'n':1}");
    load(1, "n INT").succeeded();
    Table table = lake.table();
    for (int change = 0; change < 30; change++) {
      table.updateProperties().set("change", String.valueOf(change)).commit();
    }
    load(1, "n INT").succeeded();
    assertThat(files("lake", "v"))
        .filteredOn(file -> file.toString().endsWith(".json"))
        .hasSize(21);
  }

  @Test
  void wrongSettingsAreRefusedWithNoSecret() throws IOException {
    writeDay(1, "{'n':1}");
    String option = "--set=spark.sql.catalog.lake.";

    load(1, "n INT", "--table=lkae.web.visits").failed(2, "spark.sql.catalog.lkae", "lake");
    load(1, "n INT", "--table=web.visits").failed(2, "CATALOG.DATABASE.NAME");
    load(1, "n INT", "--output=~/out").failed(2, "only one");
    load(1, "n INT", "--set=spark.\"sql.catalog.lake.type\"=hadop").failed(2, "hadop");
    load(1, "n INT", option + "warehouse=s3a://bucket/lake").failed(2, "object store");
    load(
            1,
            "n INT",
            option + "warehouse=/lake",
            "--set=spark.hadoop.fs.defaultFS=box://bucket/",
            "--set=spark.hadoop.fs.box.impl=" + ContainerFileSystem.class.getName())
        .failed(2, "object store");
    load(1, "n INT", "--set=spark.wap.branch=audit").failed(2, "spark.wap.branch", "main");
    load(1, "n INT", "--set=spark.wap.id=7").failed(2, "spark.wap.id");
    load(1, "n INT", "--input=~").failed(2, "overlaps");
    job("ingest", List.of("--input=~/logs", "--schema=n INT", "--table=" + Lake.TABLE), lake.with())
        .failed(2, "--date");
    Ran refused = load(1, "n INT", option + "type=jdbc", option + "uri=jdbc:none:host;pw=SECRET");
    refused.failed(2, "<uri>");
    assertThat(refused.err()).doesNotContain("SECRET");
    load(1, "n INT", "--dry-run").succeeded();
    assertThat(folder.resolve("lake")).doesNotExist();
  }

  @Test
  void theSnapshotNamesTheRecordWhichHistoryReads() throws Exception {
    writeDay(1, "{'n':1}", "oops", "");
    writeDay(2, "{'n':2}");
    load(2, "n INT", "--strategy=rdd").succeeded();
    Ran loaded = load(1, "n INT", ANY).succeeded();

    Map<String, String> summary = lake.table().currentSnapshot().summary();
    assertThat(summary)
        .containsAllEntriesOf(
            Map.of(
                "logsieve.lines",
                "3",
                "logsieve.accepted",
                "1",
                "logsieve.rejected",
                "1",
                "logsieve.blank",
                "1",
                "logsieve.rows",
                "1"));
    Path record = Path.of(summary.get("logsieve.record"));
    assertThat(record).startsWith(folder.resolve("lake/web/_logsieve-" + lake.table().uuid()));
    assertThat(loaded.out()).contains(record.resolveSibling("_rejected").toString());
    assertThat(
            record.resolveSibling(read(record.toString()).at("/output/rejected_files/0").asText()))
        .content()
        .contains("oops");
    for (String place : List.of(Lake.TABLE, "~/lake")) {
      job("history " + place, List.of("--report=~/report"), lake.with()).succeeded();
      assertThat(read("report/compare.json").toString()).contains("rdd", "dataframe");
    }

    FileUtils.deleteDirectory(record.getParent().toFile());
    load(1, "n INT", ANY).failed(2, "--overwrite");
    load(1, "n INT", ANY, "--overwrite").succeeded();
  }

  @Test
  void anEmptyRerunEmptiesItsDay() throws IOException {
    writeDay(1, "{'n':1}");
    load(1, "n INT").succeeded();
    writeDay(1);

    load(1, "n INT", "--set=input.allow-empty=true").failed(2, "smaller", "--overwrite");
    load(1, "n INT", "--set=input.allow-empty=true", "--overwrite").succeeded();
    assertThat(lake.rows("n")).isEmpty();
  }

  @Test
  void aNanHidesNoRowFromAFilter() throws Exception {
    writeDay(1, IntStream.range(0, 60_000).mapToObj(n -> "{'n':" + n + "}").toArray(String[]::new));
    ENGINE.context().hadoopConfiguration().setInt("parquet.block.size", 100_000);
    try {
      job(
              "query",
              List.of(
                  "--input=~/logs",
                  "--schema=n INT",
                  "--date=2026-12-01",
                  "--table=" + Lake.TABLE,
                  "--sql=SELECT if(n = 5, double('NaN'), n) AS x, n FROM logs"),
              lake.with())
          .succeeded();
    } finally {
      ENGINE.context().hadoopConfiguration().unset("parquet.block.size");
    }

    assertThat(lake.table().newScan().planFiles())
        .singleElement()
        .matches(task -> task.file().splitOffsets().size() > 1);
    assertThat(lake.sql("SELECT n FROM lake.web.visits WHERE x < 2"))
        .containsExactlyInAnyOrder("0", "1");
  }

  @Test
  void aPartitionKeepsEmptyTextApartFromNull() throws IOException {
    writeDay(1, "{'k':'','n':1}", "{'k':null,'n':2}");
    load(1, "k STRING, n INT", "--partition-by=k").succeeded();
    assertThat(lake.rows("n, k")).containsExactly("1,", "2,null");
  }

  @Test
  void aFilesStatisticsAreThoseThatIcebergReadsFromIt() throws Exception {
    writeDay(
        1,
        "{'n':-1,'s':'" + "long".repeat(2000) + "','d':1.5,'t':'2026-12-01','g':{'x':0.5},'l':[1]}",
        "{'n':7,'s':'é','l':[]}",
        "{}");
    load(1, "n INT, s STRING, d DECIMAL(5,2), t TIMESTAMP, g STRUCT<x: DOUBLE>, l ARRAY<INT>")
        .succeeded();
    Table table = lake.table();
    assertThat(table.newScan().includeColumnStats().planFiles())
        .singleElement()
        .extracting(FileScanTask::file)
        .satisfies(
            file -> {
              Metrics read =
                  ParquetUtil.fileMetrics(
                      table.io().newInputFile(file.location()), MetricsConfig.forTable(table));
              assertThat(
                      List.of(
                          file.columnSizes(),
                          file.valueCounts(),
                          file.nullValueCounts(),
                          file.lowerBounds(),
                          file.upperBounds()))
                  .isEqualTo(
                      List.of(
                          read.columnSizes(),
                          read.valueCounts(),
                          read.nullValueCounts(),
                          read.lowerBounds(),
                          read.upperBounds()));
              assertThat(file.lowerBounds()).hasSizeGreaterThan(4);
            });
  }

  @Test
  void badDataLeavesOnlyAReportWhichTheNextSuccessRemoves() throws Exception {
    writeDay(1, "{'n':1}");
    load(1, "n INT").succeeded();
    String report = recordsFolder() + "/load_date=2026-12-01/failed.json";
    writeDay(1, "{'n':2}", "oops");
    load(1, "n INT", "--max-rejected=1%").failed(3, "malformed");

    assertThat(lake.rows("n")).containsExactly("1");
    assertThat(dataFiles()).hasSize(1);
    assertThat(folder.resolve("lake/web/visits/work")).isEmptyDirectory();
    assertThat(read(report).get("status").asInt()).isEqualTo(3);
    load(1, "n INT", ANY).succeeded();
    assertThat(folder.resolve(report)).doesNotExist();
  }

  @Test
  void inARunTheScanWritesATablesFiles() throws IOException {
    writeDay(1, "{'n':1}", "{'n':2}");
    List<String> input = List.of("--input=~/logs/${date}", "--schema=n INT", "--date=2026-12-01");
    String[] jobs =
        lake.with(
            "--set=ingest.table=" + Lake.TABLE,
            "--set=aggregate.output=~/out",
            "--set=aggregate.format=jsonl");
    assertThat(job("run", input, ArrayUtils.add(jobs, "--dry-run")).succeeded().out())
        .contains("Its files are written while the input is read");
    job("run", input, jobs).succeeded();
    assertThat(lake.rows("n")).containsExactly("1", "2");
    assertRows("{'count':2}");
  }

  @Test
  void autoKeepsTheTablesTypesAndRescuesTheNamesThatItCannotHold() throws Exception {
    writeDay(1, "{'n':1,'a':{'b':1}}");
    load(1, "auto").succeeded();
    lake.sql("ALTER TABLE lake.web.visits ADD COLUMN raw BINARY");
    writeDay(2, "{'n':1.5,'a.b':2,'load_date':3,'_file':4,'raw':5,'more':6}");
    load(2, "auto").succeeded();
    assertThat(lake.rows("concat(more, _rescued)"))
        .contains(json("6{'n':1.5,'a.b':2,'load_date':3,'_file':4,'raw':5}"));
  }

  @Test
  void anAutomaticSchemaRescuesTheNamesThatIcebergConfuses() throws IOException {
    writeDay(1, "{'h':{},'h.key':1,'t.element':2,'t':[3],'İl':4,'il':5}");
    load(1, "auto").succeeded();
    assertThat(lake.rows("_rescued")).containsExactly(json("{'h.key':1,'t':[3],'il':5}"));
  }
}
