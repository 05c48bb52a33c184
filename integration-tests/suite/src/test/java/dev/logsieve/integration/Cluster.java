package dev.logsieve.integration;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.client.api.YarnClient;

/**
 * HDFS and YARN, started once for all tests, and the two Spark installations that submit to them.
 */
final class Cluster {
  static final Path CONF = start();
  static final Configuration SETTINGS = settings();
  static final Storage STORAGE = new Storage(SETTINGS);
  static final String HDFS = SETTINGS.get("fs.defaultFS");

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

  private Cluster() {}

  static Path module(String name) {
    return Shell.ROOT.resolve("integration-tests").resolve(name).resolve("target");
  }

  private static Path start() {
    try {
      Path folder = Files.createDirectories(Shell.WORK.resolve("cluster"));
      Shell daemons =
          Shell.start(
              Map.of(),
              List.of(
                  Shell.JAVA,
                  "-Xmx1g",
                  "--add-opens=java.base/java.lang=ALL-UNNAMED",
                  "-Dtest.build.data=" + folder,
                  "-Djava.io.tmpdir=" + folder,
                  "-cp",
                  module("hadoop") + "/classes:" + module("hadoop") + "/jars/*",
                  "dev.logsieve.hadoop.MiniCluster",
                  folder));
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(() -> IOUtils.closeQuietly(daemons.process().getOutputStream())));
      daemons.await(() -> Files.exists(folder.resolve("conf")));
      return folder.resolve("conf");
    } catch (Exception failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static Configuration settings() {
    Configuration settings = new Configuration();
    settings.addResource(Storage.of(CONF.resolve("core-site.xml")));
    return settings;
  }

  /** A folder that looks enough like a Spark installation; {@code line} is spark3 or spark4. */
  static Path sparkHome(String line) throws IOException {
    Path home = Shell.WORK.resolve(line);
    Files.createDirectories(home.resolve("conf"));
    Files.writeString(
        home.resolve("conf/spark-defaults.conf"),
        "spark.yarn.jars=local:"
            + module(line)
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
        String.join(" ", opens) + " org.apache.spark.deploy.SparkSubmit");
    script(home.resolve("bin/hdfs"), line, "org.apache.hadoop.fs.FsShell");
    return home;
  }

  private static void script(Path file, String line, String mainClass) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(
        file,
        """
        #!/bin/sh
        [ "$1" != dfs ] || shift
        export HADOOP_CONF_DIR='%s'
        exec '%s' -Xmx1g -cp '%s/jars/*:%s/test-classes':"$HADOOP_CONF_DIR" %s "$@"
        """
            .formatted(CONF, Shell.JAVA, module(line), module("suite"), mainClass));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  /** The shipped profile for small clusters, made smaller still. */
  static Path profile(String more) throws IOException {
    String shipped = Files.readString(Release.HOME.resolve("deploy/spark/small.properties"));
    return Files.writeString(
        Files.createTempFile(Shell.WORK, "profile", ".properties"), shipped + SMALL + more);
  }

  static Shell.Ended submit(String line, String moreSettings, Object... arguments)
      throws Exception {
    Object[] command =
        ArrayUtils.insert(
            0,
            arguments,
            Release.HOME.resolve("deploy/submit"),
            "--profile",
            profile(moreSettings));
    return Shell.start(Map.of("SPARK_HOME", sparkHome(line).toString()), List.of(command)).end();
  }

  /** How YARN says that a submission ended, and after how many attempts. */
  static String fate(Shell.Ended submission) throws Exception {
    ApplicationReport report = report(submission);
    return report.getFinalApplicationStatus()
        + " after "
        + Messages.count(report.getCurrentApplicationAttemptId().getAttemptId(), "attempt");
  }

  static String diagnostics(Shell.Ended submission) throws Exception {
    return report(submission).getDiagnostics();
  }

  private static ApplicationReport report(Shell.Ended submission) throws Exception {
    String id =
        Pattern.compile("application_\\d+_\\d+")
            .matcher(submission.said())
            .results()
            .findFirst()
            .orElseThrow()
            .group();
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(SETTINGS);
      yarn.start();
      return yarn.getApplicationReport(ApplicationId.fromString(id));
    }
  }
}
