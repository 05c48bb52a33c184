package dev.logsieve.reader.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On S3, an object and a folder can have the same name. */
class ObjectStoreListingTest {
  /**
   * Has the empty objects /logs and /logs/day, and /logs/day/a. As in S3A, a status prefers the
   * object, and a listing the folder.
   */
  public static final class Store extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("store://bucket");
    }

    private static FileStatus status(String path, long length, boolean isFolder) {
      return new FileStatus(length, isFolder, 1, 1 << 20, 0, new Path("store://bucket" + path));
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
      String name = path.toUri().getPath();
      return switch (name) {
        case "/" -> status(name, 0, true);
        case "/logs", "/logs/day" -> status(name, 0, false);
        case "/logs/day/a" -> status(name, 3, false);
        default -> throw new FileNotFoundException(name);
      };
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
      return switch (path.toUri().getPath()) {
        case "/" -> new FileStatus[] {status("/logs", 0, false), status("/logs", 0, true)};
        case "/logs" ->
            new FileStatus[] {status("/logs/day", 0, false), status("/logs/day", 0, true)};
        default -> new FileStatus[] {status("/logs/day/a", 3, false)};
      };
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/", "/logs", "/logs/day", "/logs/*", "/logs/*/a", "/logs/day/*"})
  void anEmptyObjectHidesNoFolder(String typed) throws IOException {
    Configuration settings = new Configuration(false);
    settings.set("fs.store.impl", Store.class.getName());
    assertThat(
            FileListing.of(new Storage(settings), List.of("store://bucket" + typed), "--input")
                .files())
        .filteredOn(file -> file.length() > 0)
        .extracting(file -> file.path().toString())
        .containsExactly("store://bucket/logs/day/a");
  }
}
