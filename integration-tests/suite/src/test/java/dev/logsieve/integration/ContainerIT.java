package dev.logsieve.integration;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.logsieve.reader.files.Storage;
import java.time.Duration;
import org.apache.commons.lang3.SystemUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** The pipeline against HDFS in a container. */
class ContainerIT {
  private static final String HDFS = "hdfs://127.0.0.1:18020";

  /** A DataNode tells clients its own address, so the container shares the host's loopback. */
  private static final String START =
      """
      set -- -Dfs.defaultFS=%s -Ddfs.permissions.enabled=false -Ddfs.namenode.http-address=127.0.0.1:0 \
        -Ddfs.datanode.address=127.0.0.1:0 -Ddfs.datanode.ipc.address=127.0.0.1:0 \
        -Ddfs.datanode.http.address=127.0.0.1:0 -Ddfs.datanode.hostname=127.0.0.1
      hdfs namenode "$@" -format -nonInteractive
      hdfs namenode "$@" &
      hdfs datanode "$@" &
      until hdfs dfsadmin "$@" -report -live 2>/dev/null | grep -q 'Live datanodes (1)'; do sleep 1; done
      echo HDFS is up
      wait
      """
          .formatted(HDFS);

  @Test
  void runsAllThreeJobsFromHdfsToHdfs() throws Exception {
    assumeTrue(
        SystemUtils.IS_OS_LINUX && DockerClientFactory.instance().isDockerAvailable(),
        "this needs a container engine on Linux, and none is running");
    try (GenericContainer<?> hdfs = new GenericContainer<>("apache/hadoop:3.4.1")) {
      hdfs.withNetworkMode("host")
          .withCommand("bash", "-c", START)
          .waitingFor(
              Wait.forLogMessage("HDFS is up\\s*", 1).withStartupTimeout(Duration.ofMinutes(3)))
          .start();
      Storage storage = new Storage(new Configuration());
      String folder = Day.upload(storage, HDFS + "/day", Day.DATE);
      Release.logsieve("run", "--config", Day.config(folder, folder), "--date", Day.DATE)
          .end()
          .succeeded();
      Day.assertAsLocal(storage, folder, Day.JOBS);
    }
  }
}
