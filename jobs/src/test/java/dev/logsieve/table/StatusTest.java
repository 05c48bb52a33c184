package dev.logsieve.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.pipeline.output.record.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;

/** The status command, and the counts for a scheduler. */
class StatusTest extends IncrementalSandbox {
  private Ran status(String... more) {
    return job("status " + Lake.TABLE, List.of(), lake.with(more));
  }

  private JsonNode report(int expected, String... more) throws IOException {
    Ran ran = status(ArrayUtils.add(more, "--format=json"));
    assertThat(ran.status()).as(ran.err()).isEqualTo(expected);
    return Json.parse(ran.out().getBytes(UTF_8));
  }

  @Test
  void aFailureStaysInViewAfterTheNextSuccess() throws Exception {
    append("a", records(1, 1));
    load().succeeded();
    append("b", records(2, 3));
    load("--check=never=count(*) < 0").failed(3, "never");
    assertThat(report(5).get("problems").toString()).contains("failed with status 3");
    load().succeeded();
    load().succeeded();

    JsonNode status = report(0, "--max-age=2h");
    assertThat(status.get("healthy").asBoolean()).isTrue();
    assertThat(status.get("runs").findValuesAsText("status")).containsExactly("0", "3", "0");
    assertThat(status.get("runs").findValuesAsText("rows")).containsExactly("2", "0", "1");
    assertThat(status().succeeded().out())
        .contains("is healthy", "ingest.checks.never is false", "last found nothing new");
    status("--max-age=1ms").failed(5, "No row was loaded within 1ms");
    assertThat(files(recordsFolder() + "/runs", "2"))
        .filteredOn(file -> file.toString().endsWith(".txt"))
        .singleElement()
        .satisfies(file -> assertThat(Files.getPosixFilePermissions(file)).hasSize(2));
  }

  @Test
  void heldAndWaitingFilesAreNamedUntilTheyAreSettled() throws IOException {
    append("a", records(1, 1) + "{\"n\"");
    append("it's bad", "oops\n");
    load().failed(5, "Held back");
    load("--schema=n STRING", "--partition-by=n AS other", "--reload=~/landing/a")
        .failed(2, "does not fit");
    JsonNode status = report(5);
    assertThat(status.get("held_files").toString()).contains("it's bad");
    assertThat(status.get("waiting_files").toString()).contains("landing/a");
    assertThat(status().out()).contains("--mark-loaded '" + folder + "/landing/it'\\''s bad'");
    load("--mark-loaded=~/landing/it*").succeeded();
    assertThat(report(0).get("held_files")).isEmpty();
  }

  @Test
  void rescuedFieldsAreShownUntilTheyAreRetyped() throws IOException {
    writeJson("landing/a", "{'cost':2}");
    load("--schema=cost INT, _rescued STRING").succeeded();
    writeJson("landing/b", "{'cost':2.5,'late':1,'geo':{'a-b':1}}", "{'cost':0}");
    Ran ran =
        load(
            "--schema=cost INT, late INT, _rescued STRING",
            "--print-counts",
            "--exclude=free=cost = 0",
            "--warn=few=count(*) > 9");
    assertThat(ran.out())
        .endsWith(
            json(
                "'rescued':1,'excluded':1,'held_files':0,'waiting_files':0,'added_columns':['late'],'warnings':['few']}}\n"));
    assertThat(status().succeeded().out())
        .contains("late INT", "--retype 'cost DOUBLE'", "geo has no column");
    job("maintain " + Lake.TABLE, List.of(), lake.with("--retype=cost DOUBLE")).succeeded();
    assertThat(report(0).get("rescued_fields")).hasToString("[\"geo\"]");
  }

  @Test
  void onlyTheLastTwentyRunsAreShownAndADamagedRecordIsNamed() throws Exception {
    for (int number = 1; number <= 22; number++) {
      append("f" + number, records(number, number));
      load().succeeded();
    }
    List<Path> entries = files(recordsFolder() + "/runs", "2");
    Files.writeString(entries.get(20), "{");
    // This run was killed after its commit.
    Files.delete(entries.get(21));
    Path record = files(recordsFolder(), "_run.json").get(10);
    Files.writeString(record, "");
    JsonNode status = report(0);
    assertThat(status.get("runs").findValuesAsText("rows")).hasSize(20).containsOnly("1");
    assertThat(status.get("damaged_records").toString())
        .contains(entries.get(20).toString(), record.toString());
  }

