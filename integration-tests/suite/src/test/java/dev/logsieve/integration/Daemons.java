package dev.logsieve.integration;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;

/** HDFS and YARN in a process of their own, which ends with the tests. */
final class Daemons {
  private Daemons() {}

  /** Gives the folder of the clients' configuration. */
  static Path start(String name, Map<String, String> environment) {
    try {
      Path folder = Files.createDirectories(Shell.WORK.resolve(name));
      Shell daemons =
          Shell.start(
              environment,
              List.of(
                  Shell.JAVA,
                  "-Xmx1g",
                  "--add-opens=java.base/java.lang=ALL-UNNAMED",
                  "-Dtest.build.data=" + folder,
                  "-Djava.io.tmpdir=" + folder,
                  "-cp",
                  Shell.module("hadoop") + "/classes:" + Shell.module("hadoop") + "/jars/*",
                  "dev.logsieve.hadoop.MiniCluster",
                  folder));
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(() -> IOUtils.closeQuietly(daemons.process().getOutputStream())));
      daemons.await(() -> Files.exists(folder.resolve("conf")));
      return folder.resolve("conf");
    } catch (Exception failure) {
      throw new IllegalStateException(failure);
    }
  }
}
