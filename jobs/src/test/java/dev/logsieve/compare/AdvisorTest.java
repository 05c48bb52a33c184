package dev.logsieve.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.pipeline.metrics.Measurements.StageTimes;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import java.nio.file.Paths;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdvisorTest {
  private static Measurements run(long gcMs, long spill, int tasks, long medianMs, long maxMs) {
    StageTimes stage = new StageTimes(3, 0, "scan and shuffle", tasks, 40_000, medianMs, maxMs);
    return new Measurements(
        new Measurements.Times(10_000, 35_000, gcMs, 40_000, 0),
        new Measurements.Volumes(1000, 0, spill, 0, 1 << 20),
        new Measurements.Tasks(tasks, 0, 4),
        List.of(stage));
  }

  @ParameterizedTest
  @CsvSource({
    "5000, 0, 40, 1000, 1200, 13%, spark.executor.memory",
    "0, 2048, 40, 1000, 1200, 2.0 KiB spilled, spark.sql.shuffle.partitions",
    "0, 0, 40, 1000, 9000, longest task took 9.0 s, input.split-size",
    "0, 0, 1, 9000, 9000, 1 task on 4 cores, Lower input.split-size",
    "0, 0, 4000, 10, 20, median of 10 ms, Raise input.split-size"
  })
  void eachProblemGetsItsEvidenceAndASetting(
      long gc, long spill, int tasks, long median, long max, String evidence, String setting) {
    assertThat(Advisor.advise(run(gc, spill, tasks, median, max)))
        .singleElement()
        .satisfies(
            advice -> assertThat(advice.evidence()).contains(evidence),
            advice -> assertThat(advice.remedy()).contains(setting));
  }

  @Test
  void aHealthyRunGetsNone() {
    assertThat(Advisor.advise(run(3000, 0, 40, 1000, 1500))).isEmpty();
    assertThat(Advisor.filter(5_000, 100_000, 24)).isEmpty();
  }

  @Test
  void namesAnUnsplittableFileAndALeakyFilter() {
    Split whole =
        new Split(
            0,
            0,
            Storage.of(Paths.get("/logs/all.gz")),
            1000,
            0,
            Split.TO_THE_END,
            1000,
            List.of());
    assertThat(
            Advisor.unsplittable(
                    run(0, 0, 1, 9000, 9000), List.of(new ScanTask(List.of(whole), List.of())))
                .orElseThrow()
                .evidence())
        .contains("/logs/all.gz is 100%");
    assertThat(Advisor.filter(30_000, 100_000, 3).orElseThrow().toString())
        .contains("30%", "3.0 bits", "spark.driver.memory");
  }
}
