package dev.logsieve.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.Sandbox;
import dev.logsieve.pipeline.output.record.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CookbookTest extends Sandbox {
  private static List<String> blocks(String language) throws IOException {
    String page = Files.readString(Path.of(System.getProperty("project.root"), "docs/cookbook.md"));
    return List.of(StringUtils.substringsBetween(page, "```" + language + "\n", "```"));
  }

  static List<String> recipes() throws IOException {
    // IncrementalTest runs the one that reads a table.
    return blocks("sql").stream().filter(sql -> !sql.contains("lake.web.visits")).toList();
  }

  @ParameterizedTest
  @MethodSource("recipes")
  void givesTheRowsBelowIt(String sql) throws IOException {
    write("in", blocks("json").get(0));
    write("recipe.sql", sql);
    String command = blocks("sh").get(0);
    typed(
            "query",
            StringUtils.substringBetween(command, "--schema '", "'"),
            "--sql-file=~/recipe.sql",
            "--format=csv")
        .succeeded();
    assertThat(lines("out")).isEqualTo(blocks("csv").get(recipes().indexOf(sql)).lines().toList());
  }

  static List<String> ingestRecipes() throws IOException {
    return blocks("hocon");
  }

  @ParameterizedTest
  @MethodSource("ingestRecipes")
  void anIngestGivesTheRowsBelowIt(String settings) throws IOException {
    write("in/pods/shop_web-7d9f_4c1e/app/0.log", blocks("json").get(0));
    write("recipe.conf", settings);
    typed("ingest", "auto", "--config=~/recipe.conf").succeeded();
    List<String> expected = blocks("text").get(ingestRecipes().indexOf(settings)).lines().toList();
    List<String> rows = new ArrayList<>();
    for (String line : lines("out")) {
      JsonNode row = Json.parse(line.getBytes(UTF_8));
      rows.add(
          Stream.of(expected.get(0).split(",", -1))
              .map(column -> row.get(column).asText())
              .collect(joining(",")));
    }
    assertThat(rows).isEqualTo(expected.subList(1, expected.size()));
    assertThat(read("out/_run.json").toString()).doesNotContain("change-me", "10.0.0.1");
  }
}
