package dev.logsieve.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;

/** A process, with all that it prints kept in a file. */
record Shell(Process process, Path log) {
  static final Path ROOT = Path.of(System.getProperty("project.root"));
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** The name of this JVM among those that share the tests. */
  private static final String FORK = System.getProperty("fork", "fork-1");

  /** The logs stay here, for a look after a failure. */
  static final Path WORK = workFolder();

  /** These JVMs are short-lived, and share few cores. */
  static final String JAVA_OPTIONS =
      "-XX:TieredStopAtLevel=1 -Djdk.net.hosts.file=" + WORK.resolve("hosts");

  record Ended(int status, String said) {
    Ended succeeded() {
      assertThat(status).as(StringUtils.right(said, 5000)).isZero();
      return this;
    }
  }

  private static Path workFolder() {
    try {
      Path work = ROOT.resolve("integration-tests/suite/target/work").resolve(FORK);
      FileUtils.deleteDirectory(work.toFile());
      Files.createDirectories(work);
      // With this as their only resolver, the JVMs can reach nothing but loopback by name.
      String host =
          new String(
                  new ProcessBuilder("uname", "-n").start().getInputStream().readAllBytes(), UTF_8)
              .strip();
      Files.writeString(
          work.resolve("hosts"), "127.0.0.1 localhost " + host + "\n127.0.0.2 127.0.0.2\n");
      return work;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static Shell start(Map<String, String> environment, List<?> command) throws IOException {
    Path log =
        Files.createTempFile(WORK, Path.of(command.get(0).toString()).getFileName() + "-", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command.stream().map(Object::toString).toList())
            .directory(WORK.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("(HADOOP|YARN|SPARK|LOGSIEVE|AIRFLOW)_.*"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    builder.environment().put("JAVA_TOOL_OPTIONS", JAVA_OPTIONS);
    builder.environment().putAll(environment);
    return new Shell(builder.redirectErrorStream(true).redirectOutput(log.toFile()).start(), log);
  }

  String said() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  Ended end() throws IOException, InterruptedException {
    boolean ended = process.waitFor(8, TimeUnit.MINUTES);
    kill();
    assertThat(ended).as("still running: see %s", log).isTrue();
    return new Ended(process.exitValue(), said());
  }

  void kill() throws InterruptedException {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().waitFor();
  }

  /** Waits, while the process lives, for something to become true. */
  void await(Callable<Boolean> condition) throws Exception {
    for (int tries = 0; !condition.call(); tries++) {
      assertThat(process.isAlive() && tries < 6000)
          .as(() -> "gave up waiting: see " + log)
          .isTrue();
      Thread.sleep(50);
    }
  }

  static Path module(String name) {
    return ROOT.resolve("integration-tests").resolve(name).resolve("target");
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  void awaitPort(int port) throws Exception {
    await(
        () -> {
          try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
          } catch (ConnectException notYet) {
            return false;
          }
        });
  }
}
