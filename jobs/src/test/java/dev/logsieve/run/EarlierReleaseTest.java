package dev.logsieve.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.Sandbox;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The resource folder has what logsieve 0.1.0 made from its jobs.conf, with one command a job. */
class EarlierReleaseTest extends Sandbox {
  private static final String MADE_IN = "/tmp/logsieve-0.1.0";

  @BeforeEach
  void copyOutputs() throws Exception {
    FileUtils.copyDirectory(
        new File(getClass().getResource("/release-0.1.0").toURI()), folder.toFile());
    for (Path file : ListUtils.union(files("", "_run.json"), files("", "jobs.conf"))) {
      Files.writeString(file, Files.readString(file).replace(MADE_IN, folder.toString()));
    }
  }

  @Test
  void historyReadsItsRecords() throws IOException {
    Ran ran = run("history", "~/results", "--report=~/report").succeeded();
    assertThat(ran.out()).doesNotContain("Skipped");
    assertThat(read("report/compare.json").get("jobs").findValuesAsText("job"))
        .containsExactly("aggregate", "ingest", "intersect");
    assertThat(folder.resolve("report/report.html")).content().doesNotContain("u:p@");
  }

  @ParameterizedTest
  @CsvSource({"ingest, results/table/day=1", "intersect, results/hits", "aggregate, results/stats"})
  void theSameCommandReplacesItsOutput(String job, String output) throws IOException {
    JsonNode before = read(output + "/_run.json");
    run(job, "--config=~/jobs.conf").succeeded();
    JsonNode after = read(output + "/_run.json");
    assertThat(after.get("run_id")).isNotEqualTo(before.get("run_id"));
    for (String same : List.of("/input", "/output/rows", "/output/schema")) {
      assertThat(after.at(same)).isEqualTo(before.at(same));
    }
  }

  @Test
  void anotherCommandDoesNot() {
    run("aggregate", "--config=~/jobs.conf", "--where=url != 'https://u:other@c.test/?k=v'")
        .failed(2, "aggregate.where");
    run(
            "ingest",
            "--config=~/jobs.conf",
            "--schema=time TIMESTAMP, n DOUBLE",
            "--output=~/results/table/day=2")
        .failed(2, "day=1");
  }

  @Test
  void aSwapThatItLeftHalfwayIsPutBackEvenIfTheRunThenFails() throws IOException {
    Path attempt =
        Files.createDirectories(folder.resolve("results/.logsieve/hits/run-1/staged")).getParent();
    Files.move(folder.resolve("results/hits"), attempt.resolve("old"));
    run("intersect", "--config=~/jobs.conf", "--input=~/late").failed(3, "late");
    assertThat(lines("results/hits")).containsExactly("https://b.test/");
  }
}
