package dev.logsieve.table;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.Sandbox;
import dev.logsieve.run.ContainerFileSystem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The resource folder has a table on an object store and two folders, which logsieve 0.2.0 made
 * with run and its jobs.conf.
 */
class ReleasedTableTest extends Sandbox {
  private static final String MADE_IN = "/tmp/logsieve-0.2.0";

  private Lake lake;

  @BeforeEach
  void copyOutputs() throws Exception {
    FileUtils.copyDirectory(
        new File(getClass().getResource("/release-0.2.0").toURI()), folder.toFile());
    for (Path file : ListUtils.union(files("", "_run.json"), files("", "jobs.conf"))) {
      Files.writeString(file, Files.readString(file).replace(MADE_IN, folder.toString()));
    }
    ContainerFileSystem.install(ENGINE.context().hadoopConfiguration(), folder.resolve("store"));
    lake = Lake.of(ENGINE, "jdbc", folder);
  }

  private Ran rerun(String command, String... more) {
    return job(command, List.of("--config=~/jobs.conf", "--date=2026-12-01"), more);
  }

  @ParameterizedTest
  @ValueSource(strings = {"lake.web.visits", "~/results"})
  void historyReadsItsRecords(String place) throws IOException {
    assertThat(
            run(
                    "history",
                    place,
                    "--config=~/jobs.conf",
                    "--set=date=2026-12-01",
                    "--report=~/report")
                .succeeded()
                .out())
        .doesNotContain("Skipped");
    assertThat(read("report/compare.json").get("jobs").findValuesAsText("job"))
        .containsExactly("ingest+query");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theSameCommandReplacesItsFolderAndItsDate(boolean expired) throws Exception {
    if (expired) {
      lake.expireSnapshots();
    }
    writeJson("logs/2026-12-01/c.jsonl", "{'n':4,'site':'c'}");
    assertThat(StringUtils.countMatches(rerun("run").succeeded().out(), "It replaced 2 rows."))
        .isEqualTo(2);
    assertThat(lake.rows("n")).containsExactly("1", "2", "3", "4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ingest", "query"})
  void anInputWithFewerFilesNeedsOverwrite(String job) throws IOException {
    Files.delete(folder.resolve("logs/2026-12-01/b.jsonl"));
    rerun(job).failed(2, "2 files, and the input now has 1", "--overwrite");
  }

  @Test
  void aRerunOnLessInputNeedsOverwrite() throws IOException {
    writeJson("logs/2026-12-01/b.jsonl", "{}");
    rerun("ingest").failed(2, "the input became", "--overwrite");
  }

  @Test
  void aDateThatWasDeletedLongAgoNeedsOverwrite() throws Exception {
    lake.sql("DELETE FROM lake.web.visits WHERE load_date = DATE'2026-12-01'");
    lake.expireSnapshots();
    rerun("ingest").failed(2, "--overwrite");
  }

  @Test
  void aReportOnAnObjectStoreQuotesNoData() throws IOException {
    writeJson("logs/2026-12-01/b.jsonl", "{'n':'private words'}");
    rerun("ingest").failed(3, "private");
    JsonNode report = read(files("store", "failed.json").get(0).toString());
    assertThat(report.get("status").asInt()).isEqualTo(3);
    assertThat(report.at("/input/reasons/wrong_type").asInt()).isEqualTo(1);
    assertThat(report.get("message").asText()).startsWith("The message is only in the run's own");
    assertThat(report.toString()).doesNotContain("\"private", "oops");
  }
}
