package dev.logsieve.pipeline.execution.report;

import dev.logsieve.pipeline.engine.Engine;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.util.VersionInfo;

/** What a result was made with. */
public final class Versions {
  private Versions() {}

  public static String logsieve() {
    return Objects.toString(Versions.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  public static Map<String, String> of(Engine engine) {
    return new TreeMap<>(
        Map.of(
            "logsieve", logsieve(),
            "spark", engine.spark().version(),
            "hadoop", VersionInfo.getVersion(),
            "java", Runtime.version().toString()));
  }
}
