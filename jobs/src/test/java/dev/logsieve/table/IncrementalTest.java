package dev.logsieve.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class IncrementalTest extends IncrementalSandbox {
  private JsonNode lastRecord() throws Exception {
    return read(
        StringUtils.removeStart(
            lake.table().currentSnapshot().summary().get("logsieve.record"), "file:"));
  }

  @Test
  void withNothingNewThereIsNoSnapshotAndNoFileIsOpened() throws Exception {
    append("a", records(1, 3));
    load().succeeded();
    // Other bytes of the same length and time would be noticed if the file were opened.
    FileTime modified = Files.getLastModifiedTime(landed("a"));
    Files.setLastModifiedTime(Files.writeString(landed("a"), records(4, 6)), modified);
    assertThat(load("--print-counts").succeeded().out())
        .contains("nothing new", "1 unchanged", "\"rows\":0");
    assertThat(lake.table().snapshots()).hasSize(1);
    assertThat(lake.rows("load_date = current_date()")).containsOnly("true");
  }

  @Test
  void eachKindOfFileIsCountedAndARepeatIsNamedOnce() throws Exception {
    append("grows", records(1, 2));
    append("delivered", records(3, 4));
    load().succeeded();
    append("grows", records(5, 5));
    write("landing/again.gz", gzip(records(3, 4)));
    append("fresh", records(6, 6));
    append("half", "{\"n\":");
    assertThat(load("--dry-run").succeeded().out())
        .containsPattern("New: .*fresh")
        .containsPattern("Continued: .*grows")
        .containsPattern("Repeated.*again.gz")
        .containsPattern("Waiting.*half");
    assertThat(load().succeeded().out()).contains("again.gz", "half");
    assertThat(lastRecord().get("incremental").toString())
        .isEqualTo(json("{'new':1,'continued':1,'repeated':1,'waiting':1,'unchanged':1}"));
    assertLoaded(6);

    append("once-more", records(3, 4));
    assertThat(load().succeeded().out()).contains("once-more").doesNotContain("again.gz");
    assertThat(load().succeeded().out()).contains("half").doesNotContain("once-more");
    assertThat(lake.table().snapshots()).hasSize(2);
  }

  @Test
  void aFileThatWasEditedInPlaceIsHeldBack() throws Exception {
    append("a", records(1, 3));
    load().succeeded();
    write("landing/a", records(2, 3) + records(7, 9));
    append("b", records(4, 4));
    load().failed(5, "landing/a", "edited in place");
    assertLoaded(4);
  }

  @Test
  void theSameContentUnderOtherFolderColumnsIsLoaded() throws Exception {
    append("host=a/log", records(1, 1));
    append("host=b/log", records(1, 1));
    append("host=b/copy", records(1, 1));
    load("--folder-columns=host STRING").succeeded();
    assertThat(lake.rows("n, host")).containsExactly("1,a", "1,b");
  }

  /** Each text has the records 1 to 3. */
  static Stream<Arguments> forms() {
    return Stream.of(
        arguments("lines", "{'n':1}{'n':2}\r\n{'n':3}"),
        arguments(".", "{\n 'n': 1\n}\n{\n 'n': 2\n}\n{'n':3}"),
        arguments(".[]", "[{'n':1},\n{'n':2},{'n':3}]"),
        arguments(".R[]", "{'R':[{'n':1},{'n':2}]}\n{'R':[{'n':3}]}\n"),
        arguments("prefixed", "web: {'n':1}\nweb: {'n':2}\nweb: {'n':3}\n"),
        arguments(
            "cri",
            "T stdout P {'n':\nT stderr F {'n':2}\nT stdout F 1}\nT stdout F {'n':3}\n"
                .replace("T ", "2026-12-30T10:00:00Z ")),
        arguments(
            "docker",
            "{'log':'{\\'n\\':','stream':'stdout'}\n"
                + "{'log':'1}\\n"
                + "','stream':'stdout'}\n"
                + "{'log':'{\\'n\\':2}\\n"
                + "','stream':'stdout'}\n"
                + "{'log':'{\\'n\\':3}\\n"
                + "','stream':'stdout'}\n"));
  }

  @ParameterizedTest
  @MethodSource("forms")
  void aFileOfAnyFormMayBeLoadedWhileItIsWritten(String form, String text) throws Exception {
    for (int start = 0; start < text.length(); start += 3) {
      append("log", json(text.substring(start, Math.min(text.length(), start + 3))));
      load("--records=" + form).succeeded();
    }
    assertLoaded(3);
  }

  @Test
  void aLongFileIsContinuedAfterItWasCompressedUnderAnotherName() throws Exception {
    append("log", records(1, 200_000));
    load("--set=input.split-size=256k").succeeded();
    append("log", records(200_001, 200_010));
    load().succeeded();
    Files.delete(landed("log"));
    write("landing/log.1.gz", gzip(records(1, 200_020)));
    assertThat(load().succeeded().out()).contains("10 rows", "1 continued");
    assertLoaded(200_020);
  }

  @Test
  void aGzipFileThatIsStillArrivingIsFinishedLater() throws Exception {
    byte[] whole = gzip(records(1, 5000));
    write("landing/a.gz", Arrays.copyOf(whole, whole.length / 2));
    assertThat(load().succeeded().out()).contains("1 waiting");
    write("landing/a.gz", whole);
    load().succeeded();
    assertLoaded(5000);
  }

  @Test
  void anAutomaticSchemaGainsTheFieldsOfLaterFiles() throws Exception {
    append("a", records(1, 1));
    load("--schema=auto").succeeded();
    append("a", json("{'n':2,'user':'ann'}\n"));
    load("--schema=auto").succeeded();
    assertThat(lake.rows("n, user, _rescued")).containsExactly("1,null,null", "2,ann,null");
  }

  @Test
  void inARunATableThatMissedACommitCatchesUp() throws Exception {
    append("a", records(1, 2));
    load().succeeded();
    append("b", records(3, 3));
    write(
        "run.conf",
        """
        ingest.table = lake.web.visits
        aggregate { table = lake.web.totals, metrics = "count(*) AS n" }
        """);
    job(
            "run",
            List.of("--config=~/run.conf", "--input=~/landing", "--schema=n INT", "--incremental"),
            lake.with())
        .succeeded();
    assertLoaded(3);
    assertThat(lake.sql("SELECT n FROM lake.web.totals")).containsExactly("3");
  }

  @Test
  void aTableIsLoadedInOneWayOnlyAndAFolderNever() throws Exception {
    append("a", records(1, 1));
    writeDay(1, "{'n':9}");
    load().succeeded();
    load(1, "n INT", "--overwrite").failed(2, "--incremental");
    load(1, "n INT", "--table=lake.web.days").succeeded();
    load("--table=lake.web.days").failed(2, "by date");
    typed("ingest", "n INT", "--input=~/landing", "--incremental").failed(2, "table");
  }

  @Test
  void aMissingOrDamagedListStopsTheRun() throws Exception {
    append("a", records(1, 2));
    load().succeeded();
    Path list = files(recordsFolder() + "/loaded/_index", "0").get(0);
    Files.writeString(list, "damaged");
    load().failed(3, list.getFileName().toString());
    Files.delete(list);
    load().failed(3, list.getFileName().toString());
    assertLoaded(2);
  }

  @Test
  void deletedRowsDoNotComeBack() throws Exception {
    append("a", records(1, 3));
    load().succeeded();
    lake.sql("DELETE FROM " + Lake.TABLE);
    lake.expireSnapshots();
    append("a", records(4, 4));
    load().succeeded();
    assertThat(numbers()).containsExactly(4);
  }

  @Test
  void aLongChainOfListsIsReadThroughItsBundles() throws Exception {
    append("first", records(1, 1));
    load().succeeded();
    for (int copy = 0; copy < 70; copy++) {
      append("copy-" + copy, records(1, 1));
      load().succeeded();
    }
    // The 64th index has all those before it.
    for (Path index : files(recordsFolder() + "/loaded/_index", "0").subList(0, 63)) {
      Files.delete(index);
    }
    assertThat(load().succeeded().out()).contains("0 repeated", "71 unchanged");
  }

  private static List<String> statementsOf(String page) throws IOException {
    return List.of(
        StringUtils.substringsBetween(
            Files.readString(Path.of(System.getProperty("project.root"), "docs", page)),
            "```sql\n",
            "```"));
  }

  @Test
  void theManualsQuerySaysWhenAFileWasLoaded() throws Exception {
    append("access.log", records(1, 2));
    load().succeeded();
    append("access.log", records(3, 3));
    load().succeeded();
    String query = statementsOf("incremental.md").get(0).replace("RECORDS", recordsFolder());
    assertThat(lake.sql(query))
        .satisfiesExactly(
            row -> assertThat(row).contains("access.log,new,15"),
            row -> assertThat(row).contains("access.log,continued,23"));
  }

  @Test
  void theCookbooksRecipeDropsRedeliveredIdsAcrossLoads() throws Exception {
    String recipe =
        statementsOf("cookbook.md").stream()
            .filter(sql -> sql.contains(Lake.TABLE))
            .findFirst()
            .orElseThrow();
    for (String ids : List.of("aba", "bcc")) {
      boolean isFirst = !Files.exists(folder.resolve("lake"));
      append(
          ids,
          ids.chars()
              .mapToObj(id -> json("{'id':'" + (char) id + "','time':'2026-12-30T10:00:00Z'}\n"))
              .collect(joining()));
      write("recipe.sql", isFirst ? StringUtils.substringBefore(recipe, "LEFT ANTI JOIN") : recipe);
      job(
              "query",
              List.of(
                  "--input=~/landing",
                  "--schema=id STRING, time TIMESTAMP",
                  "--sql-file=~/recipe.sql",
                  "--table=" + Lake.TABLE,
                  "--incremental"),
              lake.with())
          .succeeded();
    }
    assertThat(lake.rows("id")).containsExactly("a", "b", "c");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCopyThatIsStillArrivingWaitsThoughItsOriginalIsGone(boolean isPacked) throws Exception {
    append("log", records(1, 5000));
    load().succeeded();
    Files.delete(landed("log"));
    byte[] copy = isPacked ? gzip(records(1, 5000)) : records(1, 5000).getBytes(UTF_8);
    for (String name : List.of("log.1", "log")) {
      write("landing/" + name, Arrays.copyOf(copy, copy.length / 2));
      assertThat(load().succeeded().out()).contains("1 waiting");
      write("landing/" + name, copy);
      assertThat(load().succeeded().out()).contains("1 repeated");
    }
    assertLoaded(5000);
  }

  @Test
  void zeroBytesAfterATruncationAreExplained() throws Exception {
    append("log", "\0".repeat(100) + records(1, 2));
    load().failed(5, "copytruncate");
  }

  @Test
  void underAutoACutDocumentWaitsForItsEnvelope() throws Exception {
    append("a", json("{'host':'web','R':[{'n':1},{'n':2},"));
    load("--schema=auto", "--records=.R[]").succeeded();
    append("a", json("{'n':3}]}"));
    load("--schema=auto", "--records=.R[]").succeeded();
    assertThat(lake.rows("n, _envelope.host")).containsExactly("1,web", "2,web", "3,web");
  }

  @Test
  void aCherryPickedLoadIsNotRepeated() throws Exception {
    List<Long> snapshots = new ArrayList<>();
    for (int number = 1; number <= 3; number++) {
      append("f" + number, records(number, number));
      load().succeeded();
      snapshots.add(lake.table().currentSnapshot().snapshotId());
    }
    lake.table().manageSnapshots().rollbackTo(snapshots.get(0)).commit();
    lake.table().manageSnapshots().cherrypick(snapshots.get(2)).commit();
    load().failed(3, "cherry-picked");
    assertThat(numbers()).containsExactly(1, 3);
  }

  @Test
  void aGlobThatMatchesNothingIsNothingNewAndSkippedFilesAreStillNamed() throws Exception {
    append("_hidden.log", records(1, 1));
    assertThat(load("--input=~/landing/*.log").succeeded().out())
        .contains("nothing new", "_hidden.log");

    load("--input=~/landing/misspelt").failed(3, "misspelt");
  }

  @Test
  void withNothingNewTheChecksRunOnNoRows() throws Exception {
    String[] checks = {"--check=some=count(*) > 0", "--check=small=max(n) < 9"};
    append("a", "");
    load(checks).failed(3, "some");
    append("a", records(1, 1));
    load(checks).succeeded();
    load(checks).failed(3, "some");
    load("--warn=some=count(n) > 0", checks[1]).failed(0, "warning", "some");
    assertThat(lake.table().snapshots()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"avg(n)", "count_distinct(n)", "percentile(n, 0.5)"})
  void aMetricThatCannotBeAddedUpIsRefused(String metric) throws Exception {
    append("a", records(1, 1));
    job(
            "aggregate",
            List.of(
                "--input=~/landing", "--schema=n INT", "--table=" + Lake.TABLE, "--incremental"),
            lake.with("--metrics=" + metric))
        .failed(2, "cannot be added up");
  }
}
