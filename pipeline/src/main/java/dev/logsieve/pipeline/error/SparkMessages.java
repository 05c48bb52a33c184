package dev.logsieve.pipeline.error;

import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.jspecify.annotations.Nullable;

/** Spark's messages, as logsieve passes them on. */
public final class SparkMessages {
  /** Spark's advice to turn ANSI mode off, which logsieve fixes, and its codes. */
  private static final Pattern UNHELPFUL =
      Pattern.compile(
          "(?s) ?If necessary set \\S+ to \\S+ to bypass this error\\.| ?SQLSTATE: \\w+|(?<=cannot"
              + " be found\\.) Verify the spelling.*");

  private SparkMessages() {}

  public static String tidy(@Nullable String message) {
    return UNHELPFUL.matcher(String.valueOf(message)).replaceAll("").strip();
  }

  /** The name of an error, such as DIVIDE_BY_ZERO. Unlike its message, that quotes no value. */
  public static String kind(Throwable failure) {
    String kind = ExceptionUtils.getRootCause(failure).getClass().getSimpleName();
    for (Throwable link : ExceptionUtils.getThrowableList(failure)) {
      if (link instanceof SparkThrowable known
          && known.getErrorClass() != null
          && !known.getErrorClass().startsWith("_LEGACY")) {
        kind = known.getErrorClass();
      }
    }
    return kind;
  }
}
