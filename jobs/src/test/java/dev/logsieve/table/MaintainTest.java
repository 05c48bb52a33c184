package dev.logsieve.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.iceberg.ManifestFile;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compaction, retention and the removal of old files. */
class MaintainTest extends IncrementalSandbox {
  private final Instant longAgo = Instant.now().minus(Duration.ofDays(40));

  private Ran maintain(String... more) {
    return job("maintain " + Lake.TABLE, List.of(), lake.with(more));
  }

  private List<Path> parquetFiles() throws IOException {
    return files("lake/web/visits/data", "").stream()
        .filter(file -> file.toString().endsWith(".parquet"))
        .toList();
  }

  private void loadOneByOne(int last) throws IOException {
    for (int number = 1; number <= last; number++) {
      append("f" + number, records(number, number));
      load().succeeded();
    }
  }

  @Test
  void loadsGoOnAfterwardsAlsoOnceTheOldMetadataIsGone() throws Exception {
    loadOneByOne(3);
    lake.sql("DELETE FROM " + Lake.TABLE + " WHERE n = 1");
    List<Path> before = files("lake", "");
    assertThat(maintain("--keep-history=0", "--dry-run").succeeded().out())
        .contains("Would compact 2 data files", "Would expire 3 snapshots");
    assertThat(files("lake", "")).isEqualTo(before);
    assertThat(maintain("--keep-history=0").succeeded().out()).contains("Compacted 2 data files");
    assertThat(parquetFiles()).hasSize(1);
    assertThat(lake.table().snapshots()).hasSize(1);
    for (int change = 0; change < 22; change++) {
      lake.table().updateProperties().set("change", "" + change).commit();
    }
    append("f4", records(4, 4));
    load("--reload=~/landing/f2", "--check=steady=count(*) > :previous_rows").succeeded();
    assertThat(numbers()).containsExactly(2, 3, 4);
  }

  @Test
  void aRerunByDateNeedsOverwriteOnlyAfterAnEdit() throws Exception {
    String[] twoFiles = {"--input=~/logs/${date}", "--set=input.split-size=1KiB"};
    for (int day = 1; day <= 2; day++) {
      write("logs/2026-12-0" + day, records(1, 400));
      load(day, "n INT", twoFiles).succeeded();
    }
    assertThat(parquetFiles()).hasSizeGreaterThan(3);
    lake.sql("DELETE FROM " + Lake.TABLE + " WHERE n = 7 AND load_date = DATE'2026-12-02'");
    maintain("--keep-history=0").succeeded();
    lake.compact();
    maintain("--keep-history=0").succeeded();
    assertThat(parquetFiles()).hasSize(2);
    load(1, "n INT", twoFiles).succeeded();
    load(2, "n INT", twoFiles).failed(2, "--overwrite");
  }

  @ParameterizedTest
  @ValueSource(strings = {"time", "dt"})
  void rowsWithNoTimeAreAgedByTheirLoad(String column) throws Exception {
    String[] job = {"--schema=n INT, time TIMESTAMP", "--partition-by=day(time) AS dt", ANY};
    writeJson("landing/old", "{'n':8}", "{'n':1,'time':'" + Instant.now() + "'}", "oops-old");
    load(ArrayUtils.add(job, "--date=" + LocalDate.ofInstant(longAgo, ZoneOffset.UTC))).succeeded();
    writeJson("landing/new", "{'n':2}", "{'n':9,'time':'" + longAgo + "'}", "oops-new");
    load(job).succeeded();

    assertThat(maintain("--keep=30d", "--time-column=" + column, "--dry-run").succeeded().out())
        .contains("Would delete 2 rows");
    maintain("--keep=30d", "--time-column=" + column).succeeded();
    load(job).succeeded();
    assertLoaded(2);
    assertThat(files(recordsFolder(), "input-"))
        .singleElement(InstanceOfAssertFactories.PATH)
        .content()
        .contains("oops-new");
    assertThat(files(recordsFolder(), "_run.json")).hasSize(1);
  }

  @Test
  void anExpiredDateDoesNotComeBackWithARerun() throws Exception {
    writeDay(1, "{'n':1}");
    String[] old = {"--input=~/logs", "--date=2020-01-01"};
    load(1, "n INT", old).succeeded();
    long first = lake.table().currentSnapshot().snapshotId();
    load(1, "n INT", old).succeeded();
    lake.table().manageSnapshots().rollbackTo(first).commit();
    maintain("--keep=30d", "--keep-history=0").succeeded();
    assertThat(numbers()).isEmpty();
    load(1, "n INT", old).failed(2, "--overwrite");
  }

  @ParameterizedTest
  @CsvSource({"copy-on-write, 2", "merge-on-read, 2", "merge-on-read, 3"})
  void withNoHistoryADeletedRowIsInNoFile(String mode, int format) throws Exception {
    writeJson(
        "landing/a",
        "{'who':'ann'}",
        "{'who':'bob'}",
        "{'who':'cy'}",
        "{'who':'dan'}",
        "{'who':'zz-erased'}");
    load("--schema=who STRING").succeeded();
    lake.table()
        .updateProperties()
        .set("write.delete.mode", mode)
        .set("format-version", "" + format)
        .commit();
    lake.table().manageSnapshots().setMinSnapshotsToKeep("main", 9).commit();
    lake.sql("DELETE FROM " + Lake.TABLE + " WHERE who = 'zz-erased'");
    maintain("--keep-history=0").succeeded();
    assertThat(parquetFiles()).hasSize(1);
    assertThat(duckDb("SELECT who FROM read_parquet('" + parquetFiles().get(0) + "')"))
        .containsExactly("ann", "bob", "cy", "dan");
    assertThat(lake.sql("SELECT readable_metrics FROM " + Lake.TABLE + ".all_entries").toString())
        .doesNotContain("erased");
  }

