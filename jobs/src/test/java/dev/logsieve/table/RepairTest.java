package dev.logsieve.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.spark.actions.SparkActions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** --reload and --mark-loaded. */
class RepairTest extends IncrementalSandbox {
  private String rejects() throws Exception {
    StringBuilder all = new StringBuilder();
    for (Path file : files(recordsFolder(), "input-")) {
      all.append(Files.readString(file));
    }
    return all.toString();
  }

  @ParameterizedTest
  @ValueSource(strings = {"rdd", "dataframe", "dataset", "sql"})
  void aReloadReplacesTheRowsAndRejectsOfItsFilesInOneSnapshot(String strategy) throws Exception {
    append("a", records(1, 2) + "oops-a\n");
    append("b", records(3, 3) + "oops-b\n");
    load(ANY, "--strategy=" + strategy).succeeded();
    append("a", records(4, 4));
    load().succeeded();
    Files.move(landed("a"), landed("a.1"));

    String[] reload = {
      "--reload=~/landing/a*",
      "--text-field=text",
      "--schema=n INT, text STRING",
      "--strategy=" + strategy
    };
    assertThat(load(ArrayUtils.add(reload, "--dry-run")).succeeded().out())
        .containsPattern("Reloaded: .*a.1")
        .contains("replace 3 rows");
    assertThat(load(reload).succeeded().out()).contains("1 reloaded", "replaced 3 rows");

    assertThat(lake.rows("n, text"))
        .containsExactly("null,oops-a", "1,null", "2,null", "3,null", "4,null");
    assertThat(lake.rows("DISTINCT _source.id")).hasSize(2);
    assertThat(lake.table().snapshots()).hasSize(3);
    assertThat(rejects()).contains("oops-b").doesNotContain("oops-a");
    assertThat(load().succeeded().out()).contains("nothing new");
  }

  @Test
  void aReloadRewritesOnlyTheDataFilesWithItsRows() throws Exception {
    for (int number = 1; number <= 3; number++) {
      append("f" + number, records(number, number));
      load().succeeded();
    }
    load("--reload=~/landing/f2").succeeded();

    assertLoaded(3);
    assertThat(lake.table().currentSnapshot().summary())
        .containsEntry("deleted-data-files", "1")
        .containsEntry("added-data-files", "1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", "merge-on-read"})
  void deletedRowsComeBackOnlyWithOverwriteAndOnlyThoseOfTheFile(String mode) throws Exception {
    append("a", records(1, 3));
    append("b", records(4, 6));
    load().succeeded();
    lake.compact();
    lake.table().updateProperties().set("write.delete.mode", mode).commit();
    lake.sql("DELETE FROM " + Lake.TABLE + " WHERE n IN (2, 5)");

    load("--reload=~/landing/a").failed(2, "2 left of 3", "--overwrite");
    load("--reload=~/landing/a", "--overwrite").succeeded();
    assertThat(numbers()).containsExactly(1, 2, 3, 4, 6);
  }

  @Test
  void theOtherRowsOfARewrittenFileKeepEveryValue() throws Exception {
    String schema =
        "--schema=n INT, t TIMESTAMP, d DECIMAL(20,2), s STRUCT<tags: ARRAY<STRING>>, m MAP<STRING,"
            + " DOUBLE>";
    append("a", records(1, 1));
    append(
        "b",
        json(
            "{'n':2,'t':'2026-12-30T10:00:00.123456Z','d':1.25,'s':{'tags':['é',null]},'m':{'k':-0.0}}\n"));
    load(schema, "--partition-by=day(t) AS dt").succeeded();
    append("c", json("{'n':3,'t':'2026-12-30T11:00:00Z'}\n"));
    load(schema, "--partition-by=day(t) AS dt").succeeded();
    lake.compact();
    List<String> before = lake.rows("to_json(struct(*))");

    load(schema, "--partition-by=day(t) AS dt", "--reload=~/landing/c").succeeded();
    assertThat(lake.rows("to_json(struct(*))")).isEqualTo(before);
    assertThat(lake.table().spec().fields()).extracting(PartitionField::name).containsExactly("dt");
  }

