package dev.logsieve.reader.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Paths;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TaskPlannerTest {
  private static InputFile file(String name, long length) {
    return new InputFile("", Storage.of(Paths.get(name)), length, 0, List.of());
  }

  @Test
  void tenTerabytesAreEightyThousandSplits() throws IOException {
    List<ScanTask> tasks =
        TaskPlanner.plan(
            List.of(file("big", 10L << 40)),
            index -> true,
            InputFile::looksCompressed,
            128L << 20,
            400);
    assertThat(tasks).hasSize(81_920);
    assertThat(tasks.stream().mapToLong(ScanTask::bytes).sum()).isEqualTo(10L << 40);
  }

  @Test
  void smallFilesShareTasks() throws IOException {
    List<InputFile> files =
        IntStream.range(0, 2000).mapToObj(number -> file("f" + number, 1000)).toList();
    assertThat(TaskPlanner.plan(files, index -> true, InputFile::looksCompressed, 128L << 20, 2))
        .hasSize(2);
  }

  @Test
  void compressedAndQuotedFilesStayWhole() throws IOException {
    List<InputFile> files = List.of(file("a.gz", 1L << 32), file("b.csv", 1L << 32));
    assertThat(
            TaskPlanner.plan(files, index -> index != 1, InputFile::looksCompressed, 128L << 20, 2))
        .flatExtracting(ScanTask::splits)
        .extracting(Split::end)
        .containsExactly(Split.TO_THE_END, Split.TO_THE_END);
  }

  @Test
  void aFileWithNoBlocksIsCutIntoEqualSplits() throws IOException {
    assertThat(
            TaskPlanner.plan(
                List.of(file("a", 1000L << 20)),
                index -> true,
                InputFile::looksCompressed,
                400L << 20,
                1))
        .extracting(task -> task.bytes() >> 20)
        .containsExactly(333L, 333L, 333L);
  }

  @Test
  void tasksGrowWithTheInputOnlyOnOneMachineAndLeaveEachCoreSeveral() {
    assertThat(TaskPlanner.usualSplitSize(false, 1L << 40, 2)).isEqualTo(128L << 20);
    assertThat(TaskPlanner.usualSplitSize(true, 1L << 40, 2)).isEqualTo(1L << 30);
    assertThat(TaskPlanner.usualSplitSize(true, 16L << 30, 8)).isEqualTo(512L << 20);
    assertThat(TaskPlanner.usualSplitSize(true, 1L << 30, 8)).isEqualTo(256L << 20);
  }
}
