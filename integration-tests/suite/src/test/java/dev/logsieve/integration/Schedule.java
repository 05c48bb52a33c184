package dev.logsieve.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.output.record.Json;
import java.io.IOException;

/** Two complete days on HDFS for a scheduler: one with too many bad lines, and then a good one. */
record Schedule(String folder, int earlierApplications) {
  static final String BAD_DATE = "2026-12-29";

  static Schedule in(String name) throws Exception {
    Schedule schedule =
        new Schedule(
            Day.upload(Cluster.STORAGE, Cluster.HDFS + "/" + name, Day.DATE),
            Cluster.sparkApplications());
    schedule.write("logs/dt=" + BAD_DATE + "/web.jsonl", "not JSON\n");
    return schedule;
  }

  void write(String name, String content) throws IOException {
    Cluster.STORAGE.write(Cluster.STORAGE.resolve(folder + "/" + name), content.getBytes(UTF_8));
  }

  void markComplete() throws IOException {
    write("logs/dt=" + Day.DATE + "/_SUCCESS", "");
    write("logs/dt=" + BAD_DATE + "/_SUCCESS", "");
  }

  void assertOnlyTheGoodDayIsPublished(String strategy) throws IOException {
    Day.assertAsLocal(Cluster.STORAGE, folder, Day.JOBS);
    assertThat(
            Published.record(Cluster.STORAGE, Day.output(folder, "ingest"))
                .get("strategy")
                .asText())
        .isEqualTo(strategy);
    assertThat(Cluster.STORAGE.entry(Cluster.STORAGE.resolve(folder + "/ingest/dt=" + BAD_DATE)))
        .isEmpty();
    byte[] report =
        Cluster.STORAGE.read(
            Cluster.STORAGE.resolve(folder + "/ingest/.logsieve/dt=" + BAD_DATE + "/failed.json"));
    assertThat(Json.parse(report).get("status").asInt()).isEqualTo(3);
  }

  String publishedRun() throws IOException {
    return Published.record(Cluster.STORAGE, Day.output(folder, "ingest")).get("run_id").asText();
  }

  /** The good day has run twice, and the bad one was never tried again. */
  void assertRedoneOnce(String earlierRun, String strategy) throws Exception {
    assertThat(publishedRun()).isNotEqualTo(earlierRun);
    assertOnlyTheGoodDayIsPublished(strategy);
    assertThat(Cluster.sparkApplications() - earlierApplications).isEqualTo(3);
  }
}