  @Test
  void aScrubbedFileIsAppliedEvenIfItIsNowEmptyAndItsOldVersionStaysOut() throws Exception {
    append("a", records(1, 3));
    load().succeeded();
    write("landing/a", "");
    load("--reload=~/landing/a").succeeded();
    assertThat(numbers()).isEmpty();

    append("again", records(1, 3));
    assertThat(load().succeeded().out()).contains("1 repeated");
    assertThat(numbers()).isEmpty();
  }

  @Test
  void aRollbackUndoesARepair() throws Exception {
    append("a", records(1, 4));
    load().succeeded();
    long before = lake.table().currentSnapshot().snapshotId();
    write("landing/a", records(2, 5));
    for (String flag : List.of("--reload", "--mark-loaded")) {
      load().failed(5, "edited");
      load(flag + "=~/landing/a").succeeded();
      load().succeeded();
      lake.table().manageSnapshots().rollbackTo(before).commit();
      assertLoaded(4);
    }
  }

  @Test
  void markingSkipsWhatAFileHasNowEvenBeforeTheFirstLoad() throws Exception {
    append("old", records(7, 8) + "oops\n");
    load("--mark-loaded=~/landing/old").succeeded();
    append("old", records(1, 2));
    load().succeeded();
    assertLoaded(2);
  }

  @Test
  void aCorruptFileCanBeMarkedToo() throws Exception {
    append("a", records(1, 2));
    byte[] corrupt = gzip(records(3, 4));
    corrupt[corrupt.length - 6] ^= 1;
    write("landing/b.gz", corrupt);
    write("landing/c", new byte[] {0, 1, 2, 3, '\n'});
    load().failed(5, "b.gz", "c looks like");

    load("--mark-loaded=~/landing/b.gz", "--mark-loaded=~/landing/c").succeeded();
    assertThat(load().succeeded().out()).contains("3 unchanged");
    write("landing/b.gz", gzip(records(3, 4)));
    load().succeeded();
    assertLoaded(4);
  }

  @Test
  void aReloadOfABadFileDeletesNothing() throws Exception {
    append("a", records(1, 3));
    load().succeeded();
    append("a", "oops\n");
    load("--reload=~/landing/a").failed(5, "rejected line");
    assertLoaded(3);
  }

  @Test
  void mistakesAreRefused() throws Exception {
    append("a", records(1, 1));
    write("elsewhere", records(2, 2));
    load().succeeded();

    load("--reload=~/elsewhere").failed(2, "names no readable file of the input");
    load("--mark-loaded=~/landing/b*").failed(2, "names no readable file of the input");
    load("--reload=~/landing", "--mark-loaded=~/landing/a").failed(2, "Both");
    typed("ingest", "n INT", "--input=~/landing", "--reload=~/landing").failed(2, "--incremental");
    job(
            "aggregate",
            List.of(
                "--input=~/landing", "--schema=n INT", "--table=lake.web.counts", "--incremental"),
            lake.with("--reload=~/landing"))
        .failed(2, "Only a table that ingest loads");
  }

  @Test
  void aReplacedTableStopsUntilTheUserSaysWhatItHas() throws Exception {
    append("a", records(1, 2));
    append("b", records(3, 4));
    load().succeeded();
    lake.sql(
        "CREATE OR REPLACE TABLE %1$s USING iceberg AS SELECT * FROM %1$s WHERE n < 3"
            .formatted(Lake.TABLE));

    load().failed(3, "--mark-loaded", "--reload");
    load("--reload=~/landing/b", "--overwrite").succeeded();
    append("b", records(5, 5));
    load().succeeded();
    assertLoaded(5);
  }

  @Test
  void aLostListIsStartedAgainByMarkingAllTheInput() throws Exception {
    append("a", records(1, 2));
    load().succeeded();
    FileUtils.deleteDirectory(new File(recordsFolder()));

    load().failed(3, "--mark-loaded");
    load("--mark-loaded=~/landing").succeeded();
    append("a", records(3, 3));
    load().succeeded();
    assertLoaded(3);
    load("--reload=~/landing/a").failed(2, "no _source");
  }

  @Test
  void theRecordsSurviveTheRemovalOfAllThatIcebergDoesNotName() throws Exception {
    append("a", records(1, 2) + "oops\n");
    load(ANY).succeeded();
    SparkActions.get(lake.spark())
        .deleteOrphanFiles(lake.table())
        .usePrefixListing(true)
        .olderThan(Long.MAX_VALUE)
        .execute();

    append("a", records(3, 3));
    load().succeeded();
    assertLoaded(3);
    assertThat(rejects()).contains("oops");
  }

