package dev.logsieve.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Incremental loads from HDFS, on YARN with both Spark lines. */
@Tag("tables")
class TableIncrementalIT {
  private static final String METADATA = "v\\d+.metadata.json";

  private final HdfsTable lake = HdfsTable.fresh();

  private Shell.Ended load(String line, String... more) throws Exception {
    Path config = lake.hourlyConfigFile();
    Object[] command = {
      "--deploy-mode",
      "client",
      "--jars",
      HdfsTable.icebergJar(line),
      "run",
      "--config",
      config,
      "--incremental"
    };
    // The application master and the executors also get the file system that halts.
    String classes = Shell.module("suite") + "/test-classes";
    return Cluster.submit(
        line,
        "spark.driver.extraClassPath=" + classes + "\nspark.executor.extraClassPath=" + classes,
        ArrayUtils.addAll(command, (Object[]) more));
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark3", "spark4"})
  void anOpenFileWaitsAndAKillLoadsNothingTwice(String line) throws Exception {
    lake.writeDay("closed", 1, 2);
    try (FSDataOutputStream open =
        lake.log("open").getFileSystem(Cluster.SETTINGS).create(lake.log("open"))) {
      open.write(HdfsTable.lines(3).getBytes(UTF_8));
      open.hflush();
      Shell.Ended first = load(line);
      first.succeeded();
      assertThat(first.said()).contains("1 waiting");
      assertThat(lake.numbers()).containsExactly(1, 2);
      open.write(HdfsTable.lines(4).getBytes(UTF_8));
    }

    for (String kill : List.of("before=snap-.*", "before=" + METADATA, "after=" + METADATA)) {
      assertThat(lake.numbers()).containsExactly(1, 2);
      Shell.Ended killed =
          load(
              line,
              "--set=spark.hadoop.fs.hdfs.impl=" + HaltingHdfs.class.getName(),
              "--set=spark.hadoop.fs.hdfs.impl.disable.cache=true",
              "--set=spark.hadoop.halt." + kill);
      assertThat(killed.status()).as(killed.said()).isEqualTo(137);
    }
    assertThat(lake.numbers()).containsExactly(1, 2, 3, 4);

    lake.writeDay("later", 5);
    load(line).succeeded();
    assertThat(lake.numbers()).containsExactly(1, 2, 3, 4, 5);
    assertThat(lake.table().snapshots()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark3", "spark4"})
  void anEditedFileIsHeldBackUntilItIsReloaded(String line) throws Exception {
    lake.writeDay("scrubbed", 1, 2, 3);
    load(line).succeeded();
    lake.writeDay("scrubbed", 1, 3);
    lake.writeDay("other", 4);
    Shell.Ended held = load(line);
    assertThat(held.status()).as(held.said()).isEqualTo(5);
    assertThat(lake.numbers()).containsExactly(1, 2, 3, 4);

    load(line, "--reload=" + lake.log("scrubbed")).succeeded();
    assertThat(lake.numbers()).containsExactly(1, 3, 4);
  }
}
