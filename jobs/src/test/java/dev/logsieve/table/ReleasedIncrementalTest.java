package dev.logsieve.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import dev.logsieve.run.ContainerFileSystem;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.permission.FsPermission;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The resource folder has a table that logsieve 0.3.0 loaded twice with its jobs.conf. The table
 * has the numbers 1 to 8 and one reject. The file with 5 and 6 has left the input.
 */
class ReleasedIncrementalTest extends Sandbox {
  private static final String MADE_IN = "/tmp/logsieve-0.3.0";
  private static final String LANDING = "store/in/landing/";

  private Lake lake;

  /** A store that takes only so many changes, as if the process had been killed after the last. */
  public static final class DyingStore extends ContainerFileSystem {
    static final AtomicInteger CHANGES_LEFT = new AtomicInteger();

    private static void change() throws IOException {
      if (CHANGES_LEFT.decrementAndGet() < 0) {
        throw new IOException("killed");
      }
    }

    /** The last file that is created stays empty. */
    @Override
    protected OutputStream createOutputStreamWithMode(
        org.apache.hadoop.fs.Path file, boolean append, FsPermission permission)
        throws IOException {
      change();
      OutputStream created = Files.newOutputStream(pathToFile(file).toPath());
      if (CHANGES_LEFT.get() == 0) {
        created.close();
      }
      return created;
    }

    /** A folder goes file by file. */
    @Override
    public boolean delete(org.apache.hadoop.fs.Path path, boolean recursive) throws IOException {
      File target = pathToFile(path);
      for (File file :
          target.isDirectory() ? FileUtils.listFiles(target, null, true) : List.of(target)) {
        change();
        Files.deleteIfExists(file.toPath());
      }
      return super.delete(path, recursive);
    }
  }

  @BeforeEach
  void copyTable() throws Exception {
    FileUtils.cleanDirectory(folder.toFile());
    FileUtils.copyDirectory(
        new File(getClass().getResource("/release-0.3.0").toURI()), folder.toFile());
    Path settings = folder.resolve("jobs.conf");
    Files.writeString(settings, Files.readString(settings).replace(MADE_IN, folder.toString()));
    ContainerFileSystem.install(ENGINE.context().hadoopConfiguration(), folder.resolve("store"));
    lake = Lake.of(ENGINE, "jdbc", folder);
  }

  private Ran load(String... more) {
    return job("ingest", List.of("--config=~/jobs.conf"), more);
  }

  /** One file is finished, one grows and is rotated, and the one that had gone comes again. */
  private void land() throws IOException {
    writeJson(LANDING + "half.log", "{'n':8}", "{'n':9}\n");
    writeJson(LANDING + "live.log.1", "{'n':1}", "{'n':2}", "{'n':7}", "{'n':10}\n");
    writeJson(LANDING + "live.log", "{'n':11}\n");
    write(LANDING + "gone.log.gz", gzip(json("{'n':5}\n{'n':6}\n")));
  }

  private void assertWhole() throws IOException {
    assertThat(lake.rows("n"))
        .isEqualTo(IntStream.rangeClosed(1, 11).mapToObj(String::valueOf).toList());
    assertThat(files("store", "input-"))
        .singleElement(InstanceOfAssertFactories.PATH)
        .content()
        .contains("oops");
    assertThat(files("store", "_run.json"))
        .filteredOn(record -> record.toString().contains("20270104T0158"))
        .hasSize(2)
        .allSatisfy(record -> assertThat(record).content().contains("0.3.0"));
    assertThat(folder.resolve("store/lake/web/visits/_logsieve")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itIsLoadedFurtherAndKeepsItsRecords(boolean expired) throws Exception {
    if (expired) {
      lake.expireSnapshots();
    }
    land();
    assertThat(load("--dry-run").succeeded().out()).contains("1 new, 2 continued");
    assertThat(folder.resolve("store/lake/web/visits/_logsieve")).exists();
    load().succeeded();
    assertWhole();
    assertThat(lake.sql("SELECT n FROM " + Lake.TABLE + " WHERE _source IS NOT NULL ORDER BY n"))
        .containsExactly("9", "10", "11");
    assertThat(
            run("history", Lake.TABLE, "--config=~/jobs.conf", "--report=~/report")
                .succeeded()
                .out())
        .doesNotContain("Skipped");
  }

  @Test
  void aRollbackToBeforeTheMigrationLoadsWhatWasUndone() throws Exception {
    long first = lake.table().history().get(0).snapshotId();
    land();
    load().succeeded();
    lake.table().manageSnapshots().rollbackTo(first).commit();
    load().succeeded();
    assertWhole();
  }

  @Test
  void itsRowsCannotBeReloaded() throws IOException {
    land();
    load().succeeded();
    load("--reload=box://in@host/landing/half.log").failed(2, "half.log", "no _source");
    assertWhole();
  }

  @Test
  void aMigrationThatIsKilledAtAnyPointIsFinishedByTheNextLoad() throws Exception {
    int changes = 0;
    do {
      copyTable();
      ENGINE.context().hadoopConfiguration().set("fs.box.impl", DyingStore.class.getName());
      DyingStore.CHANGES_LEFT.set(changes++);
      load("--set=spark.hadoop.fs.box.impl=" + DyingStore.class.getName());
      ContainerFileSystem.install(ENGINE.context().hadoopConfiguration(), folder.resolve("store"));
      assertThat(lake.rows("n")).hasSize(8);
      land();
      load().succeeded();
      assertWhole();
    } while (DyingStore.CHANGES_LEFT.get() < 0);
    assertThat(changes).isGreaterThan(15);
  }

  @Test
  void aLogThatHasGrownSinceIsHeldBackIfItsFirstLineIsRemoved() throws IOException {
    land();
    load().succeeded();
    writeJson(LANDING + "live.log.1", "{'n':2}", "{'n':7}", "{'n':10}\n");
    load().failed(5, "was edited");
    assertWhole();
  }
}
