package dev.logsieve.integration;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Spark as an operator would install and size it for a small cluster. */
final class SparkHome {
  /** So that two executors cannot share a node of 2 GiB, and things start at once. */
  static final String SMALL =
      """
      spark.driver.memory=640m
      spark.driver.memoryOverhead=128m
      spark.yarn.am.memoryOverhead=128m
      spark.executor.memory=1g
      spark.executor.memoryOverhead=128m
      spark.executor.instances=1
      spark.yarn.scheduler.heartbeat.interval-ms=200
      spark.yarn.report.interval=200ms
      spark.locality.wait=0
      """;

  private SparkHome() {}

  /** A folder that looks enough like a Spark installation; {@code line} is spark3 or spark4. */
  static Path install(String line, Path conf) throws IOException {
    Path home = conf.resolveSibling(line);
    Files.createDirectories(home.resolve("conf"));
    Files.writeString(
        home.resolve("conf/spark-defaults.conf"),
        "spark.yarn.jars=local:"
            + Shell.module(line)
            + "/jars/*\nspark.ui.enabled=false\n"
            // A profile must not clash with the collector that a cluster chooses.
            + "spark.driver.extraJavaOptions=-XX:+UseSerialGC\n"
            + "spark.executor.extraJavaOptions=-XX:+UseSerialGC\n");
    List<String> opens =
        Files.readAllLines(Shell.ROOT.resolve("bin/jvm.options")).stream()
            .filter(option -> option.startsWith("--add-opens"))
            .toList();
    script(
        home.resolve("bin/spark-submit"),
        line,
        conf,
        String.join(" ", opens) + " org.apache.spark.deploy.SparkSubmit");
    script(home.resolve("bin/hdfs"), line, conf, "org.apache.hadoop.fs.FsShell");
    return home;
  }

  private static void script(Path file, String line, Path conf, String mainClass)
      throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(
        file,
        """
        #!/bin/sh
        [ "$1" != dfs ] || shift
        export HADOOP_CONF_DIR='%s'
        exec '%s' -Xmx1g -cp '%s/jars/*:%s/test-classes':"$HADOOP_CONF_DIR" %s "$@"
        """
            .formatted(conf, Shell.JAVA, Shell.module(line), Shell.module("suite"), mainClass));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  /** The shipped profile for small clusters, made smaller still. */
  static Path profile(String more) throws IOException {
    String shipped = Files.readString(Release.HOME.resolve("deploy/spark/small.properties"));
    return Files.writeString(
        Files.createTempFile(Shell.WORK, "profile", ".properties"), shipped + SMALL + more);
  }
}