  @Test
  void aTagThatKeepsDeletedRowsIsNamed() throws Exception {
    loadOneByOne(1);
    lake.table()
        .manageSnapshots()
        .createTag("audit", lake.table().currentSnapshot().snapshotId())
        .commit();
    lake.sql("DELETE FROM " + Lake.TABLE);
    maintain("--keep-history=0").failed(3, "audit", "DROP TAG");
  }

  @Test
  void anOrphanGoesOnlyIfItIsOldOrItsRunWasKilled() throws Exception {
    loadOneByOne(1);
    String data = "lake/web/visits/data/";
    for (String run : List.of("killed-run", "running-run")) {
      write("lake/web/visits/work/" + run + "/lock", "");
      write(data + run + "/part.parquet", "");
    }
    write(data + "old.parquet", "");
    write(data + "young.parquet", "");
    for (String old : List.of("old.parquet", "running-run/part.parquet")) {
      Files.setLastModifiedTime(folder.resolve(data + old), FileTime.from(longAgo));
    }
    try (FileChannel running =
        FileChannel.open(
            folder.resolve("lake/web/visits/work/running-run/lock"), StandardOpenOption.WRITE)) {
      assertThat(running.tryLock()).isNotNull();
      assertThat(maintain("--keep-history=0").succeeded().out())
          .contains("Removed 2 orphan files", "young.parquet");
    }
    assertThat(parquetFiles().toString())
        .contains("running-run", "young")
        .doesNotContain("killed-run", "old.parquet");
    assertThat(folder.resolve("lake/web/visits/work/killed-run")).doesNotExist();
    assertLoaded(1);
  }

  @Test
  void aWrongRequestChangesNothing() throws Exception {
    lake.sql("CREATE TABLE lake.web.other (n INT, load_date DATE)");
    loadOneByOne(2);
    List<Path> before = files("lake", "");
    job("maintain lake.web.other", List.of(), lake.with())
        .failed(2, "not a table that logsieve loads");
    maintain("--keep=30d", "--time-column=n").failed(2, "n as INT, which is no time");
    maintain("--keep=30d", "--time-column=time").failed(2, "has no column time");
    maintain("--time-column=load_date").failed(2, "add --keep");
    maintain("--keep=a month").failed(2, "a duration");
    maintain("--keep=6m").failed(2, "minutes");
    maintain("--retype=load_date STRING").failed(2, "Cannot retype");
    maintain("--retype=N DOUBLE").failed(2, "is spelt n");
    assertThat(files("lake", "")).isEqualTo(before);
  }

  @Test
  void withNoHistoryADroppedColumnIsInNoFile() throws Exception {
    writeJson("landing/a", "{'n':1,'key':'hush'}");
    load("--schema=n INT, key STRING").succeeded();
    lake.sql("ALTER TABLE " + Lake.TABLE + " DROP COLUMN key");
    assertThat(maintain("--keep-history=0").succeeded().out()).contains("Compacted 1 data file");
    assertThat(parquetFiles())
        .singleElement(InstanceOfAssertFactories.PATH)
        .content(ISO_8859_1)
        .doesNotContain("hush");
    assertThat(maintain("--keep-history=0").succeeded().out()).contains("Compacted 0 data files");
  }

  @Test
  void aDayInTheInputsZoneStaysWhileAnyOfItIsYoung() throws IOException {
    writeJson("landing/a", "{'n':1,'time':'" + Instant.now().minus(Duration.ofHours(23)) + "'}");
    String zone = "--set=input.time-zone=-18:00";
    load("--schema=n INT, time TIMESTAMP", "--partition-by=day(time) AS dt", zone).succeeded();
    maintain("--keep=1d", "--time-column=dt", zone).succeeded();
    assertLoaded(1);
  }

  @Test
  void theFilesOfARenamedTableInTheSameLocationStay() throws Exception {
    lake = Lake.of(ENGINE, "jdbc", folder);
    loadOneByOne(1);
    lake.sql("ALTER TABLE " + Lake.TABLE + " RENAME TO web.old");
    lake.sql("CREATE TABLE " + Lake.TABLE + " (n INT, load_date DATE) PARTITIONED BY (load_date)");
    for (Path file : files("lake", "")) {
      Files.setLastModifiedTime(file, FileTime.from(longAgo));
    }
    load().succeeded();
    assertThat(maintain().succeeded().out())
        .contains("Removed 0 orphan files", "another table shares the location");
    assertThat(lake.sql("SELECT n FROM lake.web.old")).containsExactly("1");
  }

  @Test
  void anErasureLeavesNoManifestOfOldDeleteFiles() throws Exception {
    append("a", records(1, 4));
    load().succeeded();
    lake.table().updateProperties().set("write.delete.mode", "merge-on-read").commit();
    lake.sql("DELETE FROM " + Lake.TABLE + " WHERE n = 1");
    lake.sql("DELETE FROM " + Lake.TABLE + " WHERE n = 2");
    maintain("--keep-history=0").succeeded();
    assertThat(lake.table().currentSnapshot().allManifests(lake.table().io()))
        .isNotEmpty()
        .noneMatch(ManifestFile::hasDeletedFiles);
    append("a", records(5, 5));
    load().succeeded();
    assertThat(numbers()).containsExactly(3, 4, 5);
  }
}
