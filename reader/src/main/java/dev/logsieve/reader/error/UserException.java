package dev.logsieve.reader.error;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** A problem that the user can put right. Its message is shown as it is, with no stack trace. */
public final class UserException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** A run reads on after a bad file, to name all of them at once, until it knows this many. */
  public static final int MOST_TOGETHER = 20;

  private final Kind kind;

  /** Whose problem it is. */
  public enum Kind {
    USAGE,
    DATA,
    ENVIRONMENT,
    /** The arms of a comparison gave different rows. */
    DIFFERENT_RESULTS,
    /** An incremental load has committed all but some files, or a table is not healthy. */
    NEEDS_ATTENTION
  }

  public UserException(Kind kind, String problem, String remedy) {
    super(problem + "\n" + remedy);
    this.kind = kind;
  }

  /** The command, the settings or the output location is wrong. */
  public static UserException usage(String problem, String remedy) {
    return new UserException(Kind.USAGE, problem, remedy);
  }

  /** The data is missing or unusable. */
  public static UserException data(String problem, String remedy) {
    return new UserException(Kind.DATA, problem, remedy);
  }

  /** The machine or the storage let the run down. */
  public static UserException environment(String problem, String remedy) {
    return new UserException(Kind.ENVIRONMENT, problem, remedy);
  }

  /** One message for the problems of several files. */
  public static Optional<UserException> together(Collection<UserException> problems) {
    List<UserException> shown = problems.stream().limit(MOST_TOGETHER).toList();
    return shown.size() < 2
        ? shown.stream().findFirst()
        : Optional.of(
            data(
                shown.stream().map(UserException::problem).collect(joining("\n")),
                shown.stream().map(UserException::remedy).distinct().collect(joining("\n"))));
  }

  /** The user's problem behind a failure, however deeply Spark has wrapped it. */
  public static Optional<UserException> behind(Throwable failure) {
    return Optional.ofNullable(ExceptionUtils.throwableOfType(failure, UserException.class));
  }

  /** Whose problem a failure is. One that nobody foresaw is not the user's. */
  public static Kind kindOf(Throwable failure) {
    return behind(failure).map(problem -> problem.kind).orElse(Kind.ENVIRONMENT);
  }

  /** Returns a copy with its message changed, for example to hide something in it. */
  public UserException edited(UnaryOperator<String> edit) {
    String[] parts = edit.apply(String.valueOf(getMessage())).split("\n", 2);
    return new UserException(kind, parts[0], parts[parts.length - 1]);
  }

  /** The message without its last line. */
  public String problem() {
    return StringUtils.substringBeforeLast(getMessage(), "\n");
  }

  /** The message's last line, which says what to do. */
  public String remedy() {
    return StringUtils.substringAfterLast(getMessage(), "\n");
  }

  public Kind kind() {
    return kind;
  }
}
