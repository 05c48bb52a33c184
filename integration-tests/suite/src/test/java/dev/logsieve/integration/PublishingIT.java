package dev.logsieve.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.generate.Generate;
import dev.logsieve.pipeline.output.folder.Folders;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** All or nothing for whole processes, on the local disk and on HDFS. */
@ParameterizedClass
@ValueSource(strings = {"local", "hdfs"})
class PublishingIT {
  private static final Storage STORAGE = Cluster.STORAGE;

  @Parameter private String where;
  private String folder;

  @BeforeEach
  void chooseFolder() {
    folder =
        (where.equals("hdfs") ? Cluster.HDFS : "file:" + Shell.WORK)
            + "/publishing/"
            + UUID.randomUUID();
  }

  private void publishOld() throws IOException {
    Folders.publish(STORAGE, "old", folder + "/out");
  }

  private List<String> rows() throws IOException {
    return Published.at(STORAGE, folder + "/out").rows();
  }

  private List<String> leftovers() throws IOException {
    return STORAGE.list(STORAGE.resolve(folder + "/.logsieve/out")).stream()
        .map(entry -> entry.name())
        .toList();
  }

  private Shell intersect(String host) throws IOException {
    Path list = Files.writeString(Files.createTempFile(Shell.WORK, "list", ".txt"), host);
    return Release.logsieve(
        "intersect",
        "--input",
        Day.LOCAL.resolve("logs"),
        "--list",
        list,
        "--output",
        folder + "/out",
        "--match=host",
        "--max-rejected=2%",
        "--overwrite",
        "--set=input.split-size=1m",
        "--set=spark.hadoop.dfs.replication=1");
  }

  private String soleHost() throws IOException {
    Published result = Published.at(STORAGE, folder + "/out");
    assertThat(result.rows()).hasSize(result.counts().get(4).intValue());
    List<String> hosts =
        result.rows().stream().map(url -> URI.create(url).getHost()).distinct().toList();
    assertThat(hosts).hasSize(1);
    return hosts.get(0);
  }

  @Test
  void racingRunsNeverMix() throws Exception {
    Map<String, Shell> racers =
        Map.of("river.test", intersect("river.test"), "stone.test", intersect("stone.test"));
    Set<String> published = new HashSet<>();
    for (Map.Entry<String, Shell> racer : racers.entrySet()) {
      Shell.Ended ended = racer.getValue().end();
      if (ended.status() == 0) {
        published.add(racer.getKey());
      } else {
        assertThat(ended.said()).contains("Another run is writing");
      }
    }
    assertThat(soleHost()).isIn(published);
    assertThat(leftovers()).containsExactly("lock");
  }

  /** On HDFS the next run waits a minute for the dead one's lease. */
  @Test
  void theRunAfterAKilledOneNeedsNoHelp() throws Exception {
    publishOld();
    Shell doomed = intersect("river.test");
    doomed.await(() -> leftovers().size() > 1);
    doomed.kill();
    assertThat(rows()).containsExactly("a/old", "old");
    intersect("stone.test").end().succeeded();
    assertThat(soleHost()).isEqualTo("stone.test");
    assertThat(leftovers()).containsExactly("lock");
  }

  @Test
  void aWriteThatRunsOutOfSpaceLeavesTheOldResult() throws Exception {
    publishOld();
    Shell.Ended ended;
    if (STORAGE.fileSystem(STORAGE.resolve(folder)) instanceof DistributedFileSystem hdfs) {
      hdfs.setQuota(STORAGE.resolve(folder), HdfsConstants.QUOTA_DONT_SET, 1 << 20);
      ended = intersect("river.test").end();
    } else {
      // A limit on the size of files stands in for a full disk. It leaves room for native
      // libraries.
      ended =
          Shell.start(
                  Map.of("LOGSIEVE_NO_ARCHIVE", "1"),
                  List.of(
                      "bash",
                      "-c",
                      "ulimit -f 2000 && exec \"$@\"",
                      "bash",
                      Release.HOME.resolve("bin/logsieve"),
                      "ingest",
                      "--input",
                      Day.LOCAL.resolve("logs"),
                      "--schema",
                      Generate.ACCESS_SCHEMA,
                      "--format=jsonl",
                      "--output",
                      folder + "/out",
                      "--max-rejected=2%",
                      "--overwrite"))
              .end();
    }
    assertThat(ended.status()).isEqualTo(1);
    assertThat(ended.said()).containsPattern("quota|File too large");
    assertThat(rows()).containsExactly("a/old", "old");
  }
}
