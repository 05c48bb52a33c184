package dev.logsieve.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.output.record.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole processes that load a table on HDFS: on YARN, racing, and killed. */
@Tag("tables")
class TableOnHdfsIT {
  private static final String FIRST = "2026-12-01";

  private final HdfsTable lake = HdfsTable.fresh();

  @ParameterizedTest
  @CsvSource({"spark3, cluster", "spark4, client"})
  void bothSparkLinesLoadItOnYarn(String line, String mode) throws Exception {
    lake.writeDay(FIRST, 1, 2, 3);
    String iceberg = HdfsTable.icebergJar(line);

    Cluster.submit(
            line,
            "",
            ArrayUtils.insert(
                0,
                lake.ingest(
                    FIRST,
                    "--require=small=n BETWEEN 1 AND 3 AND nullif(url_host(string(n)), 'x') IS NOT"
                        + " DISTINCT FROM url_host(string(n))",
                    "--check=all=coalesce(sum(n) + sum(size(s.tags)) + count_if(odd), 0) = 11"),
                "--deploy-mode",
                mode,
                "--jars",
                iceberg))
        .succeeded();

    assertThat(lake.rows()).containsExactlyInAnyOrderElementsOf(HdfsTable.rowsOf(FIRST, 1, 2, 3));
    String record = lake.table().currentSnapshot().summary().get("logsieve.record");
    assertThat(
            Cluster.STORAGE.read(
                Cluster.STORAGE.resolve(
                    record.replace(
                        "_run.json",
                        Json.parse(Cluster.STORAGE.read(Cluster.STORAGE.resolve(record)))
                            .at("/output/rejected_files/0")
                            .asText()))))
        .asString(UTF_8)
        .contains("oops");
  }

  @Test
  void aMissingIcebergJarIsAnsweredWithItsCoordinates() throws Exception {
    Shell.Ended ended =
        Cluster.submit(
            "spark4", "", ArrayUtils.insert(0, lake.ingest(FIRST), "--deploy-mode", "client"));

    assertThat(ended.status()).isEqualTo(2);
    assertThat(ended.said()).contains("org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:");
  }

  @Test
  void racingRunsAllLandAndADateGetsOneWholeLoad() throws Exception {
    List<String> dates = List.of(FIRST, "2026-12-02", "2026-12-03");
    List<String> expected = new ArrayList<>();
    for (String date : dates) {
      lake.writeDay(date, 1, 2, 3);
      expected.addAll(HdfsTable.rowsOf(date, 1, 2, 3));
    }
    List<Shell> runs = new ArrayList<>();
    for (String date : ListUtils.union(dates, List.of(FIRST))) {
      runs.add(Release.logsieve(lake.ingest(date)));
    }
    for (Shell run : runs) {
      run.end().succeeded();
    }

    assertThat(lake.rows()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(lake.table().snapshots()).hasSize(4);
  }

  @Test
  void aKillLeavesTheOldRowsOrTheNewAndBlocksNoRerun() throws Exception {
    lake.writeDay(FIRST, 1, 2);
    Release.logsieve(lake.ingest(FIRST)).end().succeeded();
    lake.writeDay(FIRST, 3, 4, 5);
    String metadata = "v\\d+.metadata.json";

    for (String beforeTheCommit : List.of("part-.*-c001.*", "snap-.*", metadata)) {
      killed("before=" + beforeTheCommit);
      assertThat(lake.rows()).containsExactlyInAnyOrderElementsOf(HdfsTable.rowsOf(FIRST, 1, 2));
    }
    killed("after=" + metadata);
    assertThat(lake.rows()).containsExactlyInAnyOrderElementsOf(HdfsTable.rowsOf(FIRST, 3, 4, 5));
    lake.writeDay(FIRST, 6, 7, 8);
    killed("before=_SUCCESS");
    assertThat(lake.rows()).containsExactlyInAnyOrderElementsOf(HdfsTable.rowsOf(FIRST, 6, 7, 8));
    lake.writeDay(FIRST, 7, 8, 9, 10);
    Release.logsieve(lake.ingest(FIRST)).end().succeeded();
    assertThat(lake.rows())
        .containsExactlyInAnyOrderElementsOf(HdfsTable.rowsOf(FIRST, 7, 8, 9, 10));
  }

  private void killed(String when) throws Exception {
    List<Object> command = new ArrayList<>(List.of(Release.HOME.resolve("bin/logsieve")));
    command.addAll(
        List.of(
            lake.ingest(
                FIRST,
                "--set=spark.hadoop.fs.hdfs.impl=" + HaltingHdfs.class.getName(),
                "--set=spark.hadoop.halt." + when)));
    Shell.Ended ended =
        Shell.start(
                Map.of(
                    "LOGSIEVE_NO_ARCHIVE",
                    "1",
                    "LOGSIEVE_CLASSPATH",
                    Shell.module("suite") + "/test-classes"),
                command)
            .end();
    assertThat(ended.status()).as(ended.said()).isEqualTo(137);
  }

  /**
   * Iceberg's own Spark catalog runs only on the Spark that it is built for, which the tests have
   * only of 3.5.
   */
  @Test
  void itIsChangedAndMaintainedOnYarn() throws Exception {
    String line = "spark3";
    lake.writeDay(FIRST, 1, 2, 3);
    lake.load("--exclude=big=n > 2", "--column=twice=n * 2").succeeded();
    String jar = HdfsTable.icebergJar(line);
    Path statements =
        Files.writeString(
            Files.createTempFile(Shell.WORK, "change", ".sql"),
            "DELETE FROM lake.web.visits WHERE n = 1; SELECT sum(twice) * 111 FROM"
                + " lake.web.visits");
    assertThat(
            Cluster.submit(
                    line,
                    "",
                    "--jars",
                    jar,
                    "sql",
                    "--config",
                    lake.hourlyConfigFile(),
                    "--sql-file",
                    statements)
                .succeeded()
                .said())
        .contains("444");
    Cluster.submit(
            line,
            "",
            "--jars",
            jar,
            "maintain",
            "lake.web.visits",
            "--config",
            lake.hourlyConfigFile(),
            "--retype=n DOUBLE",
            "--keep-history=0")
        .succeeded();
    assertThat(lake.rows()).singleElement().asString().endsWith(" 2.0 [t2]");
    assertThat(lake.table().snapshots()).hasSize(1);
  }
}
