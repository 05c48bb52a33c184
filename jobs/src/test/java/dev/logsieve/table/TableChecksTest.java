package dev.logsieve.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.run.ContainerFileSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableChecksTest extends IncrementalSandbox {
  private static final String VOLUME = "--check=volume=count(*) >= :previous_rows / 2";

  private Ran loadDay(int day, int rows) throws IOException {
    write("logs/2026-12-0" + day, records(1, rows));
    return load(day, "n INT", VOLUME);
  }

  @Test
  void aDateIsComparedWithTheNearestEarlierOne() throws Exception {
    loadDay(5, 2).succeeded();
    loadDay(1, 40).succeeded();
    loadDay(2, 20).succeeded();
    lake.expireSnapshots();
    List<Path> files = dataFiles();
    loadDay(4, 9).failed(3, "count(*) is 9", ":previous_rows is 20");
    assertThat(dataFiles()).isEqualTo(files);
    assertThat(numbers()).hasSize(62);
    assertThat(
            read(recordsFolder() + "/load_date=2026-12-04/failed.json")
                .at("/checks/0/values/count(*)")
                .asInt())
        .isEqualTo(9);
  }

  @Test
  void aResultWithNoRowIsCheckedToo() throws IOException {
    write("empty", "");
    load(1, "n INT", "--input=~/empty", "--set=input.allow-empty=true", "--check=some=count(n) > 0")
        .failed(3, "count(n) is 0");
  }

  @Test
  void aLoadThatFailsItsCheckLeavesItsRecordsForTheNext() throws Exception {
    append("a", records(1, 10));
    load(VOLUME).succeeded();
    lake.compact();
    lake.expireSnapshots();
    append("a", records(11, 12));
    load(VOLUME).failed(3, "count(*) is 2", ":previous_rows is 10");
    append("a", records(13, 15));
    load(VOLUME).succeeded();
    append("a", records(16, 17));
    load(VOLUME).failed(3, ":previous_rows is 5");
    assertLoaded(15);
  }

  @ParameterizedTest
  @ValueSource(strings = {"~/lake", "box://user@host/lake"})
  void aCheckSeesOnlyTheNewRowsOnADiskAndOnAnObjectStore(String warehouse) throws IOException {
    ContainerFileSystem.install(ENGINE.context().hadoopConfiguration(), folder.resolve("store"));
    lake = Lake.of(ENGINE, "jdbc", folder);
    lake.settings().put("spark.sql.catalog.lake.warehouse", warehouse);
    lake.settings().put("spark.hadoop.fs.box.impl", ContainerFileSystem.class.getName());
    lake.settings().put("spark.hadoop.fs.box.impl.disable.cache", "true");
    lake.settings().put("spark.hadoop.box.root", folder + "/store");
    writeDay(1, "{'n':7,'s':{'old':1}}");
    load(1, "n BIGINT, site STRING, s STRUCT<old: INT>", "--partition-by=site").succeeded();
    writeDay(
        2,
        "{'n':1,'site':'a','s':{'tags':['x','y']},'t':'2026-12-02T10:00:00Z','none':null}",
        "{'n':2,'site':'b'}");
    String schema = "n INT, site STRING, s STRUCT<tags: ARRAY<STRING>>, t TIMESTAMP, none INT";
    load(
            2,
            schema,
            "--partition-by=site",
            "--check=c=sum(n) + count(DISTINCT site) + max(size(s.tags)) + hour(max(t)) = 0")
        .failed(
            3,
            "sum(n) is 3",
            "count(DISTINCT site) is 2",
            "max(size(s.tags)) is 2",
            "max(t) is \"2026-12-02T10:00:00Z\"");
    assertThat(load(2, schema, "--partition-by=site").succeeded().out())
        .contains("Null in every row: none\n");
  }

  private void rollBackOneLoad() throws Exception {
    lake.table().manageSnapshots().rollbackTo(lake.table().currentSnapshot().parentId()).commit();
  }

  /** Each commit pushes one earlier metadata file out of the table's log. */
  private void forgetHistory() throws Exception {
    lake.compact();
    lake.expireSnapshots();
    Table table = lake.table();
    IntStream.range(0, 21)
        .forEach(commit -> table.updateProperties().set("n", "" + commit).commit());
  }

  @Test
  void aDeleteAndARollbackAreToldApartAfterTheirSnapshotsExpire() throws Exception {
    loadDay(1, 40).succeeded();
    loadDay(2, 30).succeeded();
    lake.sql("DELETE FROM " + Lake.TABLE + " WHERE load_date = DATE'2026-12-02'");
    write("empty", "");
    load(3, "n INT", "--input=~/empty", "--set=input.allow-empty=true").succeeded();
    rollBackOneLoad();
    lake.expireSnapshots();
    loadDay(4, 1).failed(3, ":previous_rows is 30");
    loadDay(3, 30).succeeded();
  }

  @Test
  void anEmptyLoadThatWasRolledBackIsNotThePreviousOne() throws Exception {
    loadDay(1, 40).succeeded();
    write("empty", "");
    load(2, "n INT", "--input=~/empty", "--set=input.allow-empty=true").succeeded();
    rollBackOneLoad();
    forgetHistory();
    loadDay(3, 1).failed(3, ":previous_rows is 40");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDateThatWasRolledBackIsNotThePreviousOne(boolean isHistoryGone) throws Exception {
    loadDay(1, 40).succeeded();
    loadDay(1, 50).succeeded();
    loadDay(2, 30).succeeded();
    rollBackOneLoad();
    rollBackOneLoad();
    if (isHistoryGone) {
      forgetHistory();
    }
    loadDay(3, 1).failed(3, ":previous_rows is 40");
  }

  @Test
  void anIncrementalLoadThatWasRolledBackIsNotThePreviousOne() throws Exception {
    append("a", records(1, 10));
    load().succeeded();
    append("a", records(11, 12));
    load().succeeded();
    rollBackOneLoad();
    lake.compact();
    lake.expireSnapshots();
    load(VOLUME).failed(3, ":previous_rows is 10");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLoadThatWasKilledJustAfterItsCommitIsThePreviousOne(boolean isHistoryGone)
      throws Exception {
    loadDay(1, 40).succeeded();
    loadDay(2, 30).succeeded();
    Files.delete(files(recordsFolder() + "/load_date=2026-12-02", "_SUCCESS").get(0));
    if (isHistoryGone) {
      forgetHistory();
    }
    loadDay(3, 1).failed(3, ":previous_rows is 30");
  }

  @Test
  void everyAddedColumnIsNamedAlsoIfTheRunFails() throws IOException {
    writeDay(1, "{'n':1}");
    load(1, "n INT", "--check=never=false").failed(3, "the columns are n, load_date");
    String wide = IntStream.range(0, 40).mapToObj(n -> ", c" + n + " INT").collect(joining());
    assertThat(load(1, "n INT" + wide).succeeded().out()).contains("c0 is added", "c39 is added");
    load(1, "n BIGINT, s STRING", "--check=never=false", "--overwrite")
        .failed(3, "that stays: n widens to BIGINT, s is added as STRING.");
  }

  @Test
  void aRollbackToAnEarlierLoadDoesNotHideThatItsRowsWereDeleted() throws Exception {
    loadDay(1, 40).succeeded();
    loadDay(1, 40).succeeded();
    rollBackOneLoad();
    lake.sql("DELETE FROM " + Lake.TABLE + " WHERE load_date = DATE'2026-12-01'");
    lake.expireSnapshots();
    loadDay(1, 40).failed(2, "--overwrite");
  }
}
