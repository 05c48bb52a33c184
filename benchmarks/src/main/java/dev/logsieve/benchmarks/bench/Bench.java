package dev.logsieve.benchmarks.bench;

import dev.logsieve.cli.Cli;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.reader.error.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.launcher.JavaModuleOptions;
import picocli.CommandLine.Option;

/** The folder that benchmarks work in, and the whole processes that they time. */
public final class Bench {
  public static final Path ROOT = Path.of(System.getProperty("project.root", "."));

  @Option(
      names = "--data",
      description = "Where generated data is kept between runs. Default: benchmarks/target/data.")
  private Path folder = ROOT.resolve("benchmarks/target/data");

  @Option(names = "--size", description = "How much JSON. Default: 10g.")
  private String size = "10g";

  public String size() {
    return size;
  }

  /** The generated data of a kind, made if it is not there, and now in the page cache. */
  public Path data(String kind) throws IOException {
    return data(kind, size);
  }

  /** A share of --size, as a size. */
  public String size(double share) {
    long mebibytes = Math.max(1, Math.round(Values.size(size, 1, 1L << 50) * share / (1 << 20)));
    return mebibytes % 1024 == 0 ? mebibytes / 1024 + "g" : mebibytes + "m";
  }

  /** A number that holds for the default --size, scaled to the chosen one. */
  public int count(int usual) {
    return (int) Math.max(1, usual * Values.size(size, 1, 1L << 50) / (10L << 30));
  }

  /** The CPU seconds of all the processes that have been timed. It needs Linux. */
  public static double childCpuSeconds() throws IOException {
    String[] fields =
        StringUtils.split(
            StringUtils.substringAfterLast(Files.readString(Path.of("/proc/self/stat")), ")"));
    return (Long.parseLong(fields[13]) + Long.parseLong(fields[14])) / 100.0;
  }

  /** What the spark-submit script runs, with its default heap. Only the log is turned off. */
  public static List<String> submit(List<String> arguments) {
    Path quiet = ROOT.resolve("jobs/src/main/resources/dev/logsieve/log4j2-embedded.properties");
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Xmx1g"));
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptions().split(" ", -1)));
    command.addAll(
        List.of(
            "-Dlog4j2.configurationFile=" + quiet,
            "-cp",
            ROOT + "/jobs/target/lib/*",
            "org.apache.spark.deploy.SparkSubmit",
            "--master",
            "local[*]"));
    command.addAll(arguments);
    return command;
  }

  /** Returns generated data of this size. */
  public Path data(String kind, String itsSize) throws IOException {
    Path data =
        kept(
            kind + "-" + itsSize,
            output -> inThisJvm("generate", kind, "--size=" + itsSize, "--output=" + output));
    BareRead.readAll(data.resolve("logs"));
    return data;
  }

  /** A folder that stays between runs. {@code make} must leave _SUCCESS in it when it is whole. */
  public Path kept(String name, IOConsumer<Path> make) throws IOException {
    Path data = folder.toAbsolutePath().resolve(name);
    if (!Files.exists(data.resolve("_SUCCESS"))) {
      make.accept(data);
    }
    return data;
  }

  /** Runs a logsieve command that is not timed. */
  public static void inThisJvm(String... arguments) {

    Cli.run(Console.SILENT, new Abort(), arguments)
        .ifPresent(
            failure -> {
              throw new IllegalStateException(failure.message());
            });
  }

  /** A path in the work folder at which nothing is. */
  public Path fresh(String name) throws IOException {
    Path path = folder.toAbsolutePath().resolve("work").resolve(name);
    FileUtils.deleteDirectory(path.toFile());
    Files.createDirectories(path.getParent());
    return path;
  }

  public static List<String> logsieve(List<String> arguments, String... more) {
    return Stream.of(List.of(ROOT.resolve("bin/logsieve").toString()), arguments, List.of(more))
        .flatMap(List::stream)
        .toList();
  }

  /** A JVM with the launcher's options, but not its class-data archive. */
  public static List<String> java(Class<?> main, Object... arguments) {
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
  public double seconds(List<String> command, Map<String, String> environment) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(Files.createDirectories(folder).toFile());
    builder.environment().putAll(environment);
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    builder
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.INHERIT);
    long started = System.nanoTime();
    if (builder.start().onExit().join().exitValue() != 0) {
      throw new IllegalStateException("failed: " + String.join(" ", command));
    }
    return (System.nanoTime() - started) / 1e9;
  }
}
