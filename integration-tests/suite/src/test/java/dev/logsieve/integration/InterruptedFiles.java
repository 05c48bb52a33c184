package dev.logsieve.integration;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.ResolvingFileIO;

/**
 * A table's storage that stops just before it creates or deletes a file, if the catalog's option
 * {@code stop-at} matches "create PATH" or "delete PATH". It ends its process as kill -9 would.
 * With the option {@code resume}, it instead creates that file's name with ".paused", and waits for
 * the file itself.
 */
public final class InterruptedFiles extends ResolvingFileIO {
  private static final long serialVersionUID = 1;

  private void reach(String step) {
    if (!step.matches(properties().getOrDefault("stop-at", ""))) {
      return;
    }
    String resume = properties().get("resume");
    if (resume == null) {
      Runtime.getRuntime().halt(137);
    }
    Uncheck.run(() -> Files.write(Path.of(resume + ".paused"), new byte[0]));
    while (!Files.exists(Path.of(resume))) {
      LockSupport.parkNanos(100_000_000);
    }
  }

  @Override
  public OutputFile newOutputFile(String location) {
    reach("create " + location);
    return super.newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    reach("delete " + location);
    super.deleteFile(location);
  }

  @Override
  public void deleteFiles(Iterable<String> locations) {
    locations.forEach(this::deleteFile);
  }
}
