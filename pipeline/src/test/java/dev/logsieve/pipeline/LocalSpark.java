package dev.logsieve.pipeline;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.filefilter.PrefixFileFilter;
import org.apache.commons.io.filefilter.TrueFileFilter;
import org.junit.jupiter.api.io.TempDir;

/** A scratch folder, and one Spark for all the tests of this module. */
public class LocalSpark {
  protected static final Engine ENGINE =
      Engine.start(Map.of("spark.master", "local[2]"), List.of(), new Abort());

  @TempDir protected Path folder;

  protected List<Path> files(String below, String prefix) {
    return FileUtils.listFiles(
            folder.resolve(below).toFile(), new PrefixFileFilter(prefix), TrueFileFilter.TRUE)
        .stream()
        .map(File::toPath)
        .sorted()
        .toList();
  }
}
