package dev.logsieve.query;

import dev.logsieve.reader.error.UserException;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.AnalysisException;
import org.jspecify.annotations.Nullable;

/** Sorts Spark's exceptions into a wrong query, a value that it fails on, and all else. */
final class QueryErrors {
  /** Spark's advice to turn ANSI mode off, which logsieve fixes, and its codes. */
  private static final Pattern UNHELPFUL =
      Pattern.compile(
          "(?s) ?If necessary set \\S+ to \\S+ to bypass this error\\.| ?SQLSTATE: \\w+");

  private static final String GIVE_PARAMETERS =
      "Give the date with --date, and any other with --set query.params.NAME=VALUE.";

  private QueryErrors() {}

  /** The message has no parameter's value. */
  static Optional<UserException> explain(Throwable failure, QueryJob job) {
    return explain(failure, job.code()).map(problem -> problem.edited(job.parameters()::hide));
  }

  private static Optional<UserException> explain(Throwable failure, UserCode code) {
    AnalysisException wrong = ExceptionUtils.throwableOfType(failure, AnalysisException.class);
    if (wrong != null) {
      return Optional.of(wrong(wrong, code));
    }
    Throwable cause = ExceptionUtils.getRootCause(failure);
    if (cause instanceof NoSuchElementException
        && StringUtils.contains(cause.getMessage(), "logsieve.")) {
      return Optional.of(
          UserException.usage(
              "A parameter is missing" + place(cause, code) + ": " + tidy(cause.getMessage()),
              GIVE_PARAMETERS));
    }
    if (ValueErrors.isOne(cause)) {
      return Optional.of(
          UserException.data(
              "The query failed on a value"
                  + place(cause, code)
                  + ": "
                  + tidy(Objects.toString(cause.getMessage(), cause.toString())),
              "If it is in the data, leave such rows out, or use try_cast or try_divide. If it is"
                  + " in the query, correct it; a parameter is text until it is cast, as in"
                  + " double(:least)."));
    }
    return Optional.of(place(cause, code))
        .filter(place -> !place.isEmpty() && cause instanceof RuntimeException)
        .map(
            place ->
                UserException.environment(
                    "The class failed" + place + ": " + ExceptionUtils.getMessage(cause),
                    "Run again with --verbose for the stack trace."));
  }

  static UserException wrong(AnalysisException wrong, UserCode code) {
    String said = tidy(wrong.getSimpleMessage());
    if (code instanceof UserSql sql
        && wrong.line().isDefined()
        && wrong.startPosition().isDefined()) {
      int column = (Integer) wrong.startPosition().get();
      said +=
          sql.text()
              .lines()
              .skip((Integer) wrong.line().get() - 1)
              .findFirst()
              .map(
                  line ->
                      "\n  "
                          + line
                          + "\n  "
                          + StringUtils.left(line, column).replaceAll("[^\t]", " ")
                          + "^")
              .orElse("");
    }
    return UserException.usage(
        "The query is wrong" + place(wrong, code) + ": " + said, remedy(wrong));
  }

  private static String remedy(AnalysisException wrong) {
    String kind = wrong.getErrorClass();
    if ("UNBOUND_SQL_PARAMETER".equals(kind)) {
      return GIVE_PARAMETERS;
    }
    return StringUtils.containsAny(kind, "UNRESOLVED", "NOT_FOUND")
        ? "The records are the view logs, with the columns of --schema in their own letter case."
        : "Correct the query, or the format or partitions that it is stored in.";
  }

  /** The line of the user's class that a failure came through, if any. */
  private static String place(Throwable failure, UserCode code) {
    return Stream.of(failure.getStackTrace())
        .filter(
            frame -> code instanceof UserClass own && frame.getClassName().startsWith(own.name()))
        .findFirst()
        .map(frame -> " in " + frame.getClassName() + ", line " + frame.getLineNumber())
        .orElse("");
  }

  private static String tidy(@Nullable String message) {
    return UNHELPFUL.matcher(String.valueOf(message)).replaceAll("").strip();
  }
}
