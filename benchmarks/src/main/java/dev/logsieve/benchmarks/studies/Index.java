package dev.logsieve.benchmarks.studies;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.compare.report.ReportFolder;
import dev.logsieve.pipeline.output.record.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The page that lists every study in a report folder, those of earlier runs too. */
final class Index {
  private static final String FILE = "index.html";
  private static final String TITLE = "logsieve studies";

  private Index() {}

  /** One study. {@code problem} is empty unless this run could not complete it. */
  record Entry(
      String name,
      String claim,
      boolean reported,
      String input,
      List<String> verdicts,
      String problem) {}

  static void checkReplaceable(Path folder) throws IOException {
    Path page = folder.resolve(FILE);
    if (Files.exists(page)
        && !new String(Files.readAllBytes(page), UTF_8).contains("<title>" + TITLE + "</title>")) {
      throw new IllegalArgumentException(
          page + " is not an index of studies; choose another folder");
    }
  }

  static Path write(Path folder, Map<String, String> problems) throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (Study study : Studies.ALL) {
      Path file = folder.resolve(study.name()).resolve("compare.json");
      JsonNode json = Files.exists(file) ? Json.parse(Files.readAllBytes(file)) : Json.object();
      List<String> verdicts = new ArrayList<>();
      json.path("comparisons")
          .forEach(
              part ->
                  verdicts.add(part.path("title").asText() + ": " + part.path("verdict").asText()));
      json.path("findings").forEach(part -> verdicts.add(part.path("summary").asText()));
      entries.add(
          new Entry(
              study.name(),
              study.claim(),
              !verdicts.isEmpty(),
              json.at("/facts/input").asText(),
              verdicts,
              problems.getOrDefault(study.name(), "")));
    }
    byte[] page =
        ReportFolder.render(
            Index.class, "index.mustache", Map.of("title", TITLE, "studies", entries));
    return Files.write(Files.createDirectories(folder).resolve(FILE), page).toAbsolutePath();
  }
}
