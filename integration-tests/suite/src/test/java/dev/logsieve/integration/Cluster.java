package dev.logsieve.integration;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;

/**
 * HDFS and YARN, started once for all tests, and the two Spark installations that submit to them.
 */
final class Cluster {
  static final Path CONF = Daemons.start("cluster", Map.of());
  static final Configuration SETTINGS = settings();
  static final Storage STORAGE = new Storage(SETTINGS);
  static final String HDFS = SETTINGS.get("fs.defaultFS");

  private Cluster() {}

  private static Configuration settings() {
    Configuration settings = new Configuration();
    settings.addResource(Storage.of(CONF.resolve("core-site.xml")));
    return settings;
  }

  static Path sparkHome(String line) throws IOException {
    return SparkHome.install(line, CONF);
  }

  static Shell start(String line, String moreSettings, Object... arguments) throws IOException {
    Object[] command =
        ArrayUtils.insert(
            0,
            arguments,
            Release.HOME.resolve("deploy/submit"),
            "--profile",
            SparkHome.profile(moreSettings));
    return Shell.start(Map.of("SPARK_HOME", sparkHome(line).toString()), List.of(command));
  }

  static Shell.Ended submit(String line, String moreSettings, Object... arguments)
      throws Exception {
    return start(line, moreSettings, arguments).end();
  }

  static int runningApplications() throws Exception {
    try (YarnClient yarn = yarn()) {
      return yarn.getApplications(
              EnumSet.of(YarnApplicationState.ACCEPTED, YarnApplicationState.RUNNING))
          .size();
    }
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
    try (YarnClient yarn = yarn()) {
      return yarn.getApplicationReport(ApplicationId.fromString(id));
    }
  }

  static int sparkApplications() throws Exception {
    try (YarnClient yarn = yarn()) {
      return yarn.getApplications(Set.of("SPARK")).size();
    }
  }

  private static YarnClient yarn() {
    YarnClient yarn = YarnClient.createYarnClient();
    yarn.init(SETTINGS);
    yarn.start();
    return yarn;
  }
}
