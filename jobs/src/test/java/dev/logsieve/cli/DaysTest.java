package dev.logsieve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.EveryStrategy;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DaysTest extends EveryStrategy {
  private static final String RANGE = "--date=2026-12-30..2027-01-02";

  private Ran runAll(String... more) throws IOException {
    write(
        "all.conf",
        """
        input { path = "~/logs/"${date}, schema = "n INT" }
        ingest { output = "~/records/${date}", format = jsonl }
        queries.days { output = "~/days/"${date}, format = jsonl, sql = "SELECT :date AS day, n FROM logs" }
        """
            .replace("~", folder.toString()));
    return job("run", List.of("--config=~/all.conf", RANGE), more);
  }

  @Test
  void eachDayPublishesAsItWouldAloneAndTheFirstFailureGivesTheStatus() throws IOException {
    writeJson("logs/2026-12-30", "{'n':1}");
    writeJson("logs/2026-12-31", "{'n':'x'}");
    writeJson("logs/2027-01-01", "{'n':3}");
    write("records/2027-01-01/notes", "mine");
    writeJson("logs/2027-01-02", "{'n':4}");

    Ran ran = runAll();
    ran.failed(
        3,
        "2026-12-31: ",
        "Too many lines",
        "2027-01-01: ",
        "did not write",
        "2 of 4 days failed: 2026-12-31, 2027-01-01.");
    assertThat(ran.out())
        .containsSubsequence(
            "2026-12-30",
            "ingest: 1 row",
            "2026-12-31",
            "status 3",
            "2027-01-01",
            "status 2",
            "2027-01-02",
            "ingest: 1 row");
    assertThat(lines("records/2026-12-30")).containsExactly(json("{'n':1}"));
    assertThat(lines("days/2027-01-02")).containsExactly(json("{'day':'2027-01-02','n':4}"));
    assertThat(folder.resolve("days").toFile().list())
        .containsOnly(".logsieve", "2026-12-30", "2027-01-02");
    assertThat(read("records/.logsieve/2026-12-31/failed.json").get("date").asText())
        .isEqualTo("2026-12-31");

    // It needs no --overwrite, so the range left the same identity.
    runAll("--date=2026-12-30").succeeded();
    runAll("--date=2027-01-01 .. 2027-01-01").failed(2, "1 of 1 day failed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--input=~/logs | input.path = ",
        "--set=queries.days.output=~/days/${date} | queries.days.output = ",
        "--date=2026-12-31..2026-12-30 | runs backwards",
        "--date=2026-12-01..2062-12-30 | not a range of 1 to 1,000 days",
        "--date=2026-12-01..30 | '30' is not a date",
        "--max-rejected=some | input.max-rejected"
      },
      quoteCharacter = '"')
  void aRangeThatCannotWorkIsRefusedOnceAndWritesNothing(String argument, String message)
      throws IOException {
    Ran ran = runAll(argument);
    ran.failed(2, message);
    assertThat(ran.err()).containsOnlyOnce("logsieve: ");
    assertThat(folder.toFile().list()).containsExactly("all.conf");
  }

  @Test
  void aDryRunShowsEachDay() throws IOException {
    writeJson("logs/2026-12-30", "{'n':1}");
    writeJson("logs/2026-12-31", "{'n':2}");
    assertThat(runAll("--date=2026-12-30..2026-12-31", "--dry-run").succeeded().out())
        .containsSubsequence("records/2026-12-30", "records/2026-12-31");
    assertThat(folder.toFile().list()).containsOnly("all.conf", "logs");
  }
}
