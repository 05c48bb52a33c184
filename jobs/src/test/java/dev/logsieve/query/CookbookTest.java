package dev.logsieve.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
            "--format=csv",
            "--set=" + StringUtils.substringAfter(command, "--set ").strip())
        .succeeded();
    assertThat(lines("out")).isEqualTo(blocks("csv").get(recipes().indexOf(sql)).lines().toList());
  }
}
