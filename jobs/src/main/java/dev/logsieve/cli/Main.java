package dev.logsieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.console.StandardOutput;
import dev.logsieve.pipeline.engine.YarnDriver;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.error.Failure;
import java.io.PrintStream;
import java.util.Optional;
import java.util.stream.Stream;

/** The entry point, for the launcher and for spark-submit. */
public final class Main {
  /** Marks an argument that deploy/submit has encoded, to get it past YARN's shell. */
  private static final String ENCODED = "logsieve-base64:";

  private static final int PREVIEW_ROWS = 20;

  private Main() {}

  public static void main(String[] arguments) {
    PrintStream err = new PrintStream(System.err, true, UTF_8);
    boolean watched = Boolean.getBoolean("logsieve.terminal");
    Console console =
        Console.of(
            new StandardOutput(),
            err,
            watched ? err : null,
            Boolean.getBoolean("logsieve.preview") ? PREVIEW_ROWS : 0);
    String[] decoded = Stream.of(arguments).map(Main::decode).toArray(String[]::new);
    Abort abort = new Abort();
    Exit exit = Exit.install(console.err(), abort, !YarnDriver.isThisJvm());
    if (YarnDriver.isThisJvm()) {
      runOnYarn(console, abort, exit, decoded);
    } else {
      ExitStatus status = status(Cli.run(console, abort, decoded));
      exit.ended(status);
      System.exit(status.code());
    }
  }

  private static ExitStatus status(Optional<Failure> failure) {
    return failure.map(Failure::status).orElse(ExitStatus.DONE);
  }

  /**
   * YARN takes any System.exit for a crash, and shows the submitter only an exception's message.
   */
  private static void runOnYarn(Console console, Abort abort, Exit exit, String[] arguments) {
    DriverResult result = new DriverResult();
    Optional<Failure> failure = Cli.run(result.recording(console), abort, arguments);
    exit.ended(status(failure));
    boolean left = result.leave(status(failure));
    YarnDriver.register();
    if (failure.isPresent()) {
      // Others can read what YARN is told, and the message may quote the data.
      throw new RunFailed(
          failure.get().status(),
          left ? "see what deploy/submit printed, or the driver's log" : failure.get().message());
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

  private static final class RunFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    RunFailed(ExitStatus status, String message) {
      super("logsieve failed with status " + status.code() + ": " + message, null, false, false);
    }
  }
}
