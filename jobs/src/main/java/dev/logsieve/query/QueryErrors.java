package dev.logsieve.query;

import static dev.logsieve.pipeline.error.SparkMessages.tidy;

import dev.logsieve.pipeline.error.SparkMessages;
import dev.logsieve.pipeline.error.ValueErrors;
import dev.logsieve.reader.error.UserException;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.QueryContext;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;

/** Sorts Spark's exceptions into a wrong query, a value that it fails on, and all else. */
final class QueryErrors {

  private static final String GIVE_PARAMETERS =
      "Give the date with --date, and any other with --set query.params.NAME=VALUE.";

  private QueryErrors() {}

  /** Empty for a failure of the cluster or the storage, whose own message can be shown. */
  static Optional<UserException> explain(Throwable failure, UserCode code, boolean hasSecrets) {
    AnalysisException wrong = ExceptionUtils.throwableOfType(failure, AnalysisException.class);
    if (wrong != null) {
      return Optional.of(
          hasSecrets ? wrong(wrong, kindOnly(wrong, code), code) : wrong(wrong, code));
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
      String said =
          hasSecrets
              ? kindOnly(failure, code)
              : tidy(Objects.toString(cause.getMessage(), cause.toString()));
      return Optional.of(
          UserException.data(
              "The query failed on a value" + place(cause, code) + ": " + said,
              "If it is in the data, leave such rows out, or use try_cast or try_divide. If it is"
                  + " in the query, correct it; a parameter is text until it is cast, as in"
                  + " double(:least)."));
    }
    String place = place(cause, code);
    // A class may have put a parameter into any message. SQL puts none into that of an IOException.
    boolean isExplained =
        cause instanceof RuntimeException
            ? hasSecrets || !place.isEmpty()
            : hasSecrets && !place.isEmpty() && cause instanceof Exception;
    return isExplained
        ? Optional.of(
            UserException.environment(
                (place.isEmpty() ? "The query" : "The class")
                    + " failed"
                    + place
                    + ": "
                    + (hasSecrets ? kindOnly(failure, code) : ExceptionUtils.getMessage(cause)),
                "Run again with --verbose for Spark's log."))
        : Optional.empty();
  }

  /** An error's name and its place in the user's own SQL, with nothing of its message. */
  private static String kindOnly(Throwable failure, UserCode code) {
    String fragment = "";
    for (Throwable link : ExceptionUtils.getThrowableList(failure)) {
      if (link instanceof SparkThrowable known
          && code instanceof UserSql sql
          && known.getQueryContext().length > 0) {
        QueryContext context = known.getQueryContext()[0];
        String text =
            StringUtils.substring(sql.text(), context.startIndex(), context.stopIndex() + 1);
        fragment = text.isEmpty() ? "" : " in " + text;
      }
    }
    return SparkMessages.kind(failure)
        + fragment
        + ". The message is left out, as it may quote a parameter; --verbose shows it.";
  }

  static UserException namedAfterAParameter(int column) {
    return UserException.usage(
        "Column "
            + (column + 1)
            + " of the result, or a field in it, would be named after a parameter's value.",
        "Name the column with AS, and give the fields of a struct fixed names.");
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
    return wrong(wrong, said, code);
  }

  private static UserException wrong(AnalysisException wrong, String said, UserCode code) {
    return UserException.usage(
        "The query is wrong" + place(wrong, code) + ": " + said, remedy(wrong));
  }

  private static String remedy(AnalysisException wrong) {
    String kind = wrong.getErrorClass();
    if ("UNBOUND_SQL_PARAMETER".equals(kind)) {
      return GIVE_PARAMETERS;
    }
    if ("TABLE_OR_VIEW_NOT_FOUND".equals(kind)) {
      return "The view logs needs --input. A table is named as CATALOG.DATABASE.NAME, and needs its"
          + " catalog's settings.";
    }
    return StringUtils.containsAny(kind, "UNRESOLVED_COLUMN", "FIELD_NOT_FOUND")
        ? "Letter case matters in names. logsieve schema lists the input's fields, and DESCRIBE in"
            + " logsieve sql those of a table."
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
}