  @Test
  void theRecordsAreAsPrivateAsTheTable() throws Exception {
    lake.sql("CREATE TABLE " + Lake.TABLE + " (n INT, load_date DATE) USING iceberg");
    Set<PosixFilePermission> own = PosixFilePermissions.fromString("rwxr-x---");
    Files.setPosixFilePermissions(folder.resolve("lake/web/visits"), own);
    append("a", records(1, 1));
    load().succeeded();

    assertThat(Files.getPosixFilePermissions(Path.of(recordsFolder()))).isEqualTo(own);
  }

  @Test
  void zeroBytesAfterAPowerCutAreOneReject() throws IOException {
    append("a.log", records(1, 2));
    load().succeeded();
    append("a.log", "\0".repeat(200) + records(99, 99));
    load("--max-rejected=1").succeeded();
    append("a.log", records(3, 3));
    load().succeeded();
    assertLoaded(3);
  }

  @Test
  void aSampleNamesEveryCorruptFileOfARunByDate() throws IOException {
    byte[] corrupt = gzip(records(1, 100));
    corrupt[corrupt.length - 6]++;
    write("in/a.gz", corrupt);
    write("in/b.gz", corrupt);
    typed("ingest", "auto").failed(3, "a.gz", "b.gz");
  }

  @Test
  void aNewLogUnderAnOldNameDoesNotShareTheIdOfTheRotatedOne() throws IOException {
    append("app.log", records(1, 50));
    load().succeeded();
    write("landing/app.log", records(2, 50));
    load().failed(5, "was edited");
    Files.move(landed("app.log"), landed("app.log.1"));
    append("app.log", records(51, 60));
    load("--reload=~/landing/app.log*").succeeded();
    assertThat(load("--reload=~/landing/app.log").succeeded().out()).contains("replaced 10 rows");
    assertThat(numbers()).hasSize(59).doesNotHaveDuplicates();
  }

  @Test
  void aScrubbedVersionIsNotUndoneByReloadingTheOriginalToo() throws IOException {
    append("a", records(0, 50));
    load().succeeded();
    write("landing/a", records(1, 50));
    load("--reload=~/landing/a").succeeded();
    append("b", records(0, 50));
    load("--reload=~/landing/*").failed(2, "two versions");
    load().succeeded();
    assertLoaded(50);
  }

  @Test
  void aFileThatAnotherHasContinuedIsNotReloadedAlone() throws IOException {
    append("a", records(0, 50));
    load().succeeded();
    append("b", records(0, 100));
    load().succeeded();
    load("--reload=~/landing/a").failed(2, "is only the start of");
    write("landing/a", records(1, 50));
    load("--reload=~/landing/a", "--overwrite").failed(2, "longer file", "landing/b");
    write("landing/b", records(1, 100));
    load("--reload=~/landing/*").succeeded();
    assertLoaded(100);
  }

  @Test
  void aFileThatWasCutOrEmptiedIsReloadedAlsoAfterARunHasSeenIt() throws IOException {
    append("a", records(1, 2));
    append("b", records(11, 60));
    load().succeeded();
    write("landing/a", records(1, 1));
    write("landing/b", "");
    load().succeeded();
    load("--reload=~/landing/*").succeeded();
    assertLoaded(1);
  }

  @Test
  void aReloadMayWidenAPartition() throws Exception {
    writeJson("landing/a", "{'n':1,'p':7}");
    writeJson("landing/b", "{'n':2,'p':7}");
    load("--schema=n INT, p INT", "--partition-by=p").succeeded();
    lake.compact();
    load("--schema=n INT, p BIGINT", "--partition-by=p", "--reload=~/landing/a").succeeded();
    assertThat(lake.rows("n, p")).containsExactly("1,7", "2,7");
  }

  @Test
  void anEditNearTheEndIsHeldBackBesideItsBackup() throws IOException {
    append("a", records(1, 4000));
    load().succeeded();
    Files.move(landed("a"), landed("a.bak"));
    write("landing/a", records(1, 3900) + records(3902, 4000));
    load().failed(5, "was edited");
    assertLoaded(4000);
  }

