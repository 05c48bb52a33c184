package dev.logsieve.pipeline.error;

import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** A problem that the user can put right. Its message is shown as it is, with no stack trace. */
public final class UserException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ExitStatus status;

  private UserException(ExitStatus status, String problem, String remedy) {
    super(problem + "\n" + remedy);
    this.status = status;
  }

  /** The command, the settings or the output location is wrong. */
  public static UserException usage(String problem, String remedy) {
    return new UserException(ExitStatus.USAGE, problem, remedy);
  }

  /** The data is missing or unusable. */
  public static UserException data(String problem, String remedy) {
    return new UserException(ExitStatus.DATA, problem, remedy);
  }

  /** The machine or the storage let the run down. */
  public static UserException environment(String problem, String remedy) {
    return new UserException(ExitStatus.UNEXPECTED, problem, remedy);
  }

  /** The user's problem behind a failure, however deeply Spark has wrapped it. */
  public static Optional<UserException> behind(Throwable failure) {
    return Optional.ofNullable(ExceptionUtils.throwableOfType(failure, UserException.class));
  }

  public ExitStatus status() {
    return status;
  }
}
