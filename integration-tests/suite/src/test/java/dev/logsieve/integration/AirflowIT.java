package dev.logsieve.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.pipeline.output.record.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The shipped DAG under Airflow's own scheduler, driven by the commands of the manual. */
@Tag("scheduler")
class AirflowIT {
  private static final Path HOME = Shell.WORK.resolve("airflow");
  private static final String RUNS = "SELECT state FROM dag_run ORDER BY logical_date";

  private final List<Shell> servers = new ArrayList<>();
  private final HdfsTable lake = HdfsTable.fresh();
  private Map<String, String> environment;

  @AfterEach
  void stopServers() throws InterruptedException {
    for (Shell server : servers) {
      server.kill();
    }
  }

  private Map<String, String> environment(Schedule schedule, int port) throws IOException {
    Path spark = Cluster.sparkHome("spark3");
    return Map.ofEntries(
        Map.entry("AIRFLOW_HOME", HOME.toString()),
        // On a slow machine, the scheduler holds SQLite's lock for longer than the default wait.
        Map.entry(
            "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN", "sqlite:///" + HOME + "/airflow.db?timeout=120"),
        Map.entry("AIRFLOW__CORE__DAGS_FOLDER", Release.HOME.resolve("deploy/airflow").toString()),
        Map.entry("AIRFLOW__CORE__LOAD_EXAMPLES", "false"),
        Map.entry("AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION", "false"),
        Map.entry("AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT", "600"),
        Map.entry("AIRFLOW__CORE__PARALLELISM", "1"),
        Map.entry(
            "AIRFLOW__CORE__EXECUTION_API_SERVER_URL", "http://127.0.0.1:" + port + "/execution/"),
        Map.entry("AIRFLOW__WORKERS__EXECUTION_API_TIMEOUT", "120"),
        // Only the test makes runs, whatever today's date is.
        Map.entry("AIRFLOW__SCHEDULER__USE_JOB_SCHEDULE", "false"),
        Map.entry("AIRFLOW__USAGE_DATA_COLLECTION__ENABLED", "false"),
        Map.entry("PATH", spark.resolve("bin") + ":" + System.getenv("PATH")),
        Map.entry("SPARK_HOME", spark.toString()),
        Map.entry("LOGSIEVE_FIRST_DAY", Schedule.BAD_DATE),
        Map.entry("LOGSIEVE_HOME", Release.HOME.toString()),
        Map.entry("LOGSIEVE_CONFIG", Day.config(schedule.folder(), schedule.folder()).toString()),
        Map.entry("LOGSIEVE_LOGS", schedule.folder() + "/logs"),
        Map.entry(
            "LOGSIEVE_HOURLY_CONFIG",
            Files.writeString(Shell.WORK.resolve("hourly.conf"), lake.hourlyConfig()).toString()),
        Map.entry(
            "LOGSIEVE_PROFILE",
            SparkHome.profile("spark.jars=" + HdfsTable.icebergJar("spark3")).toString()));
  }

  private Shell airflow(String arguments) throws IOException {
    Path airflow = Shell.ROOT.resolve("integration-tests/target/airflow/run");
    return Shell.start(
        environment, List.of(ArrayUtils.insert(0, arguments.split(" ", -1), airflow.toString())));
  }

  private void backfill(String first, String more) throws Exception {
    airflow(
            "backfill create --dag-id logsieve_daily --from-date %s --to-date %s --max-active-runs 1 %s"
                .formatted(first, Day.DATE, more))
        .end()
        .succeeded();
  }

  /** The first column of some rows of Airflow's database. */
  private static List<String> column(String query) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Connection database =
            DriverManager.getConnection("jdbc:sqlite:" + HOME + "/airflow.db?busy_timeout=60000");
        Statement statement = database.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  private static void await(Shell scheduler, String query) throws Exception {
    scheduler.await(
        () -> {
          Thread.sleep(500);
          return !column(query).isEmpty();
        });
  }

