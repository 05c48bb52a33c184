package dev.logsieve.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Option;

/** The folder that benchmarks work in, and the whole processes that they time. */
final class Bench {
  static final Path ROOT = Path.of(System.getProperty("project.root", "."));

  @Option(
      names = "--data",
      description = "Where generated data is kept between runs. Default: benchmarks/target/data.")
  Path folder = ROOT.resolve("benchmarks/target/data");

  @Option(names = "--size", description = "How much JSON. Default: 10g.")
  String size = "10g";

  /** The generated data of a kind, made if it is not there, and now in the page cache. */
  Path data(String kind) throws IOException, InterruptedException {
    Path data = folder.toAbsolutePath().resolve(kind + "-" + size);
    if (!Files.exists(data.resolve("_SUCCESS"))) {
      seconds(logsieve(List.of("generate", kind, "--size=" + size, "--output=" + data)), Map.of());
    }
    seconds(java(BareRead.class, data.resolve("logs")), Map.of());
    return data;
  }

  /** A path in the work folder at which nothing is. */
  Path fresh(String name) throws IOException {
    Path path = folder.toAbsolutePath().resolve("work").resolve(name);
    FileUtils.deleteDirectory(path.toFile());
    Files.createDirectories(path.getParent());
    return path;
  }

  static List<String> logsieve(List<String> arguments, String... more) {
    return Stream.of(List.of(ROOT.resolve("bin/logsieve").toString()), arguments, List.of(more))
        .flatMap(List::stream)
        .toList();
  }

  /** A JVM with the launcher's options, but not its class-data archive. */
  static List<String> java(Class<?> main, Object... arguments) {
    Stream<String> jvm =
        Stream.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + ROOT.resolve("bin/jvm.options"),
            "-cp",
            System.getProperty("java.class.path"),
            main.getName());
    return Stream.concat(jvm, Stream.of(arguments).map(Object::toString)).toList();
  }

  /** Times a process from its start to its end. Throws if it fails. */
  double seconds(List<String> command, Map<String, String> environment)
      throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(Files.createDirectories(folder).toFile());
    builder.environment().putAll(environment);
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    builder
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.INHERIT);
    long started = System.nanoTime();
    if (builder.start().waitFor() != 0) {
      throw new IllegalStateException("failed: " + String.join(" ", command));
    }
    return (System.nanoTime() - started) / 1e9;
  }
}
