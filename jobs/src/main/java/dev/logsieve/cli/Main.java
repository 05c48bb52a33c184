package dev.logsieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.run.Console;
import java.io.PrintStream;
import java.util.Optional;
import java.util.stream.Stream;

/** The entry point, for the launcher and for spark-submit. */
public final class Main {
  /** Marks an argument that deploy/submit has encoded, to get it past YARN's shell. */
  private static final String ENCODED = "logsieve-base64:";

  private Main() {}

  public static void main(String[] arguments) {
    PrintStream err = new PrintStream(System.err, true, UTF_8);
    boolean watched = Boolean.getBoolean("logsieve.terminal");
    Console console =
        new Console(new PrintStream(System.out, true, UTF_8), err, watched ? err : null);
    Exit exit = Exit.install(err, !isClusterMode());
    Optional<Failure> failure =
        Cli.run(console, Stream.of(arguments).map(Main::decode).toArray(String[]::new));
    ExitStatus status = failure.map(Failure::status).orElse(ExitStatus.DONE);
    exit.ended(status);
    if (!isClusterMode()) {
      System.exit(status.code());
    }
    // YARN takes any System.exit for a crash, and shows the submitter only an exception's message.
    if (failure.isPresent()) {
      throw new RunFailed(failure.get());
    }
  }

  private static String decode(String argument) {
    return argument.startsWith(ENCODED)
        ? new String(
            org.apache.commons.codec.binary.Base64.decodeBase64(
                argument.substring(ENCODED.length())),
            UTF_8)
        : argument;
  }

  static boolean isClusterMode() {
    return "cluster".equals(System.getProperty("spark.submit.deployMode"));
  }

  private static final class RunFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    RunFailed(Failure failure) {
      super(
          "logsieve failed with status " + failure.status().code() + ": " + failure.message(),
          null,
          false,
          false);
    }
  }
}
