package dev.logsieve.ingest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;

/**
 * Which rows the scan's tasks write themselves, and which are shuffled. The plain way is the rdd
 * strategy, which shuffles them all.
 */
class PartitionedWriteTest extends Sandbox {
  private static final int TASKS = 8;
  private static final int LINES = 12_000;

  private void writeLines(IntUnaryOperator partition) throws IOException {
    for (int task = 0; task < TASKS; task++) {
      write(
          "in/" + task,
          IntStream.range(task * LINES / TASKS, (task + 1) * LINES / TASKS)
              .mapToObj(
                  n ->
                      "{\"k\":%d,\"n\":%d,\"s\":\"%s\"}\n"
                          .formatted(partition.applyAsInt(n), n, "x".repeat(40)))
              .collect(joining()));
    }
  }

  private List<String> rows(String output) throws SQLException {
    return duckDb(
        "SELECT concat_ws('|', k, n, s) FROM '"
            + folder
            + "/"
            + output
            + "/*/part-*.parquet' ORDER BY n");
  }

  /** Returns how many bytes were shuffled. */
  private long ingest(String command, String... more) throws Exception {
    String[] settings =
        ArrayUtils.addAll(
            more,
            "--input=~/in",
            "--schema=k INT, n INT, s STRING",
            "--set=ingest.partition-by=k",
            "--set=ingest.file-size=64KiB",
            "--set=input.split-size=112KiB");
    run(ArrayUtils.insert(
            0, settings, command, "--set=ingest.output=~/plain", "--strategy=rdd", "--overwrite"))
        .succeeded();
    run(ArrayUtils.insert(0, settings, command, "--set=ingest.output=~/out", "--overwrite"))
        .succeeded();
    assertThat(rows("out")).hasSize(LINES).isEqualTo(rows("plain"));
    assertThat(read("out/_run.json").at("/output/rows").asInt()).isEqualTo(LINES);
    return read("out/_run.json").at("/metrics/shuffle_bytes").asLong();
  }

  @Test
  void rowsInOrderAreNotShuffled() throws Exception {
    writeLines(n -> n / 500);
    assertThat(ingest("ingest")).isZero();
    assertThat(files("out", "part-")).hasSize(24);
  }

  @Test
  void onlyTheRowsThatWouldMakeSmallFilesAreShuffled() throws Exception {
    writeLines(n -> n % 2 == 0 ? -1 : n % 100);
    assertThat(ingest("ingest"))
        .isPositive()
        .isLessThan(read("plain/_run.json").at("/metrics/shuffle_bytes").asLong());
    assertThat(files("out/k=-1", "part-")).hasSize(8);
    assertThat(files("out", "part-")).hasSize(8 + 50);
  }

  @Test
  void theRestIsSpooledIfAnotherJobReadsDirectly() throws Exception {
    writeLines(n -> n % 2 == 0 ? -1 : n % 100);
    write("list", "none\n");
    ingest(
        "run",
        "--set=intersect.output=~/passed",
        "--set=intersect.list.path=~/list",
        "--set=intersect.key=s",
        "--set=intersect.emit=unmatched-records");
    assertThat(files("out", "part-")).hasSize(8 + 50);
    assertThat(lines("passed")).hasSize(LINES);
  }
}
