package dev.logsieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.rows.Schemas;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CliTest extends Sandbox {
  @Test
  void helpGoesToStdoutAndMistakesToStderr() {
    assertThat(run("--help").succeeded().out()).contains("intersect", "compare", "demo");
    assertThat(run("compare", "aggregate", "--help").succeeded().out())
        .contains("--group-by", "--arms", "N|N%", "${date}");
    run().failed(2, "A command is missing");
    run("intersct").failed(2, "intersect");
    run("intersect", "--outptu", "x").failed(2, "--outptu", "--output");
    run("generate", "logs", "--size=lots").failed(2, "crawl, access", "generate.size", "--output");
  }

  @Test
  void reportsEveryMistakeBeforeItLooksAtTheData() {
    Ran ran =
        typed(
            "aggregate",
            "n INT",
            "--group-by=hour(n)",
            "--metrics=sum(m)",
            "--where=n ! 1",
            "--format=text",
            "--strategy=rrd",
            "--date=31/12/2026",
            "--max-rejected=101%",
            "--set=input.timezone=UTC",
            "--set=spark.sql.session.timeZone=CET");
    ran.failed(
        2,
        "group-by",
        "metrics",
        "where",
        "format",
        "rdd, dataframe",
        "YYYY-MM-DD",
        "101%",
        "did you mean input.time-zone?",
        "is fixed");
    assertThat(ran.out()).isEmpty();
    typed("ingest", "t TIMESTAMP", "--partition-by=day(t) AS dt", "--output=~/dt=2026-01-01")
        .failed(2, "already has a partition named dt");
    typed("ingest", "t TIMESTAMP", "--partition-by=day(t) AS T").failed(2, "two columns");
  }

  @Test
  void aConditionBeyondAggregatesLanguagePointsToQuery() {
    Ran either = typed("aggregate", "n INT", "--where=n = 1 OR n = 2");
    either.failed(2, "logsieve query");
    assertThat(either.err()).doesNotContain("its own --where");
    typed("aggregate", "n INT", "--where=n > 1 AND n < 5").failed(2, "its own --where");
  }

  @Test
  void aTerminalGetsAProgressBar() throws IOException {
    write("in", pages(1));
    write("list", listOf(1));
    ByteArrayOutputStream terminal = new ByteArrayOutputStream();
    PrintStream quiet = new PrintStream(OutputStream.nullOutputStream(), true, UTF_8);
    Console console = Console.of(quiet, quiet, new PrintStream(terminal, true, UTF_8), 0);
    assertThat(
            Cli.run(
                console,
                new Abort(),
                "intersect",
                "--input=" + folder + "/in",
                "--list=" + folder + "/list",
                "--output=" + folder + "/out"))
        .isEmpty();
    assertThat(terminal.toString(UTF_8)).contains("\rinput", "MiB").endsWith(" \r");
  }

  @Test
  void theSameSeedGivesTheSameData() throws IOException {
    List<List<String>> data = new ArrayList<>();
    for (String seed : List.of("5", "5", "6")) {
      run("generate", "access", "--size=200k", "--skew=90%", "--seed=" + seed, "--output=~/data")
          .succeeded();
      data.add(lines("data"));
    }
    assertThat(data.get(0)).isEqualTo(data.get(1)).isNotEqualTo(data.get(2));
    assertThat(data.get(0))
        .filteredOn(line -> line.contains("\"host\":\"river.test\""))
        .hasSizeGreaterThan(data.get(0).size() * 85 / 100);
  }

  @Test
  void generatedEventsFitTheirSchemaOf650Leaves() throws IOException {
    run("generate", "events", "--size=1m", "--output=~/data").succeeded();
    String schema = Files.readString(folder.resolve("data/schema.ddl"));
    assertThat(Schemas.leafCount(Schemas.parse(schema))).isEqualTo(650);
    assertThat(
            typed("aggregate", schema, "--input=~/data/logs", "--group-by=type").succeeded().out())
        .contains("14 rows");
    assertThat(typed("ingest", schema, "--input=~/data/logs", "--format=parquet").succeeded().out())
        .doesNotContain("schema lacks");
  }

  static Stream<File> examples() {
    return Stream.of(Path.of(System.getProperty("project.root"), "conf").toFile().listFiles());
  }

  @ParameterizedTest
  @MethodSource("examples")
  void everyExampleLoadsAndHasAJob(File example) {
    Settings settings =
        Commands.settings(example.toString(), List.of(), Map.of("date", List.of("2026-12-30")));
    assertThat(JobCommands.requestAll(settings).jobs()).isNotEmpty();
  }

  @Test
  void theManualHasEveryKey() throws IOException {
    String manual =
        Files.readString(Path.of(System.getProperty("project.root"), "docs/settings.md"));
    for (Setting<?> setting : Commands.known()) {
      String last = StringUtils.substringAfterLast(setting.key(), ".");
      assertThat(manual)
          .as(setting.key())
          .containsAnyOf(
              "`" + setting.key() + "`",
              "`JOB." + last + "`",
              "`JOB." + last + ".NAME`",
              "`." + last + "`",
              "`" + setting.key() + ".NAME`");
    }
  }

  @Test
  void theDatePicksAStrategyUnlessTheFlagDoes() throws IOException {
    write("in", pages(1));
    write("list", listOf(1));
    String arms = "--set=ab.strategies=[rdd, sql]";
    intersect(arms).failed(2, "--date");
    List<String> picked = new ArrayList<>();
    for (String date : List.of("2026-03-02", "2026-03-03")) {
      intersect(arms, "--date=" + date).succeeded();
      picked.add(read("out/_run.json").get("strategy").asText());
    }
    assertThat(picked).containsExactlyInAnyOrder("rdd", "sql");
    intersect(arms, "--strategy=dataset").succeeded();
    assertThat(read("out/_run.json").get("strategy").asText()).isEqualTo("dataset");
  }
}
