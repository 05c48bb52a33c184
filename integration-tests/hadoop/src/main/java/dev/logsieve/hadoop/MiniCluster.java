package dev.logsieve.hadoop;

import java.io.File;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/**
 * Runs HDFS and YARN on loopback until its standard input closes, so it cannot outlive the tests.
 * Its two nodes have different addresses, as Spark puts a speculative task only on another host.
 */
public final class MiniCluster {
  private static final List<String> NODES = List.of("127.0.0.1", "127.0.0.2");

  /** The fewest that erasure coding can use. */
  private static final int DATA_NODES = 3;

  private MiniCluster() {}

  /**
   * Takes a folder to work in, and writes conf/ there when up. With KERBEROS in its environment,
   * both require that.
   */
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    Configuration settings = settings(folder);
    Map<String, String> security =
        System.getenv("KERBEROS") == null ? Map.of() : Kerberos.start(folder);
    security.forEach(settings::set);
    UserGroupInformation.setConfiguration(settings);
    MiniDFSCluster hdfs =
        new MiniDFSCluster.Builder(settings, new File(arguments[0], "hdfs"))
            .numDataNodes(DATA_NODES)
            .build();
    hdfs.waitActive();
    if (!security.isEmpty()) {
      org.apache.hadoop.fs.Path home = new org.apache.hadoop.fs.Path("/user/" + Kerberos.USER);
      hdfs.getFileSystem().mkdirs(home);
      hdfs.getFileSystem().setOwner(home, Kerberos.USER, Kerberos.USER);
    }
    hdfs.getNamesystem().getProvider().createKey("test", KeyProvider.options(settings));
    hdfs.getNamesystem().getProvider().flush();
    MiniYARNCluster yarn = new MiniYARNCluster("yarn", NODES.size(), 1, 1);
    yarn.init(new YarnConfiguration(settings));
    for (int node = 0; node < NODES.size(); node++) {
      yarn.getNodeManager(node)
          .getConfig()
          .set(YarnConfiguration.NM_ADDRESS, NODES.get(node) + ":0");
    }
    yarn.start();
    yarn.waitForNodeManagersToConnect(60_000);

    Configuration client = new Configuration(false);
    client.set("fs.defaultFS", hdfs.getURI().toString());
    client.set("dfs.replication", "1");
    client.set(
        "dfs.namenode.http-address", "127.0.0.1:" + hdfs.getNameNode().getHttpAddress().getPort());
    security.forEach(client::set);
    // Or closing a small file often waits 400 ms.
    client.set("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "5");
    client.set("dfs.client.block.write.locateFollowingBlock.retries", "12");
    for (String key :
        List.of(
            YarnConfiguration.RM_ADDRESS,
            YarnConfiguration.RM_SCHEDULER_ADDRESS,
            YarnConfiguration.RM_WEBAPP_ADDRESS)) {
      client.set(key, yarn.getConfig().get(key));
    }
    Path unfinished = Files.createDirectories(folder.resolve("unfinished"));
    for (String name : List.of("core-site.xml", "yarn-site.xml")) {
      try (OutputStream file = Files.newOutputStream(unfinished.resolve(name))) {
        client.writeXml(file);
      }
    }
    Files.move(unfinished, folder.resolve("conf"));

    System.in.transferTo(OutputStream.nullOutputStream());
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    Runtime.getRuntime().halt(0);
  }

  private static Configuration settings(Path folder) {
    String user = System.getProperty("user.name");
    Configuration settings = new YarnConfiguration();
    Map.ofEntries(
            Map.entry("hadoop.tmp.dir", folder.resolve("tmp").toString()),
            Map.entry("hadoop.proxyuser." + user + ".hosts", "127.0.0.1"),
            Map.entry("hadoop.proxyuser." + user + ".groups", "*"),
            Map.entry("dfs.namenode.acls.enabled", "true"),
            Map.entry(
                "hadoop.security.key.provider.path", "jceks://file" + folder.resolve("keys.jceks")),
            Map.entry("yarn.resourcemanager.hostname", "127.0.0.1"),
            Map.entry("yarn.nodemanager.hostname", "127.0.0.1"),
            // Or a full disk marks every node unhealthy, and submissions wait for ever.
            Map.entry(
                "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage",
                "100"),
            Map.entry("yarn.minicluster.yarn.nodemanager.resource.memory-mb", "2048"),
            Map.entry("yarn.scheduler.minimum-allocation-mb", "128"),
            Map.entry("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "100"),
            Map.entry(
                "yarn.nodemanager.env-whitelist",
                "JAVA_HOME,JAVA_TOOL_OPTIONS,SPARK_LOCAL_IP,PATH"),
            Map.entry("yarn.scheduler.capacity.root.queues", "default"),
            Map.entry("yarn.scheduler.capacity.root.default.capacity", "100"),
            Map.entry("yarn.scheduler.capacity.node-locality-delay", "0"),
            Map.entry("yarn.scheduler.capacity.maximum-am-resource-percent", "1.0"))
        .forEach(settings::set);
    return settings;
  }
}
