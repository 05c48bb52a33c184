package dev.logsieve.pipeline.error;

import static java.util.stream.Collectors.joining;

import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Any throwable, as the user and the scheduler are told of it. */
public record Failure(ExitStatus status, String message) {
  public Failure {
    message = Secrets.mask(message);
  }

  public static Failure of(Throwable thrown) {
    return new Failure(
        status(UserException.kindOf(thrown)),
        UserException.behind(thrown)
            .map(problem -> String.valueOf(problem.getMessage()))
            .orElseGet(() -> unexpected(thrown)));
  }

  private static ExitStatus status(UserException.Kind kind) {
    return switch (kind) {
      case USAGE -> ExitStatus.USAGE;
      case DATA -> ExitStatus.DATA;
      case ENVIRONMENT -> ExitStatus.UNEXPECTED;
      case DIFFERENT_RESULTS -> ExitStatus.DIFFERENT_RESULTS;
      case NEEDS_ATTENTION -> ExitStatus.NEEDS_ATTENTION;
    };
  }

  private static String unexpected(Throwable thrown) {
    String cause =
        ExceptionUtils.getRootCauseMessage(thrown)
            .lines()
            .takeWhile(line -> !line.strip().startsWith("at "))
            .limit(5)
            .collect(joining("\n"));
    // Of an executor that ran out, the driver hears only its exit code or YARN's reason.
    boolean memory =
        ExceptionUtils.getThrowableList(thrown).stream()
            .anyMatch(
                link ->
                    StringUtils.containsAny(
                        link.toString(), "OutOfMemoryError", "Exit status: 52", "memory limits"));
    return memory
        ? "Ran out of memory. "
            + cause
            + "\nGive it more memory: LOGSIEVE_HEAP, or spark-submit's memory options."
        : cause + "\nRun again with --verbose for Spark's log and the stack trace.";
  }
}
