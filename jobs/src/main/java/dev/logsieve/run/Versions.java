package dev.logsieve.run;

import dev.logsieve.pipeline.engine.Engine;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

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
            "hadoop", org.apache.hadoop.util.VersionInfo.getVersion(),
            "java", Runtime.version().toString()));
  }
}
