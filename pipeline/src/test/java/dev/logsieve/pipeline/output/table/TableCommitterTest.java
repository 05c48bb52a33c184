package dev.logsieve.pipeline.output.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.logsieve.pipeline.LocalSpark;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.execution.Commit;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.folder.FolderOutput;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.Written;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.spark.SparkCatalog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A date has all its old rows or all its new, whatever becomes of its commit. */
class TableCommitterTest extends LocalSpark {
  private static final String CATALOG = "spark.sql.catalog.lake";

  @BeforeEach
  void loadTheFirstDay() {
    load(1, "job", "VALUES (1) t(n)");
  }

  private Output table(String name, int day) throws IOException {
    Map<String, String> settings =
        Map.of(
            CATALOG + ".catalog-impl",
            InterruptedCatalog.class.getName(),
            CATALOG + ".warehouse",
            folder + "/lake");
    return TableName.parse("lake.web." + name, settings)
        .output(ENGINE.storage(), LocalDate.of(2026, 12, day), false);
  }

  /** As one run, which writes the same rows to each output. */
  private static void publish(RerunRule rule, String rows, Output... outputs) throws IOException {
    try (Commit commit = new Commit(new Abort())) {
      for (Output output : outputs) {
        Staging staging = output.staging(ENGINE, rule);
        commit.open(staging);
        Written written =
            staging.write(
                ENGINE,
                new Result(
                    ENGINE.spark().sql("SELECT * FROM " + rows).coalesce(1),
                    OutputFormat.PARQUET,
                    List.of()));
        staging.seal(written, List.of(), Json.object());
      }
      commit.publish(() -> {});
    }
  }

  /** Only the job "other" has --overwrite. */
  private void load(int day, String job, String rows) {
    Uncheck.run(
        () -> {
          try (Output output = table("visits", day)) {
            publish(new RerunRule(job, RerunRule.Replace.of(job.equals("other"))), rows, output);
          }
        });
  }

  private void reload() {
    load(1, "job", "VALUES (2), (3) t(n)");
  }

  /** Through Iceberg's own reader, in a session that has nothing cached. */
  private List<String> sql(String statement) {
    Map<String, String> settings =
        Map.of(
            CATALOG,
            SparkCatalog.class.getName(),
            CATALOG + ".type",
            "hadoop",
            CATALOG + ".warehouse",
            folder + "/lake");
    return ENGINE.session(settings).spark().sql(statement).collectAsList().stream()
        .map(row -> row.mkString(","))
        .sorted()
        .toList();
  }

  private List<String> rows() {
    return sql("SELECT n FROM lake.web.visits");
  }

