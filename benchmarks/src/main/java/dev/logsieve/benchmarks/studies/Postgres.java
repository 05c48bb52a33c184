package dev.logsieve.benchmarks.studies;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.security.auth.module.UnixSystem;
import dev.logsieve.reader.error.UserException;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;

/** A throwaway PostgreSQL on a free loopback port, behind a random password. */
final class Postgres implements AutoCloseable {
  private static final Path DEBIAN_VERSIONS = Path.of("/usr/lib/postgresql");

  /** PostgreSQL refuses to run as root. */
  private static final List<String> AS_USER =
      new UnixSystem().getUid() == 0 ? List.of("runuser", "-u", "nobody", "--") : List.of();

  private final Path programs;
  private final Path home = Files.createTempDirectory("logsieve-postgres");
  private final String password = UUID.randomUUID().toString();
  private final int port = freePort();

  /** The server detaches from the terminal, so Ctrl-C would not reach it. */
  private final Thread onExit = new Thread(() -> Uncheck.run(this::stop));

  private Postgres(Path programs) throws IOException {
    this.programs = programs;
  }

  static Postgres start() throws IOException {
    Postgres server =
        new Postgres(
            programs()
                .orElseThrow(
                    () ->
                        UserException.usage(
                            "This study needs a PostgreSQL server, and found no initdb.",
                            "On Debian or Ubuntu: sudo apt-get install postgresql. Elsewhere, put"
                                + " initdb and pg_ctl on the PATH.")));
    Runtime.getRuntime().addShutdownHook(server.onExit);
    server.create();
    return server;
  }

  /** The folder that has initdb: on the PATH, or where Debian keeps it. */
  static Optional<Path> programs() {
    File[] versions = requireNonNullElse(DEBIAN_VERSIONS.toFile().listFiles(), new File[0]);
    return Stream.concat(
            Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(Path::of),
            Stream.of(versions).map(version -> version.toPath().resolve("bin")))
        .filter(folder -> Files.isExecutable(folder.resolve("initdb")))
        .findFirst();
  }

  String url() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=study&password=" + password;
  }

  private void create() throws IOException {
    Files.writeString(home.resolve("password"), password);
    if (!AS_USER.isEmpty()) {
      for (Path path : List.of(home.resolve("password"), home)) {
        Files.setOwner(
            path,
            home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
      }
    }
    run(
        "initdb",
        "-D",
        "data",
        "--no-sync",
        "--no-locale",
        "--username=study",
        "--auth=scram-sha-256",
        "--pwfile=password");
    run("pg_ctl", "-D", "data", "-l", "log", "-o", "-h 127.0.0.1 -k '' -p " + port, "start");
  }

  private void run(String program, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(AS_USER);
    command.add(programs.resolve(program).toAbsolutePath().toString());
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(program + " failed: " + output);
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private void stop() throws IOException {
    if (Files.exists(home.resolve("data/postmaster.pid"))) {
      run("pg_ctl", "-D", "data", "-m", "immediate", "stop");
    }
    FileUtils.deleteDirectory(home.toFile());
  }

  @Override
  public void close() throws IOException {
    Runtime.getRuntime().removeShutdownHook(onExit);
    stop();
  }
}
