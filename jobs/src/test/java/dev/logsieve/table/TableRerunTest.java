package dev.logsieve.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.iceberg.Snapshot;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A plain rerun loses no row, and undoes no other writer's change. With --overwrite it always
 * works.
 */
class TableRerunTest extends TableSandbox {
  private static final String SCHEMA = "n INT, site STRING";

  @BeforeEach
  void loadTwoDays() throws IOException {
    writeDay(1, "{'n':1,'site':'a'}", "{'n':2,'site':'a'}", "{'n':3,'site':'b'}");
    writeDay(2, "{'n':9,'site':'a'}");
    day(1).succeeded();
    day(2).succeeded();
  }

  private Ran day(int day, String... more) {
    return load(day, SCHEMA, ArrayUtils.add(more, "--partition-by=site"));
  }

  private void assertNeedsOverwrite() {
    List<String> before = lake.rows("n");
    day(1).failed(2, "--overwrite");
    assertThat(lake.rows("n")).isEqualTo(before);
    day(1, "--overwrite").succeeded();
    day(1).succeeded();
    assertThat(lake.rows("n")).containsExactly("1", "2", "3", "9");
  }

  /** As if each run had been killed just after its commit. */
  private void deleteMarkers() throws IOException {
    for (Path marker : files("lake", "_SUCCESS")) {
      Files.delete(marker);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          DELETE FROM % WHERE n = 3                       | copy-on-write | none
          DELETE FROM % WHERE n < 9                       | copy-on-write | none
          DELETE FROM % WHERE n < 9                       | copy-on-write | expire
          DELETE FROM % WHERE n = 1                       | merge-on-read | expire
          UPDATE % SET n = 0 WHERE n = 1                  | merge-on-read | none
          UPDATE % SET n = 0 WHERE n = 1                  | merge-on-read | compact
          UPDATE % SET n = 0 WHERE n = 1                  | copy-on-write | compact expire
          INSERT INTO % VALUES (5, 'a', DATE'2026-12-01') | copy-on-write | none
          """)
  void anEditNeedsOverwrite(String edit, String mode, String maintenance) throws Exception {
    lake.table()
        .updateProperties()
        .set("write.delete.mode", mode)
        .set("write.update.mode", mode)
        .commit();
    deleteMarkers();
    lake.sql(edit.replace("%", Lake.TABLE));
    if (maintenance.contains("compact")) {
      lake.compact();
    }
    if (maintenance.contains("expire")) {
      lake.expireSnapshots();
    }
    assertNeedsOverwrite();
  }

  @Test
  void anEditOfAnotherDateOrExpiryAloneDoesNot() throws Exception {
    lake.sql("UPDATE lake.web.visits SET n = 8 WHERE n = 9");
    lake.expireSnapshots();
    deleteMarkers();
    assertThat(day(1).succeeded().out()).contains("It replaced 3 rows.");
    lake.compact();
    lake.sql("DELETE FROM lake.web.visits WHERE n = 8");
    day(1).succeeded();
    assertThat(lake.rows("n")).containsExactly("1", "2", "3");
  }

  @Test
  void afterACompactionAndExpiryAnEditCannotBeRuledOut() throws Exception {
    lake.compact();
    lake.expireSnapshots();
    assertNeedsOverwrite();
  }

  @Test
  void whatARollbackUndidIsLoadedAgain() throws Exception {
    Snapshot second = lake.table().currentSnapshot();
    lake.table().manageSnapshots().rollbackTo(second.parentId()).commit();
    day(2).succeeded();

    long good = lake.table().currentSnapshot().snapshotId();
    load(1, "n INT, site STRING, more INT", "--partition-by=site", "--overwrite").succeeded();
    lake.table().manageSnapshots().rollbackTo(good).commit();
    lake.expireSnapshots();
    day(1).succeeded();
    assertThat(lake.rows("n")).containsExactly("1", "2", "3", "9");
  }

  @Test
  void aFileThatIsGoneNeedsOverwrite() throws IOException {
    writeJson("inbox/first", "{'n':1}");
    day(3, "--input=~/inbox").succeeded();
    Files.move(folder.resolve("inbox/first"), folder.resolve("inbox/second"));
    day(3, "--input=~/inbox").failed(2, "inbox/first", "--overwrite");
  }

  /** Reads the table in an action of its own. */
  public static final class NewNumbers implements UnaryOperator<Dataset<Row>> {
    @Override
    public Dataset<Row> apply(Dataset<Row> logs) {
      List<Integer> known =
          logs.sparkSession().table(Lake.TABLE).select("n").as(Encoders.INT()).collectAsList();
      return logs.where(functions.not(logs.col("n").isInCollection(known)));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--sql=SELECT * FROM logs LEFT ANTI JOIN lake.web.visits USING (n)",
        "--sql=SELECT * FROM logs l WHERE NOT EXISTS (SELECT 1 FROM `lake`.web.visits v WHERE v.n ="
            + " l.n)",
        "--class=dev.logsieve.table.TableRerunTest$NewNumbers"
      })
  void aQueryDoesNotSeeTheRowsThatItReplaces(String code) throws IOException {
    writeDay(3, "{'n':9,'site':'a'}", "{'n':10,'site':'a'}");
    for (int attempt = 0; attempt < 2; attempt++) {
      job(
              "query",
              List.of(
                  "--input=~/logs/${date}",
                  "--date=2026-12-03",
                  "--schema=" + SCHEMA,
                  "--partition-by=site",
                  "--table=" + Lake.TABLE,
                  code),
              lake.with())
          .succeeded();
      assertThat(lake.rows("n")).containsExactly("1", "2", "3", "9", "10");
    }
  }
}
