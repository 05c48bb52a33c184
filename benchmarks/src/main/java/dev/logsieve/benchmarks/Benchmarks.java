package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.studies.Studies;
import java.io.IOException;
import picocli.CommandLine;

/** The entry point of benchmarks/run. */
@CommandLine.Command(
    name = "benchmarks/run",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    subcommands = {
      Peers.class,
      Matching.class,
      RecordForms.class,
      Rescuing.class,
      Shaping.class,
      Ranges.class,
      Landing.class,
      Operating.class,
      Checking.class,
      DataSource.class,
      Queries.class,
      Scale.class,
      Studies.class
    })
public final class Benchmarks {
  private Benchmarks() {}

  @CommandLine.Command(
      name = "jmh",
      description = "The scanner and the decoders alone, beside Jackson.")
  void jmh() throws IOException {
    org.openjdk.jmh.Main.main(new String[] {ScannerBenchmark.class.getSimpleName()});
  }

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmarks())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }
}
