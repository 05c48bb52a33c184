package dev.logsieve.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.reader.files.Storage;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("scheduler")
class OozieIT {
  private static final Path JARS = Shell.module("oozie").resolve("jars");

  /** More than Oozie lets wait by default. */
  private static final String DAYS_WITH_NO_LOGS = "days [" + "WAITING, ".repeat(13);

  private static void upload(Path file, String target) throws IOException {
    Cluster.STORAGE.copy(Storage.of(file), Cluster.STORAGE.resolve(target));
  }

  @BeforeAll
  static void uploadSharelib() throws IOException {
    Map<String, String> libraries =
        Map.of(
            "oozie-sharelib-oozie-",
            "oozie",
            "json-simple-",
            "oozie",
            "oozie-sharelib-spark-",
            "spark");
    for (File jar : JARS.toFile().listFiles()) {
      for (Map.Entry<String, String> library : libraries.entrySet()) {
        if (jar.getName().startsWith(library.getKey())) {
          upload(
              jar.toPath(),
              "/sharelib/lib_20260101000000/" + library.getValue() + "/" + jar.getName());
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"spark, rdd", "shell, sql"})
  void theCoordinatorRunsEachDayThatHasLogsReportsAFailedOneAndRedoesOne(
      String action, String strategy) throws Exception {
    Schedule schedule = Schedule.in("oozie-" + action);
    Shell oozie = start(deploy(schedule, action, strategy));
    try {
      oozie.await(() -> oozie.said().contains(DAYS_WITH_NO_LOGS + "WAITING, WAITING]"));
      assertThat(oozie.said()).contains("timeout 86400");
      schedule.markComplete();
      awaitBothDays(oozie, 0);
      schedule.assertOnlyTheGoodDayIsPublished(strategy);

      String earlier = schedule.publishedRun();
      int seen = oozie.said().length();
      oozie.process().getOutputStream().write((Day.DATE + "T00:00Z\n").getBytes(UTF_8));
      oozie.process().getOutputStream().flush();
      awaitBothDays(oozie, seen);
      schedule.assertRedoneOnce(earlier, strategy);
    } finally {
      oozie.kill();
    }
  }

  @Test
  void theHourlyCoordinatorSkipsPastHoursAndShowsAHeldFile() throws Exception {
    Schedule schedule = Schedule.in("oozie-hourly");
    HdfsTable lake = HdfsTable.fresh();
    lake.writeDay("scrubbed", 1, 2, 3);
    lake.load().succeeded();
    lake.writeDay("scrubbed", 1, 3);
    lake.writeDay("landed", 4);
    Instant now = Instant.now().truncatedTo(ChronoUnit.MINUTES);
    Shell oozie = startOnTable(schedule, lake, "hourly", now);
    try {
      oozie.await(() -> Pattern.compile("(SUCCEEDED|KILLED|FAILED)]").matcher(oozie.said()).find());
      assertThat(oozie.said())
          .as("a held file is a failure")
          .contains("[SKIPPED, SKIPPED, KILLED]");
      assertThat(lake.numbers()).containsExactly(1, 2, 3, 4);

      lake.reload("scrubbed");
      lake.writeDay("later", 5);
      int seen = oozie.said().length();
      String lastHour = now.minus(Duration.ofMinutes(10)).atOffset(ZoneOffset.UTC) + "\n";
      oozie.process().getOutputStream().write(lastHour.getBytes(UTF_8));
      oozie.process().getOutputStream().flush();
      oozie.await(() -> oozie.said().indexOf("SUCCEEDED]", seen) >= 0);
      assertThat(lake.numbers()).containsExactly(1, 3, 4, 5);
    } finally {
      oozie.kill();
    }
  }

  @ParameterizedTest
  @CsvSource({"maintain, SUCCEEDED, 1", "status, KILLED, 2"})
  void aTableIsMaintainedAndASilentSourceIsAnAlert(String command, String state, String files)
      throws Exception {
    HdfsTable lake = HdfsTable.fresh();
    for (int number = 1; number <= 2; number++) {
      lake.writeDay("log-" + number, number);
      lake.load().succeeded();
    }
    Shell oozie =
        startOnTable(
            Schedule.in("oozie-" + command),
            lake,
            command,
            Instant.now().truncatedTo(ChronoUnit.MINUTES));
    try {
      oozie.await(() -> Pattern.compile("(SUCCEEDED|KILLED|FAILED)]").matcher(oozie.said()).find());
      assertThat(oozie.said()).contains(state + "]");
      assertThat(lake.table().currentSnapshot().summary()).containsEntry("total-data-files", files);
    } finally {
      oozie.kill();
    }
  }

  /** Starts a coordinator that covers the last 130 minutes. */
  private static Shell startOnTable(
      Schedule schedule, HdfsTable lake, String coordinator, Instant now) throws IOException {
    Path job = deploy(schedule, "shell", "sql");
    String file = "deploy/oozie/coordinator-" + coordinator + ".xml";
    upload(Release.HOME.resolve(file), schedule.folder() + "/app/" + file);
    schedule.write("app/conf/hourly.conf", lake.hourlyConfig() + "status.max-age = 1s");
    schedule.write(
        "app/deploy/spark/tables.properties",
        Files.readString(SparkHome.profile("spark.jars=" + HdfsTable.icebergJar("spark3"))));
    Files.write(
        job,
        List.of(
            "",
            "oozie.coord.application.path=${home}/" + file,
            "config=${home}/conf/hourly.conf",
            "profile=tables",
            "start=" + now.minus(Duration.ofMinutes(130)).atOffset(ZoneOffset.UTC),
            "end=" + now.atOffset(ZoneOffset.UTC)),
        StandardOpenOption.APPEND);
    return start(job);
  }

  /** Starts an Oozie of its own, in the folder of a job.properties. */
  private static Shell start(Path job) throws IOException {
    Path home = job.getParent();
    writeSite(home);
    return Shell.start(
        Map.of(),
        List.of(
            Shell.JAVA,
            "@" + Shell.ROOT.resolve("bin/jvm.options"),
            "-Xmx1g",
            "-Doozie.home.dir=" + home,
            "-Doozie.log.dir=" + home,
            "-Doozielocal.log=" + home + "/oozie.log",
            "-cp",
            Shell.module("oozie") + "/classes:" + JARS + "/*",
            "dev.logsieve.oozie.RunCoordinators",
            job));
  }

  /** A workflow that reaches its kill node ends as KILLED. */
  private static void awaitBothDays(Shell oozie, int from) throws Exception {
    Pattern ended = Pattern.compile("(SUCCEEDED|KILLED|FAILED), (SUCCEEDED|KILLED|FAILED)]");
    oozie.await(() -> ended.matcher(oozie.said()).find(from));
    assertThat(oozie.said().substring(from)).contains(DAYS_WITH_NO_LOGS + "KILLED, SUCCEEDED]");
  }

  /** Puts the release on HDFS, and gives the shipped job.properties with this cluster's values. */
  private static Path deploy(Schedule schedule, String action, String strategy) throws IOException {
    Path home = Files.createTempDirectory(Shell.WORK, "oozie");
    Files.createDirectories(home.resolve("conf"));
    String app = schedule.folder() + "/app";
    for (String name :
        List.of(
            "logsieve.jar",
            "deploy/submit",
            "deploy/oozie/coordinator.xml",
            "deploy/oozie/workflow-" + action + ".xml")) {
      upload(Release.HOME.resolve(name), app + "/" + name);
    }
    upload(SparkHome.profile(""), app + "/deploy/spark/small.properties");
    schedule.write(
        "app/conf/pipeline.conf",
        Files.readString(Day.config(schedule.folder(), schedule.folder()))
            + "strategy = "
            + strategy);
    String sparkOptions =
        (SparkHome.SMALL
                + "spark.ui.enabled=false\nspark.yarn.jars=local:"
                + Shell.module("spark3")
                + "/jars/*")
            .lines()
            .map(setting -> "--conf " + setting)
            .collect(joining(" "));
    return Files.writeString(
        home.resolve("job.properties"),
        String.join(
            "\n",
            Files.readString(Release.HOME.resolve("deploy/oozie/job.properties")),
            "nameNode=" + Cluster.HDFS,
            "resourceManager=" + Cluster.SETTINGS.get("yarn.resourcemanager.address"),
            "home=" + app,
            "logs=" + schedule.folder() + "/logs",
            "start=" + LocalDate.parse(Schedule.BAD_DATE).minusDays(13) + "T00:00Z",
            "end=" + Day.DATE + "T00:01Z",
            "concurrency=1",
            "action=" + action,
            "sparkHome=" + Cluster.sparkHome("spark3"),
            "sparkOptions=" + sparkOptions));
  }

  private static void writeSite(Path home) throws IOException {
    String opens =
        Files.readAllLines(Shell.ROOT.resolve("bin/jvm.options")).stream()
            .filter(option -> option.startsWith("--add-opens"))
            .collect(joining(" "));
    Configuration site = new Configuration(false);
    Map.ofEntries(
            Map.entry("oozie.service.JPAService.jdbc.url", "jdbc:derby:memory:oozie;create=true"),
            Map.entry("oozie.service.JPAService.create.db.schema", "true"),
            Map.entry(
                "oozie.service.HadoopAccessorService.hadoop.configurations",
                "*=" + home.resolve("hadoop")),
            Map.entry(
                "oozie.service.WorkflowAppService.system.libpath", Cluster.HDFS + "/sharelib"),
            Map.entry(
                "oozie.service.ActionService.executor.classes",
                "org.apache.oozie.action.hadoop.SparkActionExecutor,org.apache.oozie.action.hadoop.ShellActionExecutor"),
            Map.entry("oozie.service.coord.input.check.requeue.interval", "1000"),
            Map.entry("oozie.service.ActionCheckerService.action.check.interval", "2"),
            Map.entry("oozie.service.ActionCheckerService.action.check.delay", "2"),
            Map.entry("oozie.launcher.default.memory.mb", "768"),
            Map.entry("oozie.launcher.default.max.attempts", "1"),
            Map.entry("oozie.launcher.javaopts", opens))
        .forEach(site::set);
    write(site, home.resolve("conf/oozie-site.xml"));
    Files.createDirectories(home.resolve("conf/action-conf"));

    // The launcher finds Hadoop and Spark where a node of a real cluster would have them.
    Configuration hadoop = new Configuration(false);
    hadoop.addResource(Storage.of(Cluster.CONF.resolve("core-site.xml")));
    hadoop.set(
        "yarn.application.classpath", Cluster.CONF + "," + Shell.module("spark3") + "/jars/*");
    write(hadoop, Files.createDirectories(home.resolve("hadoop")).resolve("core-site.xml"));
  }

  private static void write(Configuration settings, Path file) throws IOException {
    try (OutputStream stream = Files.newOutputStream(file)) {
      settings.writeXml(stream);
    }
  }
}
