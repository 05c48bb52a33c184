package dev.logsieve.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kerberos holds for a whole JVM, so this one reaches the cluster only through commands. */
@Tag("kerberos")
class KerberosIT {
  private static final Path FOLDER = Shell.WORK.resolve("kerberos");
  private static final Map<String, String> REALM =
      Map.of(
          "JAVA_TOOL_OPTIONS",
          Shell.JAVA_OPTIONS + " -Djava.security.krb5.conf=" + FOLDER.resolve("krb5.conf"),
          "KERBEROS",
          "true");
  private static final Path CONF = Daemons.start("kerberos", REALM);
  private static final String HOME = "hdfs:///user/etl";

  private static Shell.Ended run(String line, boolean withTicket, Object... command)
      throws Exception {
    Map<String, String> environment = new HashMap<>(REALM);
    environment.put("KRB5CCNAME", FOLDER.resolve(withTicket ? "etl.ticket" : "none").toString());
    environment.put("HADOOP_CONF_DIR", CONF.toString());
    environment.put("SPARK_HOME", SparkHome.install(line, CONF).toString());
    environment.put("LOGSIEVE_NO_ARCHIVE", "1");
    return Shell.start(environment, List.of(command)).end();
  }

  private static String hdfs(Object... arguments) throws Exception {
    Path hdfs = SparkHome.install("spark3", CONF).resolve("bin/hdfs");
    return run("spark3", true, ArrayUtils.insert(0, arguments, hdfs, "dfs")).succeeded().said();
  }

  @BeforeAll
  static void upload() throws Exception {
    hdfs("-put", Day.LOCAL.resolve("logs"), Day.LOCAL.resolve("monitor.tsv"), HOME);
  }

  private static Object[] runTo(String outputs, Object... before) throws IOException {
    return ArrayUtils.addAll(
        before, "run", "--config", Day.config(HOME, HOME + "/" + outputs), "--date", Day.DATE);
  }

  private static void assertPublished(String outputs) throws Exception {
    hdfs("-get", HOME + "/" + outputs, FOLDER);
    Day.assertAsLocal(new Storage(new Configuration()), FOLDER + "/" + outputs, Day.JOBS);
    assertThat(hdfs("-stat", "owner %u", Day.output(HOME + "/" + outputs, "ingest")))
        .contains("owner etl");
  }

  @Test
  void theLauncherPublishesAndReplacesWithATicketAndDoesNothingWithout() throws Exception {
    Object[] command = runTo("embedded", Release.HOME.resolve("bin/logsieve"));
    Shell.Ended refused = run("spark3", false, command);
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.said()).contains("KERBEROS").doesNotContain("\tat ");

    run("spark3", true, command).succeeded();
    run("spark3", true, command).succeeded();
    assertPublished("embedded");
  }

  @ParameterizedTest
  @CsvSource({"spark3, keytab", "spark4, ticket"})
  void aClusterModeDriverPublishesAndItsSummaryComesBack(String line, String login)
      throws Exception {
    Object[] submit = {Release.HOME.resolve("deploy/submit"), "--profile", SparkHome.profile("")};
    if (login.equals("keytab")) {
      submit =
          ArrayUtils.addAll(
              submit, "--principal", "etl@EXAMPLE.COM", "--keytab", FOLDER.resolve("etl.keytab"));
    }
    assertThat(run(line, login.equals("ticket"), runTo(login, submit)).succeeded().said())
        .contains("aggregate: 480 rows");
    assertPublished(login);
  }
}
