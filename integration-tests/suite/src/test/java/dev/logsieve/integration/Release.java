package dev.logsieve.integration;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;

/** The release archive, unpacked away from the checkout. Every test runs the product from here. */
final class Release {
  static final Path HOME = unpack();

  private Release() {}

  private static Path unpack() {
    try {
      Path folder = Files.createTempDirectory("logsieve release");
      // Some tests run it as another user.
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(folder.toFile())));
      String name = "logsieve-" + System.getProperty("project.version");
      Shell.start(
              Map.of(),
              List.of(
                  "tar",
                  "-xzf",
                  Shell.ROOT.resolve("jobs/target/" + name + ".tar.gz"),
                  "-C",
                  folder))
          .end()
          .succeeded();
      return folder.resolve(name);
    } catch (IOException | InterruptedException failure) {
      throw new IllegalStateException(failure);
    }
  }

  /** Starts the launcher, on embedded Spark. */
  static Shell logsieve(Object... arguments) throws IOException {
    return Shell.start(
        Map.of("LOGSIEVE_NO_ARCHIVE", "1", "LOGSIEVE_HEAP", "1g"),
        List.of(ArrayUtils.insert(0, arguments, HOME.resolve("bin/logsieve"))));
  }
}
