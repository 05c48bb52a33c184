package dev.logsieve.integration;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.testcontainers.DockerClientFactory;

/**
 * An image with Hadoop's daemons and Spark, but not logsieve. It is made of this machine's own JDK
 * and commands, so that nothing has to be pulled.
 */
final class ClusterImage {
  static final String JAVA_HOME = "/opt/java";

  /** What Hadoop's daemons, YARN's launch scripts and deploy/submit call. */
  private static final String COMMANDS =
      "awk base64 bash cat chmod cp df dirname du env find getconf grep id kill ln ls mkdir mkfifo"
          + " mktemp mv nice od readlink rm sed setsid sh sleep stat tail tar tee touch tr uname";

  private final TarArchiveOutputStream tar;

  private ClusterImage(TarArchiveOutputStream tar) {
    this.tar = tar;
  }

  /** Returns the image's name. */
  static String build() throws Exception {
    Path archive = Shell.WORK.resolve("image.tar");
    try (TarArchiveOutputStream tar =
        new TarArchiveOutputStream(new BufferedOutputStream(Files.newOutputStream(archive)))) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      new ClusterImage(tar).fill();
    }
    String name = "localhost/logsieve-cluster:" + UUID.randomUUID();
    try (InputStream context = Files.newInputStream(archive)) {
      DockerClientFactory.instance()
          .client()
          .buildImageCmd(context)
          .withTags(Set.of(name))
          .start()
          .awaitImageId();
    }
    Files.delete(archive);
    return name;
  }

  private void fill() throws Exception {
    add("Dockerfile", "FROM scratch\nCOPY . /\n".getBytes(UTF_8));
    Path jdk = Path.of(System.getProperty("java.home"));
    List<String> programs = lines("type -P " + COMMANDS);
    for (String program : programs) {
      add(Path.of(program), "/bin/" + Path.of(program).getFileName());
    }
    add(Path.of(lines("type -P env").get(0)), "/usr/bin/env");
    String libraries =
        "ldd "
            + String.join(" ", programs)
            + " \"$JAVA_HOME\"/lib/{server/libjvm,libzip,libnet}.so | grep -oP '(?<=\\s)/\\S+' |"
            + " sort -u";
    for (String library : lines(libraries)) {
      // The JDK's own are copied with the JDK.
      if (!Path.of(library).startsWith(jdk)) {
        add(Path.of(library), library);
      }
    }
    for (String part : List.of("bin", "conf", "lib")) {
      add(jdk.resolve(part), JAVA_HOME + "/" + part);
    }
    add(Shell.module("hadoop").resolve("jars"), "/opt/hadoop");
    add(Shell.module("spark3").resolve("jars"), "/opt/spark/jars");
    add(Shell.module("suite").resolve("test-classes"), "/opt/test-classes");
    add("/etc/passwd", "root:x:0:0::/root:/bin/bash\n".getBytes(UTF_8));
    add("/etc/group", "root:x:0:\n".getBytes(UTF_8));
    add("/tmp/empty", new byte[0]);
  }

  private static List<String> lines(String script) throws Exception {
    return Shell.start(Map.of(), List.of("bash", "-c", script))
        .end()
        .succeeded()
        .said()
        .lines()
        .filter(line -> line.startsWith("/"))
        .toList();
  }

  /** Adds a file or a folder, with the content of any links. */
  private void add(Path source, String target) throws IOException {
    try (Stream<Path> all = Files.walk(source, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        add(Path.of(target).resolve(source.relativize(file)).toString(), Files.readAllBytes(file));
      }
    }
  }

  private void add(String name, byte[] content) throws IOException {
    TarArchiveEntry entry = new TarArchiveEntry(name);
    entry.setMode(0755);
    entry.setSize(content.length);
    tar.putArchiveEntry(entry);
    tar.write(content);
    tar.closeArchiveEntry();
  }
}