  @Test
  void aTableThatLogsieveDoesNotLoadIsRefused() {
    status().failed(2, "not a table that logsieve loads");
    status("--max-age=2").failed(2, "a duration such as 30d");
    run("status", "visits").failed(2, "CATALOG.DATABASE.NAME");
  }

  @Test
  void aLoadThatFailsOnItsSettingsIsAFailure() throws IOException {
    append("a", records(1, 1));
    load().succeeded();
    load("--schema=n INTT", "--dry-run").failed(2, "INTT");
    status().succeeded();
    load("--schema=n INTT").failed(2, "INTT");
    status().failed(5, "failed with status 2");
  }

  @Test
  void aLoadOfAnotherInputHidesNoHeldFile() throws Exception {
    append("a", records(1, 1));
    append("bad", "oops\n");
    load().failed(5, "Held back");
    write("other", records(2, 2));
    load("--input=~/other").succeeded();
    Path held = files(recordsFolder() + "/runs", "2").get(0);
    Files.move(held, held.resolveSibling("2001" + held.getFileName().toString().substring(4)));
    job("maintain " + Lake.TABLE, List.of(), lake.with("--keep=30d")).succeeded();
    status().failed(5, "Held back: 1 file");
    load("--input=~/landing/*", ANY).succeeded();
    status().succeeded();
  }

  private void retype(String ddl) {
    job("maintain " + Lake.TABLE, List.of(), lake.with("--retype=" + ddl)).succeeded();
  }

  @Test
  void aFieldCountsAsRescuedUntilARetypeHasFilledItsColumn() throws IOException {
    String schema = "--schema=items ARRAY<STRUCT<sku: STRING>>, _rescued STRING";
    writeJson("landing/a", "{'items':[{'sku':'a','note':'gift'}],'cost':5}");
    load(schema).succeeded();
    assertThat(status().out()).contains("--retype 'items ARRAY<STRUCT<note: STRING>>'");
    retype("items ARRAY<STRUCT<note: STRING>>, cost BIGINT");
    assertThat(report(0).get("rescued_fields")).isEmpty();
    assertThat(report(0).get("newest_columns").toString())
        .contains("items.element.note", "cost")
        .doesNotContain("sku");
    writeJson("landing/b", "{'items':[],'cost':7}");
    load(schema).succeeded();
    assertThat(status().out())
        .contains("cost has values that its column lacks", "--retype 'cost BIGINT'");
  }

  @Test
  void aRangeWithAFailedDayAndARunWithABadCatalogAreFailures() throws IOException {
    writeDay(1, "bad");
    writeDay(2, "{'n':1}");
    load(2, "n INT", "--date=2026-12-01..2026-12-02").failed(3, "1 of 2 days");
    report(5);
    load(2, "n INT").succeeded();
    report(0);
    job(
            "run",
            List.of("--input=~/logs", "--schema=n INT", "--date=2026-12-02"),
            lake.with(
                "--set=ingest.table=bad.web.visits",
                "--set=spark.sql.catalog.bad.type=jdbc",
                "--set=spark.sql.catalog.bad.uri=jdbc:sqlite:~/absent/lake.db",
                "--set=spark.sql.catalog.bad.warehouse=~/bad",
                "--set=aggregate.table=" + Lake.TABLE))
        .failed(2, "bad");
    report(5);
  }

  @Test
  void anotherSourceHidesNoWaitingFile() throws IOException {
    append("a", records(1, 1) + "{\"n\"");
    load().succeeded();
    write("other/b", records(2, 2));
    job(
            "ingest",
            List.of("--input=~/other", "--schema=n INT", "--table=" + Lake.TABLE, "--incremental"),
            lake.with())
        .succeeded();
    assertThat(report(0).get("waiting_files").toString()).contains("landing/a");
  }
}
