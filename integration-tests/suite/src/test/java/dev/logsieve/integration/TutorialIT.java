package dev.logsieve.integration;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/**
 * Follows docs/tutorial.md in the release. Each block of commands must print the lines below it, in
 * which … is any text.
 */
class TutorialIT {
  private static final Pattern STEP = Pattern.compile("(?s)```sh\n(.*?)```\n```text\n(.*?)```");

  @Test
  void everyStepPrintsWhatTheTutorialShows() throws Exception {
    String page = Files.readString(Release.HOME.resolve("docs/tutorial.md"));
    Path spark = Cluster.sparkHome("spark3");
    Map<String, String> environment =
        Map.of(
            "LOGSIEVE_NO_ARCHIVE",
            "1",
            "SPARK_HOME",
            spark.toString(),
            "PATH",
            spark.resolve("bin") + ":" + System.getenv("PATH"),
            "ICEBERG_JAR",
            HdfsTable.icebergJar("spark3"));
    List<MatchResult> steps = STEP.matcher(page).results().toList();
    assertThat(steps).hasSize(StringUtils.countMatches(page, "```sh"));
    for (MatchResult step : steps) {
      String said =
          Shell.start(
                  environment, List.of("bash", "-ec", "cd \"$0\"\n" + step.group(1), Release.HOME))
              .end()
              .succeeded()
              .said();
      for (String line : step.group(2).lines().toList()) {
        assertThat(said)
            .containsPattern(
                Stream.of(line.split("…", -1)).map(Pattern::quote).collect(joining(".*")));
      }
    }
  }
}
