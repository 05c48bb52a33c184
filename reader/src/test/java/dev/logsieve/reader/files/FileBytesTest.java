package dev.logsieve.reader.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileBytesTest {
  private static final Storage STORAGE = new Storage(new Configuration(false));

  @ParameterizedTest
  @ValueSource(ints = {0, 1000, 3_999_999})
  void aFileThatIsTruncatedWhileItIsOpenFailsByName(int kept, @TempDir Path folder)
      throws IOException {
    Path file = Files.write(folder.resolve("day.log"), new byte[4_000_000]);
    try (InputStream stream =
            FileBytes.open(
                STORAGE,
                Split.whole(new InputFile("", Storage.of(file), 4_000_000, 0, List.of())),
                0);
        RandomAccessFile rotator = new RandomAccessFile(file.toFile(), "rw")) {
      assertThat(stream.readNBytes(5000)).hasSize(5000);
      rotator.setLength(kept);
      assertThatThrownBy(stream::readAllBytes)
          .isInstanceOf(UserException.class)
          .hasMessageContaining("day.log became shorter");
    }
  }

  @Test
  void soDoesOneThatLostAWholeMemberOrEndsBeforeItsSplit(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("day.gz");
    new GZIPOutputStream(Files.newOutputStream(file)).close();
    try (Unpacker member =
            new Unpacker(
                STORAGE,
                Split.whole(
                    new InputFile("", Storage.of(file), 2 * Files.size(file), 0, List.of())));
        InputStream split =
            FileBytes.open(
                STORAGE,
                Split.whole(
                    new InputFile(
                        "",
                        Storage.of(Files.copy(file, folder.resolve("day"))),
                        900,
                        0,
                        List.of())),
                500)) {
      assertThatThrownBy(() -> member.next().bytes().readAllBytes())
          .hasMessageContaining("day.gz became shorter");
      assertThatThrownBy(split::readAllBytes).hasMessageContaining("day became shorter");
    }
  }
}
