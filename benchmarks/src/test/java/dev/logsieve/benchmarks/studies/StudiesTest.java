package dev.logsieve.benchmarks.studies;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.output.record.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.collections4.IterableUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Runs every study on tiny data. Times mean nothing there, so none is looked at. */
class StudiesTest {
  @TempDir private static Path folder;

  /** Keeps one Spark for all studies. */
  private static final Engine ENGINE =
      Engine.start(
          Map.of("spark.master", "local[2]", "spark.sql.shuffle.partitions", "8"),
          List.of(),
          new Abort());

  @AfterAll
  static void stopSpark() {
    ENGINE.close();
  }

  private static int studies(String report, String... names) {
    return new CommandLine(new Studies())
        .execute(
            ArrayUtils.addAll(
                names,
                "--size=4m",
                "--runs=1",
                "--data=" + folder.resolve("data"),
                "--report=" + folder.resolve(report)));
  }

  /** Runs a study, checks that its arms agree on some rows, and gives the table of its finding. */
  private static List<String> agreed(String name) throws IOException {
    assertThat(studies("report", name)).isZero();
    JsonNode json =
        Json.parse(Files.readAllBytes(folder.resolve("report/" + name + "/compare.json")));
    assertThat(json.get("equal").asBoolean()).isTrue();
    assertThat(json.get("arms"))
        .hasSizeGreaterThan(1)
        .allSatisfy(
            arm -> {
              assertThat(arm.get("result").asText()).isEqualTo("equal");
              assertThat(arm.get("rows").asLong()).isPositive();
              assertThat(arm.get("wall_ms")).hasSize(1);
            });
    assertThat(folder.resolve("report/" + name + "/report.html")).content().contains("<svg");
    assertThat(folder.resolve("report/index.html"))
        .content()
        .contains("href=\"" + name + "/report.html\"");
    List<String> rows = new ArrayList<>();
    for (JsonNode row : json.at("/findings/0/table")) {
      rows.add(IterableUtils.toList(row).stream().map(JsonNode::asText).collect(joining(" | ")));
    }
    return rows;
  }

  @ParameterizedTest
  @ValueSource(strings = {"map", "parser", "word-count", "built-in", "round-trip", "codegen"})
  void theArmsAgree(String name) throws IOException {
    assertThat(agreed(name)).isEmpty();
  }

  @Test
  void connectionsGoToARealServerThatIsStoppedAfterwards() throws IOException {
    assumeTrue(Postgres.programs().isPresent(), "PostgreSQL is not installed");
    assertThat(agreed("connection")).isEmpty();

    String url;
    try (Postgres server = Postgres.start()) {
      url = server.url();
      assertThatThrownBy(() -> DriverManager.getConnection(url + "x"))
          .hasMessageContaining("password authentication failed");
    }
    assertThatThrownBy(() -> DriverManager.getConnection(url)).hasMessageContaining("refused");
  }

  @Test
  void aGatheredPartitionIsSeenOnTheHeap() throws IOException {
    assertThat(agreed("iterator")).last().asString().matches("gathered \\| .* [KM]iB");
  }

  @Test
  void everyCacheIsWeighed() throws IOException {
    assertThat(agreed("serializer").subList(1, 5)).allMatch(row -> row.matches(".* \\| [1-9]\\d+"));
  }

  @Test
  void theSkewedPartitionIsReallySplit() throws IOException {
    assertThat(agreed("adaptive")).contains("on | yes");
  }

  @Test
  void columnsHaveThePlanOfSqlAndLambdasHideTheirFilter() throws IOException {
    List<String> plans = agreed("tpc-ds");
    assertThat(plans)
        .filteredOn(row -> row.matches(".*(dataframe|columns) \\|.*"))
        .hasSize(6)
        .allMatch(row -> row.contains("| yes |"));
    assertThat(plans).contains("filter | dataset-lambdas | no | 4 of 23 | []");
    assertThat(plans)
        .anySatisfy(
            row ->
                assertThat(row)
                    .startsWith("filter | dataframe | yes | 2 of 23")
                    .contains("LessThanOrEqual(ss_quantity,5)"));
  }

  @Test
  void eachSlipGivesAnotherAnswer() throws IOException {
    assertThat(agreed("intersection"))
        .endsWith(
            "RDD.intersection | 1 | a",
            "a join with no condition | 16 | a, b, null",
            "an inner join | 4 | a",
            "a missing URL as \"\" | 2 | \"\", a");
  }

  @Test
  void refusesAnUnknownStudyAndSomeoneElsesPage() throws IOException {
    assertThat(studies("unknown", "mapp")).isEqualTo(2);
    assertThat(folder.resolve("unknown")).doesNotExist();

    Path page =
        Files.writeString(
            Files.createDirectory(folder.resolve("site")).resolve("index.html"), "mine");
    assertThat(studies("site", "map")).isEqualTo(2);
    assertThat(page).hasContent("mine");
  }
}
