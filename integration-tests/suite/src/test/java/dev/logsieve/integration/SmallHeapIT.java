package dev.logsieve.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.output.record.Json;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Similar URLs compress so well that Spark takes a huge partition of them for a small one. */
class SmallHeapIT {
  private static final int LISTED = 2_000_000;

  @TempDir private static Path folder;

  @BeforeAll
  static void writeInputs() throws IOException {
    try (Writer list = Files.newBufferedWriter(folder.resolve("list"));
        Writer lines = Files.newBufferedWriter(folder.resolve("in"))) {
      for (int number = 0; number < LISTED; number++) {
        String url =
            "https://shop.test/products/category/a-long-shared-path/with/several/segments/item?id="
                + number;
        list.write(url + "\n");
        lines.write("{\"url\":\"" + url + (number % 1000 == 0 ? "x" : "") + "\"}\n");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"keys, 1998000", "unmatched-records, 2000", "unmatched-entries, 2000"})
  void aListThatCompressesWellIsJoined(String emit, long rows) throws Exception {
    Path output = folder.resolve(emit);
    Shell.start(
            Map.of("LOGSIEVE_NO_ARCHIVE", "1", "LOGSIEVE_HEAP", "700m"),
            List.of(
                Release.HOME.resolve("bin/logsieve"),
                "intersect",
                "--input",
                folder.resolve("in"),
                "--list",
                folder.resolve("list"),
                "--emit",
                emit,
                "--output",
                output,
                "--set=spark.master=local[2]"))
        .end()
        .succeeded();
    assertThat(
            Json.parse(Files.readAllBytes(output.resolve("_run.json"))).at("/output/rows").asLong())
        .isEqualTo(rows);
  }
}
