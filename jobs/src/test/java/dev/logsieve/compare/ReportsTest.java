package dev.logsieve.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.Sandbox;
import dev.logsieve.compare.report.Chart;
import dev.logsieve.compare.report.Palette;
import dev.logsieve.pipeline.output.record.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReportsTest extends Sandbox {
  /** Measures a report in a frame as narrow as a phone. */
  private static final String FRAME =
      """
      <iframe src="report/report.html" width="360" onload="
        const page = contentDocument;
        const drawn = shapes => [...page.querySelectorAll(shapes)].filter(s => s.getBoundingClientRect().width > 2).length;
        const root = page.documentElement;
        document.title = `charts ${page.querySelectorAll('figure').length}, bars ${drawn('figure:first-child .bars rect')},`
          + ` dots ${drawn('.timeline circle')}, overflow ${root.scrollWidth > root.clientWidth}`"></iframe>
      """;

  @BeforeEach
  void writeInputs() throws IOException {
    write("in", pages(1, 2));
    write("list", listOf(1));
  }

  /** Four days each of rdd and of sql, which is made out to take a third as long. */
  private void pastRuns() throws IOException {
    intersect().succeeded();
    for (int day = 1; day <= 8; day++) {
      ObjectNode record = (ObjectNode) read("out/_run.json");
      record
          .put("strategy", day % 2 == 0 ? "rdd" : "sql")
          .put("date", "2026-06-0" + day)
          .put("run_id", "run" + day);
      ((ObjectNode) record.get("input")).put("bytes", day * 1_000_000_000L);
      ((ObjectNode) record.get("metrics"))
          .put("wall_ms", day * (day % 2 == 0 ? 3000 + day : 1000 + day));
      write("past/dt=" + day + "/_run.json", Json.bytes(record));
    }
  }

  @Test
  void historyRanksPerGigabyteAndNamesWhatItSkips() throws IOException {
    pastRuns();
    write("past/broken/_run.json", "{\"format\":");
    assertThat(run("history", "~/past", "--report=~/report").succeeded().out())
        .contains("sql is fastest", "broken/_run.json: it is not valid JSON");
    JsonNode json = read("report/compare.json");
    assertThat(json.get("winner").asText()).isEqualTo("sql");
    assertThat(json.at("/arms/0/wall_ms_per_gb/0").asInt()).isEqualTo(3002);
    run("history", "~/report", "--report=~/again").failed(3, "no published run");
  }

  @Test
  void historyKeepsRunsTogetherWhoseSchemasDifferInFieldsThatAreNotRead() throws IOException {
    List<String> schemas = List.of("url STRING", "url STRING, n INT", "url STRING, n INT");
    for (int day = 0; day < schemas.size(); day++) {
      typed("aggregate", schemas.get(day), "--group-by=url", "--output=~/past/" + day).succeeded();
    }
    write(
        "past/2/_run.json",
        Json.bytes(((ObjectNode) read("past/2/_run.json")).without("fields_read")));
    typed("aggregate", "url STRING, n INT", "--group-by=url, n", "--output=~/past/3").succeeded();
    run("history", "~/past", "--report=~/report").succeeded();
    assertThat(read("report/compare.json").get("arms").findValues("wall_ms"))
        .extracting(JsonNode::size)
        .containsExactly(3, 1);
  }

  @Test
  void anArmKeepsItsColourWhereAnotherIsMissing() {
    Palette palette = new Palette();
    Chart both =
        Chart.of(
            "",
            new TreeMap<>(Map.of("a", List.of(1.0), "b", List.of(1.0))),
            String::valueOf,
            palette);
    Chart one = Chart.of("", Map.of("b", List.of(1.0)), String::valueOf, palette);
    assertThat(one.bars().get(0).colour())
        .isEqualTo(both.bars().get(1).colour())
        .isNotEqualTo(both.bars().get(0).colour());
  }

  @Test
  void aBrowserDrawsTheChartsOfAComparison() throws Exception {
    run(
            "compare",
            "intersect",
            "--input=~/in",
            "--list=~/list",
            "--report=~/report",
            "--arms=rdd,sql",
            "--runs=1")
        .succeeded();
    assertThat(measuredInChromium()).isEqualTo("charts 8, bars 2, dots 0, overflow false");
  }

  @Test
  void aBrowserDrawsTheChartsOfAHistory() throws Exception {
    pastRuns();
    run("history", "~/past", "--report=~/report").succeeded();
    assertThat(measuredInChromium()).isEqualTo("charts 7, bars 0, dots 16, overflow false");
  }

  private String measuredInChromium() throws Exception {
    Optional<Path> chromium =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .flatMap(
                place ->
                    Stream.of("chromium", "chromium-browser", "google-chrome")
                        .map(name -> Path.of(place, name)))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(chromium.isPresent(), "Chromium is not on the PATH");
    write("frame.html", FRAME);
    List<String> command =
        new ArrayList<>(
            List.of(
                chromium.get().toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--allow-file-access-from-files",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom"));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    command.add(folder.resolve("frame.html").toUri().toString());
    Process browser =
        new ProcessBuilder(command)
            .redirectOutput(folder.resolve("dom").toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      assertThat(browser.waitFor(2, TimeUnit.MINUTES)).isTrue();
    } finally {
      browser.destroyForcibly();
    }
    return StringUtils.substringBetween(
        Files.readString(folder.resolve("dom")), "<title>", "</title>");
  }
}