  @Test
  void documentsWithTheSameRecordsInOtherEnvelopesAreAllLoaded() throws IOException {
    String[] flags = {
      "--records=.checks[]", "--schema=n INT, _envelope STRUCT<host: STRING, at: INT>"
    };
    writeJson("landing/a", "{'host':'a','checks':[{'n':1},{'n':2}],'at':1}");
    load(flags).succeeded();
    writeJson("landing/b", "{'host':'b','checks':[{'n':1}],'at':1}");
    load(flags).succeeded();
    writeJson("landing/c", "{'host':'a','checks':[{'n':1},{'n':2}],'at':2}");
    load(flags).succeeded();
    assertThat(lake.rows("_envelope.host, _envelope.at, n"))
        .containsExactly("a,1,1", "a,1,2", "a,2,1", "a,2,2", "b,1,1");
  }

  @Test
  void aContainerThatPrintsTheSameLinesAgainStartsANewLog() throws IOException {
    for (int hour = 1; hour <= 2; hour++) {
      write(
          "landing/0.log",
          records(1, 40).replace("{", "2026-12-30T0" + hour + ":00:00Z stdout F {"));
      load("--records=cri").succeeded();
    }
    assertThat(numbers()).hasSize(80);
  }

  @Test
  void aShorterCopyThatWasMarkedIsNotLoadedWhenItGrows() throws IOException {
    append("a", records(1, 100));
    load().succeeded();
    Files.delete(landed("a"));
    append("b", records(1, 50));
    load().failed(5, "shorter copy");
    load("--mark-loaded=~/landing/b").succeeded();
    append("b", records(51, 80));
    load().failed(5, "shorter copy");
    append("b", records(81, 101));
    load().succeeded();
    assertLoaded(101);
  }

  @Test
  void aNewLogThatWasMarkedDoesNotOwnTheRowsOfItsNamesOldLog() throws IOException {
    append("a", records(1, 10));
    load().succeeded();
    write("landing/a", records(11, 20));
    load("--mark-loaded=~/landing/a").succeeded();
    load("--reload=~/landing/a").succeeded();
    assertLoaded(20);
  }

  @Test
  void folderValuesAreComparedByValueAndHideNoEdit() throws IOException {
    append("h=1/a", records(1, 4));
    append("h=2/a", records(1, 4));
    load("--folder-columns=h INT").succeeded();
    Files.move(landed("h=2"), landed("h=02"));
    append("h=02/a", records(5, 5));
    write("landing/h=1/a", records(1, 1) + records(3, 4));
    load("--folder-columns=h INT").failed(5, "h=1/a was edited");
    assertThat(numbers()).hasSize(9);
  }

  @Test
  void rowsThatHaveLostTheirSourceAreNotReloaded() throws IOException {
    append("a", records(1, 10));
    load().succeeded();
    lake.sql("ALTER TABLE " + Lake.TABLE + " DROP COLUMN _source");
    append("b", records(11, 20));
    load().succeeded();
    load("--reload=~/landing/a", "--overwrite").failed(2, "without the _source");
    assertLoaded(20);
  }

  @Test
  void aScrubIsAppliedAgainAfterTheRowsWereRestored() throws IOException {
    append("a", records(0, 20));
    load().succeeded();
    lake.sql("CREATE TABLE lake.web.backup AS SELECT * FROM " + Lake.TABLE + " WHERE n = 0");
    write("landing/a", records(1, 20));
    load("--reload=~/landing/a").succeeded();
    lake.sql("INSERT INTO " + Lake.TABLE + " SELECT * FROM lake.web.backup");
    load("--reload=~/landing/a").failed(2, "--overwrite");
    load("--reload=~/landing/a", "--overwrite").succeeded();
    assertLoaded(20);
  }

  @Test
  void aFileThatWasRewrittenWholeIsNamedWithTheIdOfItsOldRows() throws IOException {
    append("a", records(1, 3));
    load().succeeded();
    String id = lake.rows("DISTINCT _source.id").get(0);
    write("landing/a", records(4, 6));
    assertThat(load().succeeded().out())
        .contains("If one is a corrected copy", id + " for " + landed("a"));
  }
}
