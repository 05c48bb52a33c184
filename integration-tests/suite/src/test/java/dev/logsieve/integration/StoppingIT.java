package dev.logsieve.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However the launcher's process ends, short of kill -9, it says why and leaves nothing behind. */
class StoppingIT {
  @TempDir private static Path data;
  @TempDir private Path folder;

  @BeforeAll
  static void writeNumbers() throws IOException {
    try (Writer lines = Files.newBufferedWriter(data.resolve("numbers"))) {
      for (long number = 0; number < 6_000_000; number++) {
        lines.write("{\"n\":" + number * 7919 + "}\n");
      }
    }
  }

  private Shell start(String heap, Object... arguments) throws IOException {
    Path temp = Files.createDirectories(folder.resolve("temp"));
    List<Object> command =
        new ArrayList<>(
            List.of("env", "--default-signal=INT", Release.HOME.resolve("bin/logsieve")));
    command.addAll(List.of(arguments));
    command.addAll(List.of("--output", folder.resolve("out"), "--overwrite"));
    return Shell.start(
        Map.of(
            "LOGSIEVE_NO_ARCHIVE",
            "1",
            "LOGSIEVE_HEAP",
            heap,
            "LOGSIEVE_JAVA_OPTS",
            "-Djava.io.tmpdir=" + temp),
        command);
  }

  private Shell shuffle() throws Exception {
    Shell run =
        start(
            "1g",
            "aggregate",
            "--input",
            data,
            "--schema=n BIGINT",
            "--group-by=n",
            "--strategy=rdd");
    run.await(
        () ->
            scratch().stream()
                .anyMatch(scratch -> hasShuffleFiles(folder.resolve("temp/" + scratch))));
    return run;
  }

  private static boolean hasShuffleFiles(Path scratch) {
    try (Stream<Path> files = Files.walk(scratch)) {
      return files.anyMatch(file -> file.getFileName().toString().matches("(temp_)?shuffle_.*"));
    } catch (IOException | UncheckedIOException changedMeanwhile) {
      return false;
    }
  }

  /** Native libraries are unpacked there too, and hold no data. */
  private List<String> scratch() {
    return Stream.of(folder.resolve("temp").toFile().listFiles(File::isDirectory))
        .map(File::getName)
        .toList();
  }

  private void assertReported(Shell.Ended ended, String message) throws IOException {
    assertThat(ended.said()).contains(message).doesNotContain("\tat ");
    assertThat(ended.status()).isEqualTo(1);
    assertThat(folder.resolve(".logsieve/out/failed.json")).content().contains(message);
    assertThat(folder.resolve(".logsieve/out").toFile().list())
        .containsExactlyInAnyOrder("lock", "failed.json");
    assertThat(folder.resolve("out")).doesNotExist();
    assertThat(scratch()).isEmpty();
  }

  @Test
  void aSignalEndsARangeWithTheDaysBeforeItPublished() throws Exception {
    for (int day = 1; day <= 30; day++) {
      Files.writeString(folder.resolve("2026-12-%02d".formatted(day)), "{\"n\":1}\n");
    }
    Shell run =
        Release.logsieve(
            "ingest",
            "--schema=n INT",
            "--date=2026-12-01..2026-12-30",
            "--input=" + folder + "/${date}",
            "--output=" + folder + "/out/${date}");
    run.await(() -> Files.exists(folder.resolve("out/2026-12-01")));
    run.process().destroy();
    Shell.Ended ended = run.end();

    assertThat(ended.status()).isEqualTo(1);
    assertThat(ended.said()).contains("What it had published stays").doesNotContain("\tat ");
    assertThat(folder.resolve("out/.logsieve/2026-12-01").toFile().list()).containsExactly("lock");
    assertThat(folder.resolve("out/2026-12-30")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT", "TERM"})
  void aSignalGivesOneCalmLine(String signal) throws Exception {
    Shell run = shuffle();
    Shell.start(Map.of(), List.of("sh", "-c", "kill -" + signal + " " + run.process().pid()))
        .end()
        .succeeded();
    Shell.Ended ended = run.end();
    assertReported(ended, "stopped before it published anything");
    assertThat(ended.said().lines().filter(line -> !line.startsWith("Picked up"))).hasSize(1);
  }

  @Test
  void runningOutOfMemoryIsReported() throws Exception {
    Path wide =
        Files.writeString(folder.resolve("wide"), "{\"s\":\"" + "x".repeat(180 << 20) + "\"}\n");
    assertReported(
        start("512m", "ingest", "--input", wide, "--schema=s STRING", "--set=input.max-line=1g")
            .end(),
        "Ran out of memory");
  }

  @Test
  void shuffleFilesArePrivateAndTheNextStartDeletesThoseOfAKilledRun() throws Exception {
    shuffle().kill();
    assertThat(scratch())
        .singleElement()
        .satisfies(
            name ->
                assertThat(Files.getPosixFilePermissions(folder.resolve("temp/" + name)))
                    .isEqualTo(PosixFilePermissions.fromString("rwx------")));
    Path one = Files.writeString(folder.resolve("one"), "{\"n\":1}");
    start("1g", "aggregate", "--input", one, "--schema=n INT").end().succeeded();
    assertThat(scratch()).isEmpty();
  }
}
