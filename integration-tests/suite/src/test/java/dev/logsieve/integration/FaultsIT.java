package dev.logsieve.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows, counts and rejects are those of a calm local run, and each fault really happened. */
class FaultsIT {
  private static List<String> runWith(
      String line, String fault, String job, String strategy, String settings) throws Exception {
    Path log = Files.createTempFile(Shell.WORK, fault, ".events");
    String folder = Day.upload(Cluster.STORAGE, "/faults/" + fault + "-" + job, Day.DATE);
    String faulty =
        String.join(
            "\n",
            "spark.executor.instances=2",
            "spark.executor.cores=1",
            "spark.scheduler.minRegisteredResourcesRatio=1",
            "spark.driver.extraClassPath=" + Shell.module("suite") + "/test-classes",
            "spark.executor.extraClassPath=" + Shell.module("suite") + "/test-classes",
            "spark.hadoop.fs.hdfs.impl=" + FaultyHdfs.class.getName(),
            "spark.hadoop.faulty.fault=" + fault,
            "spark.hadoop.faulty.log=" + log,
            settings);
    Cluster.submit(
            line,
            faulty,
            job,
            "--config",
            Day.config(folder, folder),
            "--date",
            Day.DATE,
            "--strategy",
            strategy)
        .succeeded();
    Day.assertAsLocal(Cluster.STORAGE, folder, job.equals("run") ? Day.JOBS : List.of(job));
    return Files.readAllLines(log);
  }

  @Test
  void aTaskFailsOnce() throws Exception {
    assertThat(runWith("spark3", "fail", "intersect", "dataframe", ""))
        .containsSubsequence("open web-3.jsonl", "failed", "open web-3.jsonl");
    assertThat(
            Published.record(Cluster.STORAGE, Day.output("/faults/fail-intersect", "intersect"))
                .at("/metrics/failed_tasks")
                .asInt())
        .isEqualTo(1);
  }

  /** The first attempt hangs until Spark kills it, which only a speculative copy's success does. */
  @Test
  void aSpeculativeCopyRuns() throws Exception {
    assertThat(
            runWith(
                "spark3",
                "stall",
                "ingest",
                "dataset",
                "spark.speculation=true\nspark.speculation.quantile=0.5"))
        .contains("stalled")
        .containsSubsequence("open web-3.jsonl", "open web-3.jsonl");
  }

  @ParameterizedTest
  @CsvSource({"spark3, aggregate, rdd", "spark4, run, sql"})
  void anExecutorIsKilledAndAMapStageRecomputed(String line, String job, String strategy)
      throws Exception {
    List<String> events = runWith(line, "kill", job, strategy, "");
    assertThat(events.subList(0, events.indexOf("killed"))).hasSize(4);
    assertThat(events.subList(events.indexOf("killed"), events.size()))
        .anyMatch(event -> event.startsWith("open web-"));
  }

  /** What the lost attempt had written, to a spool or to the ingest's files, counts for nothing. */
  @Test
  void anExecutorIsLostInTheScanThatARunShares() throws Exception {
    assertThat(runWith("spark4", "crash", "run", "dataframe", ""))
        .containsSubsequence("open web-3.jsonl", "killed", "open web-3.jsonl");
  }
}
