package dev.logsieve.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.EveryStrategy;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RunTest extends EveryStrategy {
  private Ran runAll(String... more) throws IOException {
    write(
        "all.conf",
        """
        input { path = "~/in", schema = "url STRING, n INT", max-rejected = 2 }
        ingest { output = "~/a[1]/records", format = jsonl }
        intersect { output = "~/hits", list.path = "~/list", emit = records }
        aggregate { output = "~/out", format = jsonl }
        """
            .replace("~", folder.toString()));
    return job("run", List.of("--config=~/all.conf"), more);
  }

  @BeforeEach
  void writeInputs() throws IOException {
    writeJson(
        "in",
        "{'url':'a.test','n':'x'}",
        "{'url':'a.test','n':1}",
        "{'url':['b.test']}",
        "{'url':'b.test'}",
        "");
    write("list", "a.test\n");
  }

  @Test
  void allJobsAgreeOnOneReading() throws IOException {
    runAll().succeeded();
    assertThat(lines("a[1]/records")).hasSize(2);
    assertThat(lines("hits")).containsExactly(json("{'url':'a.test','n':1}"));
    assertRows("{'count':2}");
    for (String output : List.of("a[1]/records", "hits", "out")) {
      assertThat(counts(output)).containsExactly(5, 2, 2, 1);
      assertThat(files(output + "/_rejected", "")).hasSize(1);
      assertThat(read(output + "/_run.json").at("/metrics/json_bytes_read").asLong())
          .isEqualTo(Files.size(folder.resolve("in")));
    }
    runAll("--set=intersect.emit=keys", "--overwrite").succeeded();
    assertThat(lines("hits")).containsExactly("a.test");
  }

  @Test
  void nothingIsPublishedIfTheLastJobFails() throws IOException {
    writeJson("in", "{'url':'a.test','n':9223372036854775807}", "{'n':1}");
    runAll("--schema=url STRING, n BIGINT", "--set=aggregate.metrics=sum(n)")
        .failed(3, "overflows");
    assertThat(files("", "part-")).isEmpty();
  }

  @Test
  void outputsMustNotOverlap() throws IOException {
    runAll("--set=aggregate.output=~/hits/stats").failed(2, "overlap");
  }
}
