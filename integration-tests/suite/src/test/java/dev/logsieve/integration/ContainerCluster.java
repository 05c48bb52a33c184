package dev.logsieve.integration;

import com.github.dockerjava.api.model.Network.Ipam;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.function.Failable;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.Container;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.utility.MountableFile;

/**
 * HDFS and YARN on four hosts: a master, and three workers. Each is a container with its own file
 * system and address, on a network that leads nowhere else. Only the master has logsieve.
 */
final class ContainerCluster implements AutoCloseable {
  static final List<String> WORKERS = List.of("worker1", "worker2", "worker3");
  private static final String MASTER = "master";
  private static final List<String> HOSTS = ListUtils.union(List.of(MASTER), WORKERS);
  private static final String SUBNET = "10.213.47.";

  private static final String MASTER_DAEMONS =
      """
      hadoop hdfs.server.namenode.NameNode -format -nonInteractive
      hadoop hdfs.server.namenode.NameNode &
      hadoop yarn.server.resourcemanager.ResourceManager
      """;
  private static final String WORKER_DAEMONS =
      """
      hadoop hdfs.server.datanode.DataNode &
      hadoop yarn.server.nodemanager.NodeManager
      """;

  private final Network network =
      Network.builder()
          .createNetworkCmdModifier(
              create ->
                  create
                      .withInternal(true)
                      .withIpam(
                          new Ipam().withConfig(new Ipam.Config().withSubnet(SUBNET + "0/24"))))
          .build();
  private final Map<String, GenericContainer<?>> containers = new LinkedHashMap<>();

  void start(String image) throws Exception {
    for (String host : HOSTS) {
      GenericContainer<?> container =
          new GenericContainer<>(image)
              .withNetwork(network)
              .withCreateContainerCmdModifier(
                  create -> create.withHostName(host).withIpv4Address(address(host)))
              .withEnv(
                  Map.of(
                      "PATH",
                      "/bin:/opt/cluster/bin",
                      "JAVA_HOME",
                      ClusterImage.JAVA_HOME,
                      "JAVA_TOOL_OPTIONS",
                      "-XX:TieredStopAtLevel=1",
                      "SPARK_HOME",
                      "/opt/cluster",
                      "HADOOP_CONF_DIR",
                      "/opt/cluster/conf"))
              .withCopyToContainer(
                  MountableFile.forClasspathResource("cluster", 0755), "/opt/cluster")
              .withCommand(
                  "/bin/bash",
                  "-c",
                  "exec >/tmp/daemons.log 2>&1\n"
                      + (host.equals(MASTER) ? MASTER_DAEMONS : WORKER_DAEMONS));
      HOSTS.forEach(other -> container.withExtraHost(other, address(other)));
      containers.put(host, container);
      container.start();
    }
    for (String file : List.of("logsieve.jar", "deploy")) {
      copyIn(Release.HOME.resolve(file), "/opt/logsieve/" + file);
    }
    await(
        MASTER,
        "[ $(grep -c -E 'Adding a new node|registered with capability' /tmp/daemons.log) -ge "
            + 2 * WORKERS.size()
            + " ]");
  }

  private static String address(String host) {
    return SUBNET + (10 + HOSTS.indexOf(host));
  }

  void copyIn(Path source, String target) {
    containers.get(MASTER).copyFileToContainer(MountableFile.forHostPath(source, 0755), target);
  }

  /** Copies a folder of HDFS to this machine. */
  Path copyOut(String folder) throws Exception {
    run("hadoop fs.FsShell -get " + folder + " /tmp/copy && tar -cf /tmp/copy.tar -C /tmp/copy .");
    Path target = Files.createTempDirectory(Shell.WORK, "copy");
    containers.get(MASTER).copyFileFromContainer("/tmp/copy.tar", target + ".tar");
    Shell.start(Map.of(), List.of("tar", "-xf", target + ".tar", "-C", target)).end().succeeded();
    return target;
  }

  /** Runs a script on the master, which must succeed. */
  String run(String script) throws Exception {
    return exec(MASTER, script).succeeded().said();
  }

  Shell.Ended exec(String host, String script) throws Exception {
    Container.ExecResult result = containers.get(host).execInContainer("/bin/bash", "-c", script);
    return new Shell.Ended(result.getExitCode(), result.getStdout() + result.getStderr());
  }

  /** Waits until a condition of the shell holds on a host. */
  void await(String host, String condition) throws Exception {
    exec(host, "until " + condition + "; do [ $SECONDS -lt 300 ] || exit 1; sleep 0.5; done")
        .succeeded();
  }

  /** As if its power failed. */
  void kill(String host) {
    DockerClientFactory.instance()
        .client()
        .killContainerCmd(containers.get(host).getContainerId())
        .exec();
  }

  /** Its processes go on, and nobody is told. */
  void disconnect(String host) {
    DockerClientFactory.instance()
        .client()
        .disconnectFromNetworkCmd()
        .withNetworkId(network.getId())
        .withContainerId(containers.get(host).getContainerId())
        .exec();
  }

  /** Keeps each host's logs, for a look after a failure. */
  @Override
  public void close() throws IOException {
    try (network) {
      for (Map.Entry<String, GenericContainer<?>> host : containers.entrySet()) {
        try (GenericContainer<?> container = host.getValue()) {
          if (container.isRunning()) {
            Files.writeString(
                Files.createTempFile(Shell.WORK, host.getKey() + "-", ".log"),
                Failable.get(
                    () ->
                        exec(host.getKey(), "tail -n +1 /tmp/*.log /tmp/userlogs/*/*/std*")
                            .said()));
          }
        }
      }
    }
  }
}
