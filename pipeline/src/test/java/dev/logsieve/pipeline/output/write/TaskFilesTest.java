package dev.logsieve.pipeline.output.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskFilesTest {
  private static final Storage DISK = new Storage(new Configuration(false));
  @TempDir private Path folder;

  private void move(String... counted) throws IOException {
    for (String name : List.of("first-attempt", "second-attempt")) {
      DISK.write(Storage.of(folder.resolve("work/" + name)), new byte[1]);
    }
    TaskFiles.move(
        DISK,
        Storage.of(folder.resolve("work")),
        Storage.of(folder.resolve("result")),
        List.of(counted));
  }

  @Test
  void onlyTheFilesThatCountStay() throws IOException {
    move("second-attempt");
    assertThat(folder.toFile().list()).containsExactly("result");
    assertThat(folder.resolve("result").toFile().list()).containsExactly("second-attempt");
  }

  @Test
  void aFileThatCountsAndIsNotThereFailsTheRun() {
    assertThatThrownBy(() -> move("second-attempt", "elsewhere"))
        .hasMessageContaining("cannot see 1 file");
  }
}