  @Test
  void aBackfillRunsEachDayOnceAndRedoesOneAndTheHourlyDagAppends() throws Exception {
    Schedule schedule = Schedule.in("airflow");
    schedule.markComplete();
    int port = Shell.freePort();
    environment = environment(schedule, port);
    airflow("db migrate").end().succeeded();
    Shell api = airflow("api-server --apps execution --workers 1 --host 127.0.0.1 --port " + port);
    servers.add(api);
    airflow("dags reserialize").end().succeeded();
    assertThat(column("SELECT date(next_dagrun) FROM dag WHERE dag_id = 'logsieve_daily'"))
        .as("the next run is for the earliest day that has none")
        .containsExactly(Schedule.BAD_DATE);
    api.awaitPort(port);
    Shell scheduler = airflow("scheduler --skip-serve-logs");
    servers.add(scheduler);

    backfill(Schedule.BAD_DATE, "--dag-run-conf {\"strategy\":\"sql\"}");
    await(
        scheduler,
        "SELECT 1 FROM backfill WHERE completed_at NOT NULL UNION SELECT 1 FROM task_instance WHERE"
            + " state = 'up_for_retry'");
    assertThat(column(RUNS)).containsExactly("failed", "success");
    assertThat(
            column(
                "SELECT try_number || ' of ' || (max_tries + 1) FROM task_instance WHERE task_id ="
                    + " 'run'"))
        .containsExactly("1 of 3", "1 of 3");
    schedule.assertOnlyTheGoodDayIsPublished("sql");
    assertCountsArePassedOn(schedule);

    String earlier = schedule.publishedRun();
    backfill(Day.DATE, "--reprocess-behavior completed");
    await(
        scheduler,
        "SELECT 1 FROM dag_run WHERE backfill_id = 2 AND state IN ('success', 'failed')");
    assertThat(column(RUNS)).containsExactly("failed", "success");
    schedule.assertRedoneOnce(earlier, "sql");

    airflow("dags trigger logsieve_daily --run-id by-hand").end().succeeded();
    String rendered =
        "SELECT rendered_fields FROM rendered_task_instance_fields WHERE run_id = 'by-hand'";
    await(
        scheduler,
        rendered
            + " UNION SELECT 1 FROM task_instance WHERE run_id = 'by-hand' AND state = 'failed'");
    String yesterday =
        column("SELECT date(run_after, '-1 day') FROM dag_run WHERE logical_date IS NULL").get(0);
    assertThat(column(rendered))
        .anyMatch(fields -> fields.contains("dt=" + yesterday + "/_SUCCESS"));

    assertEachHourLoadsWhatHasLanded(scheduler);
    assertThat(trigger(scheduler, "logsieve_maintain", "upkeep")).containsExactly("success");
    assertThat(lake.table().currentSnapshot().summary()).containsEntry("total-data-files", "1");
    assertThat(trigger(scheduler, "logsieve_status", "healthy")).containsExactly("success");
  }

  private void assertEachHourLoadsWhatHasLanded(Shell scheduler) throws Exception {
    lake.writeDay("first", 1, 2, 3);
    assertThat(runHour(scheduler, 1)).containsExactly("success");

    lake.writeDay("first", 1, 3);
    lake.writeDay("second", 4);
    assertThat(runHour(scheduler, 2)).as("a held file is not retried").containsExactly("failed");
    assertThat(lake.numbers()).containsExactly(1, 2, 3, 4);

    assertThat(trigger(scheduler, "logsieve_status", "alert")).containsExactly("failed");

    lake.reload("first");
    lake.writeDay("third", 5);
    assertThat(runHour(scheduler, 3)).containsExactly("success");
    assertThat(lake.numbers()).containsExactly(1, 3, 4, 5);
  }

  private List<String> runHour(Shell scheduler, int hour) throws Exception {
    return trigger(scheduler, "logsieve_hourly", "hour-" + hour);
  }

  /** Returns the state of the DAG's task after its first attempt. */
  private List<String> trigger(Shell scheduler, String dag, String id) throws Exception {
    airflow("dags trigger " + dag + " --run-id " + id).end().succeeded();
    String ended =
        "SELECT state FROM task_instance WHERE run_id = '"
            + id
            + "' AND state IN ('success', 'failed', 'up_for_retry')";
    await(scheduler, ended);
    return column(ended);
  }

  private static void assertCountsArePassedOn(Schedule schedule) throws Exception {
    for (String job : Day.JOBS) {
      JsonNode counts =
          Json.parse(
              column("SELECT value FROM xcom WHERE key LIKE '%" + job + "'")
                  .get(0)
                  .getBytes(UTF_8));
      JsonNode record = Published.record(Cluster.STORAGE, Day.output(schedule.folder(), job));
      assertThat(counts.get("rows")).isEqualTo(record.at("/output/rows"));
      assertThat(counts.get("rejected")).isEqualTo(record.at("/input/rejected"));
    }
  }
}