  private List<String> snapshots() {
    return sql("SELECT snapshot_id FROM lake.web.visits.snapshots");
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

  /** Another writer comes between this run's last check and its commit. */
  private static void race(Runnable other) {
    InterruptedCatalog.NEXT.set(
        commit -> {
          other.run();
          commit.run();
        });
  }

  @Test
  void aRefusedCommitRemovesItsFilesAndSaysWhichOutputsAreNew() throws IOException {
    failWith(new ForbiddenException("no entry"), false);
    try (Output visits = table("visits", 1);
        Output later = table("later", 1)) {
      Output stats = FolderOutput.locate(ENGINE.storage(), folder + "/stats");
      assertThatThrownBy(
              () ->
                  publish(
                      new RerunRule("job", RerunRule.Replace.RERUN),
                      "VALUES (2) t(n)",
                      visits,
                      stats,
                      later))
          .hasMessageContainingAll(
              "no entry",
              "These outputs are new: " + folder + "/stats.",
              "as they were: lake.web.later");
    }
    assertThat(rows()).containsExactly("1");
    assertThat(files("lake", "part-")).hasSize(1);
    assertThat(files("lake", "_run.json")).hasSize(1);
    assertThat(folder.resolve("lake/web/visits/work")).isEmptyDirectory();
    assertThat(folder.resolve("stats/_SUCCESS")).exists();
  }

  @Test
  void anUnknownOutcomeDeletesNothing() {
    AtomicReference<Runnable> onItsWay = new AtomicReference<>();
    InterruptedCatalog.NEXT.set(
        commit -> {
          onItsWay.set(commit);
          throw new CommitStateUnknownException(new IOException("timed out"));
        });
    assertThatThrownBy(this::reload).hasMessageContainingAll("did not say", "timed out");
    assertThat(rows()).containsExactly("1");
    onItsWay.get().run();
    assertThat(rows()).containsExactly("2", "3");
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
  void afterAnyLostReplyTheTableCanBeReadAndLoaded(Exception failure, boolean afterCommit) {
    failWith(failure, afterCommit);
    boolean isDone = afterCommit || failure instanceof CommitFailedException;
    if (isDone) {
      reload();
    } else {
      assertThatThrownBy(this::reload)
          .extracting(thrown -> Failure.of(thrown).status().code())
          .isEqualTo(1);
    }
    assertThat(rows()).isEqualTo(isDone ? List.of("2", "3") : List.of("1"));
    assertThat(snapshots()).hasSize(isDone ? 2 : 1);
    reload();
    assertThat(rows()).containsExactly("2", "3");
  }

  @Test
  void aCommitThatLandsDuringItsRetryCountsOnce() {
    InterruptedCatalog.NEXT.set(
        first -> {
          race(first);
          throw new CommitFailedException("timed out");
        });
    reload();
    assertThat(rows()).containsExactly("2", "3");
    assertThat(snapshots()).hasSize(2);
  }

  @Test
  void aDeleteJustBeforeTheCommitIsNotUndone() {
    race(() -> sql("DELETE FROM lake.web.visits WHERE n = 1"));
    assertThatThrownBy(this::reload).hasMessageContaining("Another writer has changed");
    assertThat(rows()).isEmpty();
  }

  @Test
  void runsForDifferentDatesBothLand() {
    race(() -> load(2, "job", "VALUES (20L, 'x') t(n, more)"));
    reload();
    assertThat(sql("SELECT n, more FROM lake.web.visits"))
        .containsExactly("2,null", "20,x", "3,null");
  }

  @Test
  void twoRunsForOneDateLeaveOneWholeLoad() {
    race(this::reload);
    reload();
    assertThat(rows()).containsExactly("2", "3");
  }

  @Test
  void aRunDoesNotReplaceADifferentOneThatOvertookIt() {
    race(() -> load(1, "other", "VALUES (9) t(n)"));
    assertThatThrownBy(this::reload).hasMessageContaining("the output of other");
    assertThat(rows()).containsExactly("9");
    assertThat(files("lake", "part-")).hasSize(2);
  }

  /** Whichever run commits first, the one with --overwrite must have the date in the end. */
  @Test
  void anotherRunIsNoticedAtWhicheverReadingItCommits() {
    AtomicInteger readingsLeft = new AtomicInteger();
    for (int reading = 1; readingsLeft.get() <= 0; reading++) {
      int day = reading + 1;
      load(day, "job", "VALUES (1) t(n)");
      readingsLeft.set(reading);
      InterruptedCatalog.ON_REFRESH.set(
          () -> {
            if (readingsLeft.decrementAndGet() == 0) {
              load(day, "other", "VALUES (9) t(n)");
            }
          });
      Throwable lost = catchThrowable(() -> load(day, "job", "VALUES (2) t(n)"));
      InterruptedCatalog.ON_REFRESH.set(() -> {});

      assertThat(sql("SELECT n FROM lake.web.visits WHERE day(load_date) = " + day))
          .as("at reading %d, with %s", reading, lost)
          .containsExactly(readingsLeft.get() <= 0 ? "9" : "2");
    }
  }

  @Test
  void onTheLocalDiskARenameNeverReplacesAnotherWritersCommit() throws IOException {
    Path theirs = Files.writeString(folder.resolve("theirs"), "first");
    Path ours = Files.writeString(folder.resolve("ours"), "second");
    try (LocalTableFiles files = new LocalTableFiles()) {
      assertThat(files.rename(Storage.of(ours), Storage.of(theirs))).isFalse();
    }
    assertThat(theirs).hasContent("first");
  }
}
