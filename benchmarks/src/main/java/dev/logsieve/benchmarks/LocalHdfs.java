package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;

/** The integration tests' HDFS, in a process of its own on the same cores. */
record LocalHdfs(Process daemons, Storage storage) implements AutoCloseable {
  static LocalHdfs start(Path folder) throws IOException, InterruptedException {
    Path home = Files.createDirectories(folder);
    Path hadoop = Bench.ROOT.resolve("integration-tests/hadoop/target");
    Process daemons =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-Dtest.build.data=" + home,
                "-cp",
                hadoop + "/classes:" + hadoop + "/jars/*",
                "dev.logsieve.hadoop.MiniCluster",
                home.toString())
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("log").toFile())
            .start();
    while (daemons.isAlive() && !Files.exists(home.resolve("conf"))) {
      Thread.sleep(200);
    }
    if (!daemons.isAlive()) {
      throw new IOException("HDFS did not start; see " + home.resolve("log"));
    }
    Configuration settings = new Configuration();
    settings.addResource(Storage.of(home.resolve("conf/core-site.xml")));
    return new LocalHdfs(daemons, new Storage(settings));
  }

  @Override
  public void close() {
    daemons.destroyForcibly().onExit().join();
  }
}
