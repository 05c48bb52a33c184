package dev.logsieve.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import dev.logsieve.pipeline.output.record.Json;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Similar values compress so well that a huge file or partition of them looks like a small one. */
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

  /** The file is so small that its size says nothing of the number of groups. */
  @ParameterizedTest
  @ValueSource(strings = {"plain.log", "compressed.zst", "compressed.log"})
  void millionsOfGroupsHaveTheirDistinctValuesCounted(String name) throws Exception {
    Path input = folder.resolve(name);
    try (OutputStream file = Files.newOutputStream(input);
        Writer lines =
            new BufferedWriter(
                new OutputStreamWriter(
                    name.startsWith("plain") ? file : new ZstdOutputStream(file), UTF_8))) {
      for (int number = 0; number < 3_000_000; number++) {
        lines.write(
            "{\"user\":\"user-" + number % 2_000_000 + "\",\"page\":" + number / 2_500_000 + "}\n");
      }
    }
    Path output = folder.resolve("counts-of-" + name);
    Shell.start(
            Map.of("LOGSIEVE_NO_ARCHIVE", "1", "LOGSIEVE_HEAP", "512m"),
            List.of(
                Release.HOME.resolve("bin/logsieve"),
                "aggregate",
                "--input",
                input,
                "--output",
                output,
                "--schema=user STRING, page INT",
                "--group-by=user",
                "--metrics=count_distinct(page) AS pages",
                "--check=right=count(*) = 2000000 AND sum(pages) = 2500000",
                "--set=spark.master=local[2]"))
        .end()
        .succeeded();
    assertThat(
            Json.parse(Files.readAllBytes(output.resolve("_run.json")))
                .at("/checks/0/passed")
                .asBoolean())
        .isTrue();
  }
}
