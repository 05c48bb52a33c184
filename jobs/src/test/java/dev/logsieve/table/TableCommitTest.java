package dev.logsieve.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.output.table.LocalTableFiles;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A date has all its old rows or all its new, whatever becomes of a run or its commit. */
class TableCommitTest extends TableSandbox {
  private Lake reader;

  @BeforeEach
  void loadTheFirstDay() throws IOException {
    reader = lake;
    Map<String, String> settings = new HashMap<>(lake.settings());
    settings.remove("spark.sql.catalog.lake.type");
    settings.put("spark.sql.catalog.lake.catalog-impl", InterruptedCatalog.class.getName());
    lake = new Lake(ENGINE, settings);
    writeDay(1, "{'n':1}");
    load(1, "n INT").succeeded();
    writeDay(1, "{'n':2}", "{'n':3}");
  }

  private static void failWith(Exception failure, boolean afterCommit) {
    InterruptedCatalog.NEXT.set(
        commit -> {
          if (afterCommit) {
            commit.run();
          }
          ExceptionUtils.rethrow(failure);
        });
  }

  private void assertOnlyTheFirstRunIsThere() throws IOException {
    assertThat(reader.rows("n")).containsExactly("1");
    assertThat(dataFiles()).hasSize(1);
    assertThat(files("lake", "_run.json")).hasSize(1);
    assertThat(folder.resolve("lake/web/visits/work")).isEmptyDirectory();
  }

  @Test
  void badDataLeavesOnlyAReportWhichTheNextSuccessRemoves() throws IOException {
    String report = "lake/web/visits/_logsieve/load_date=2026-12-01/failed.json";
    writeDay(1, "{'n':2}", "oops");
    load(1, "n INT", "--max-rejected=1%").failed(3, "malformed");

    assertOnlyTheFirstRunIsThere();
    assertThat(read(report).get("status").asInt()).isEqualTo(3);
    load(1, "n INT", ANY).succeeded();
    assertThat(folder.resolve(report)).doesNotExist();
  }

  @Test
  void aRefusedCommitRemovesItsFilesAndSaysWhichOutputsAreNew() throws IOException {
    failWith(new ForbiddenException("no entry"), false);

    job(
            "run",
            List.of("--input=~/logs/${date}", "--schema=n INT", "--date=2026-12-01"),
            lake.with(
                "--set=ingest.table=" + Lake.TABLE,
                "--set=aggregate.output=~/stats",
                "--set=query.sql=SELECT 1 AS one",
                "--set=query.table=lake.web.later"))
        .failed(
            1,
            "no entry",
            "These outputs are new: " + folder + "/stats.",
            "as they were: lake.web.later");
    assertOnlyTheFirstRunIsThere();
    assertThat(folder.resolve("stats/_SUCCESS")).exists();
  }

  @Test
  void anUnknownOutcomeDeletesNothing() throws IOException {
    AtomicReference<Runnable> onItsWay = new AtomicReference<>();
    InterruptedCatalog.NEXT.set(
        commit -> {
          onItsWay.set(commit);
          throw new CommitStateUnknownException(new IOException("timed out"));
        });

    load(1, "n INT").failed(1, "did not say", "timed out");
    assertThat(reader.rows("n")).containsExactly("1");
    onItsWay.get().run();
    assertThat(reader.rows("n")).containsExactly("2", "3");
  }

  static Stream<Arguments> lostReplies() {
    IOException lost = new IOException("connection reset");
    return Stream.of(
            lost,
            new UncheckedIOException(lost),
            new CommitFailedException(lost, "conflict"),
            new CommitStateUnknownException(lost),
            new ValidationException("invalid"),
            new ServiceUnavailableException("busy"),
            new ForbiddenException("no entry"),
            new IllegalStateException(lost))
        .flatMap(failure -> Stream.of(Arguments.of(failure, false), Arguments.of(failure, true)));
  }

  @ParameterizedTest
  @MethodSource("lostReplies")
  void afterAnyLostReplyTheTableCanBeReadAndLoaded(Exception failure, boolean afterCommit)
      throws Exception {
    failWith(failure, afterCommit);
    Ran ran = load(1, "n INT");
    boolean isDone = afterCommit || failure instanceof CommitFailedException;
    assertThat(ran.status()).as(ran.err()).isEqualTo(isDone ? 0 : 1);
    assertThat(reader.rows("n")).isEqualTo(isDone ? List.of("2", "3") : List.of("1"));
    assertThat(reader.table().snapshots()).hasSize(isDone ? 2 : 1);
    load(1, "n INT").succeeded();
    assertThat(reader.rows("n")).containsExactly("2", "3");
  }

  @Test
  void aCommitThatLandsDuringItsRetryCountsOnce() throws Exception {
    InterruptedCatalog.NEXT.set(
        first -> {
          race(first);
          throw new CommitFailedException("timed out");
        });
    load(1, "n INT").succeeded();
    assertThat(reader.rows("n")).containsExactly("2", "3");
    assertThat(reader.table().snapshots()).hasSize(2);
  }

  @Test
  void aDeleteJustBeforeTheCommitIsNotUndone() {
    race(() -> reader.sql("DELETE FROM lake.web.visits WHERE n = 1"));
    load(1, "n INT").failed(2, "Another writer has changed");
    assertThat(reader.rows("n")).isEmpty();
  }

  /** Another whole run comes between this one's last check and its commit. */
  private void race(Runnable other) {
    InterruptedCatalog.NEXT.set(
        commit -> {
          other.run();
          commit.run();
        });
  }

  @Test
  void runsForDifferentDatesBothLand() throws IOException {
    writeDay(2, "{'n':20,'more':'x'}");
    race(() -> load(2, "n BIGINT, more STRING").succeeded());

    load(1, "n INT").succeeded();
    assertThat(reader.rows("n, more")).containsExactly("2,null", "3,null", "20,x");
  }

  @Test
  void twoRunsForOneDateLeaveOneWholeLoad() {
    race(() -> load(1, "n INT").succeeded());

    load(1, "n INT").succeeded();
    assertThat(reader.rows("n")).containsExactly("2", "3");
  }

  @Test
  void aRunDoesNotReplaceADifferentOneThatOvertookIt() throws IOException {
    writeJson("other", "{'n':9}");
    race(() -> load(1, "n INT", "--input=~/other", "--overwrite").succeeded());

    load(1, "n INT").failed(2, "another input.path");
    assertThat(reader.rows("n")).containsExactly("9");
    assertThat(dataFiles()).hasSize(2);
  }

  @Test
  void onTheLocalDiskARenameNeverReplacesAnotherWritersCommit() throws IOException {
    write("theirs", "first");
    write("ours", "second");
    try (LocalTableFiles files = new LocalTableFiles()) {
      assertThat(
              files.rename(
                  Storage.of(folder.resolve("ours")), Storage.of(folder.resolve("theirs"))))
          .isFalse();
    }
    assertThat(folder.resolve("theirs")).hasContent("first");
  }
}
