package dev.logsieve.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.reader.files.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.testcontainers.DockerClientFactory;

/**
 * A run in cluster mode on several hosts, with folders and a table, against the same run on one
 * machine.
 */
@Tag("containers")
class ContainerIT {
  private static final String CATALOG =
      " --set spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog --set"
          + " spark.sql.catalog.lake.type=hadoop --set"
          + " spark.sql.catalog.lake.warehouse=hdfs:///out/lake";

  /** The query errors of {@link Day} once more, into a table. */
  private static final String TABLE =
      """
      queries.stored { table = lake.web.errors, sql = ${queries.errors.sql}, checks.some = "count(method) > 0" }
      """;

  private static final String PAUSING =
      " --conf spark.hadoop.fs.hdfs.impl=" + PausingHdfs.class.getName();
  private static final Storage DISK = new Storage(new Configuration());
  private static String image;

  @AutoClose private final ContainerCluster cluster = new ContainerCluster();

  @BeforeAll
  static void buildImage() throws Exception {
    image = ClusterImage.build();
  }

  @AfterAll
  static void removeImage() {
    DockerClientFactory.instance().client().removeImageCmd(image).exec();
  }

  @BeforeEach
  void startCluster() throws Exception {
    cluster.start(image);
    cluster.copyIn(
        Path.of(Day.upload(DISK, Files.createTempDirectory(Shell.WORK, "in").toString(), Day.DATE)),
        "/in");
    cluster.copyIn(
        Files.writeString(
            Day.config("hdfs:///in", "hdfs:///out"), TABLE, StandardOpenOption.APPEND),
        "/day.conf");
    cluster.copyIn(
        SparkHome.profile(
            "spark.executor.instances=3\nspark.executor.cores=1\nspark.locality.wait=3s\n"),
        "/profile");
    cluster.copyIn(Path.of(HdfsTable.icebergJar("spark3")), "/iceberg.jar");
  }

  private void submit(int replicas, String options) throws Exception {
    cluster.run(
        "hadoop fs.FsShell -D dfs.replication="
            + replicas
            + " -D dfs.blocksize=256k -put /in / && hadoop fs.FsShell -mkdir -p /out/events");
    cluster.run(
        "(/opt/logsieve/deploy/submit --profile /profile --jars /iceberg.jar"
            + options
            + " run --config /day.conf --date "
            + Day.DATE
            + " --set input.split-size=256k"
            + CATALOG
            + "; echo $? >/tmp/status) >/tmp/submit.log 2>&1 </dev/null &");
  }

  /**
   * Waits for the run, compares its results with the local ones, and returns Spark's events of
   * tasks that ended.
   */
  private List<JsonNode> assertExact() throws Exception {
    cluster.run(
        "until [ -s /tmp/status ]; do [ $SECONDS -lt 400 ] || exit 1; sleep 0.5; done; cat"
            + " /tmp/submit.log; exit $(</tmp/status)");
    cluster.run(
        "spark-submit --master local --jars /iceberg.jar --conf spark.eventLog.enabled=false"
            + " /opt/logsieve/logsieve.jar query --sql 'SELECT method, trace FROM lake.web.errors'"
            + " --partition-by method --output /out/table"
            + CATALOG);
    Path out = cluster.copyOut("/out");
    Day.assertAsLocal(DISK, out.toString(), Day.JOBS);
    assertThat(Published.at(DISK, out + "/table").rows())
        .isEqualTo(Published.at(DISK, Day.output(Day.LOCAL.toString(), "errors")).rows());

    List<JsonNode> tasks = new ArrayList<>();
    for (String event :
        Files.readAllLines(out.resolve("events").toFile().listFiles()[0].toPath())) {
      if (event.contains("\"SparkListenerTaskEnd\"")) {
        tasks.add(Json.parse(event.getBytes(UTF_8)));
      }
    }
    return tasks;
  }

  @Test
  void tasksRunOnEveryWorkerAndMostlyBesideTheirBlocks() throws Exception {
    // With one copy of each block, a task that is placed by chance finds it on its own host one
    // time in three.
    submit(1, "");
    List<JsonNode> scan =
        assertExact().stream()
            .filter(
                task ->
                    task.toString().contains("lines read")
                        && task.at("/Task Metrics/Input Metrics/Bytes Read").asLong() > 100_000)
            .toList();
    assertThat(scan.stream().map(task -> task.at("/Task Info/Host").asText()).distinct())
        .containsExactlyInAnyOrderElementsOf(ContainerCluster.WORKERS);
    assertThat(scan)
        .filteredOn(task -> task.at("/Task Info/Locality").asText().equals("NODE_LOCAL"))
        .hasSizeGreaterThan(scan.size() * 2 / 3);
    for (String worker : ContainerCluster.WORKERS) {
      cluster
          .exec(worker, "[ ! -e /opt/logsieve ] && [ ! -e /day.conf ] && [ ! -e /in ]")
          .succeeded();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"kill", "disconnect"})
  void aWorkerThatIsLostInTheScanChangesNothing(String fault) throws Exception {
    submit(2, PAUSING);
    List<String> others = new ArrayList<>();
    for (String worker : ContainerCluster.WORKERS) {
      cluster.await(worker, "[ -e " + PausingHdfs.PAUSED + " ]");
      if (cluster
              .exec(worker, "grep -qs 'deploy.yarn.Application[M]aster' /proc/*/cmdline")
              .status()
          != 0) {
        others.add(worker);
      }
    }
    String victim = others.get(0);
    if (fault.equals("kill")) {
      cluster.kill(victim);
    } else {
      cluster.disconnect(victim);
    }
    for (String worker : ContainerCluster.WORKERS) {
      if (!(worker.equals(victim) && fault.equals("kill"))) {
        cluster.exec(worker, "touch " + PausingHdfs.RESUME).succeeded();
      }
    }
    assertThat(assertExact())
        .filteredOn(task -> task.at("/Task Info/Host").asText().equals(victim))
        .extracting(task -> task.at("/Task End Reason/Reason").asText())
        .contains("Success", "ExecutorLostFailure");
  }
}
