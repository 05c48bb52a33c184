package dev.logsieve.reader.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileListingTest {
  private static final int DAYS = 8;
  @TempDir private Path folder;

  /** No day is listed until all are being asked for. */
  private static final class Waiting extends Storage {
    private final CountDownLatch days = new CountDownLatch(DAYS);

    Waiting() {
      super(new Configuration(false));
    }

    @Override
    public List<Entry> list(org.apache.hadoop.fs.Path path) throws IOException {
      assertThat(path.getName()).isNotIn("_temporary", "unwanted");
      if (path.getName().equals("hour")) {
        days.countDown();
        try {
          assertThat(days.await(1, TimeUnit.MINUTES)).as("listed side by side").isTrue();
        } catch (InterruptedException interrupted) {
          throw new IOException(interrupted);
        }
      }
      return super.list(path);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "logs",
        "logs/*/h*",
        "logs/*/*/web",
        "logs/0 logs/1 logs/2 logs/3 logs/4 logs/5 logs/6 logs/7"
      })
  void foldersAreListedSideBySideAndTheFilesKeepTheirOrder(String typed) throws IOException {
    List<String> expected = new ArrayList<>();
    for (int day = 0; day < DAYS; day++) {
      Path hour = Files.createDirectories(folder.resolve("logs/" + day + "/hour"));
      expected.add(Files.writeString(hour.resolve("web"), "{}").toString());
      Files.createDirectory(hour.resolveSibling("_temporary"));
      Files.createDirectory(hour.resolveSibling("unwanted"));
    }
    Files.createSymbolicLink(folder.resolve("logs/7/hour/x-circle"), folder.resolve("logs/7"));
    FileListing listing =
        FileListing.of(
            new Waiting(),
            Stream.of(typed.split(" ")).map(path -> folder + "/" + path).toList(),
            "--input",
            path -> !path.getName().equals("unwanted"));
    assertThat(listing.files())
        .extracting(file -> Storage.display(file.path()))
        .isEqualTo(expected);
  }
}
