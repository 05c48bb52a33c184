package dev.logsieve.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("scheduler")
class AirflowIT {
  @Test
  void runsTheDagAndReportsAFailedDay() throws Exception {
    Schedule schedule = Schedule.in("airflow");
    schedule.markComplete();
    Path spark = Cluster.sparkHome("spark3");
    Map<String, String> environment =
        Map.ofEntries(
            Map.entry("AIRFLOW_HOME", Shell.WORK.resolve("airflow").toString()),
            Map.entry(
                "AIRFLOW__CORE__DAGS_FOLDER", Release.HOME.resolve("deploy/airflow").toString()),
            Map.entry("AIRFLOW__CORE__LOAD_EXAMPLES", "false"),
            Map.entry("AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT", "600"),
            Map.entry("AIRFLOW__USAGE_DATA_COLLECTION__ENABLED", "false"),
            Map.entry("PATH", spark.resolve("bin") + ":" + System.getenv("PATH")),
            Map.entry("SPARK_HOME", spark.toString()),
            Map.entry("LOGSIEVE_HOME", Release.HOME.toString()),
            Map.entry(
                "LOGSIEVE_CONFIG", Day.config(schedule.folder(), schedule.folder()).toString()),
            Map.entry("LOGSIEVE_LOGS", schedule.folder() + "/logs"),
            Map.entry("LOGSIEVE_PROFILE", SparkHome.profile("").toString()),
            Map.entry("LOGSIEVE_RETRIES", "0"));
    Path airflow = Shell.ROOT.resolve("integration-tests/target/airflow/run");
    Shell.start(environment, List.of(airflow, "db", "migrate")).end().succeeded();

    Shell.start(
            environment,
            List.of(
                airflow,
                "dags",
                "test",
                "logsieve_daily",
                Day.DATE,
                "--conf",
                "{\"strategy\": \"sql\"}"))
        .end()
        .succeeded();
    Shell.Ended failed =
        Shell.start(
                environment, List.of(airflow, "dags", "test", "logsieve_daily", Schedule.BAD_DATE))
            .end();

    assertThat(failed.status()).isNotZero();
    assertThat(failed.said()).contains("logsieve failed with status 3");
    schedule.assertOnlyTheGoodDayIsPublished("sql");
  }
}
