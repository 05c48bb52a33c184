package dev.logsieve.pipeline.error;

import java.time.DateTimeException;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.SparkThrowable;

/**
 * Tells an error that a value caused, which no retry will cure, from one of the cluster or the
 * storage.
 */
public final class ValueErrors {
  /**
   * Where Spark evaluates expressions. A long text can overflow the stack of a regular expression,
   * which then hides its callers.
   */
  private static final String[] EVALUATION = {"org.apache.spark.sql.catalyst.", "java.util.regex."};

  /** The packages that only build an exception or work on a value, for any caller. */
  private static final String[] HELPERS = {
    "org.apache.spark.sql.errors.", "org.apache.spark.unsafe.", "org.apache.spark.SparkException"
  };

  private static final String[] INFRASTRUCTURE = {
    "org.apache.spark.",
    "org.apache.hadoop.",
    "org.apache.iceberg.",
    "org.apache.parquet.",
    "dev.logsieve.",
    "org.codehaus."
  };

  private ValueErrors() {}

  /** Takes the root cause of a failure. */
  public static boolean isOne(Throwable cause) {
    return cause instanceof ArithmeticException
        || cause instanceof NumberFormatException
        || cause instanceof DateTimeException
        // SQLSTATE's classes 21 to 23 are cardinality, data and constraint violations.
        || (cause instanceof SparkThrowable known
            && (cause instanceof RuntimeException
                || StringUtils.startsWith(known.getSqlState(), "2")))
        || ((cause instanceof Exception || cause instanceof StackOverflowError)
            && isFromAnExpression(cause));
  }

  /**
   * Whether an expression threw it, itself or through a library such as the JDK or Jackson. Spark
   * passes those exceptions on as they are, so only their origin tells them from a storage's.
   */
  private static boolean isFromAnExpression(Throwable cause) {
    return Stream.of(cause.getStackTrace())
        .map(StackTraceElement::getClassName)
        .filter(name -> !StringUtils.startsWithAny(name, HELPERS))
        .filter(
            name ->
                StringUtils.startsWithAny(name, EVALUATION)
                    || StringUtils.startsWithAny(name, INFRASTRUCTURE))
        .limit(1)
        .anyMatch(name -> StringUtils.startsWithAny(name, EVALUATION));
  }
}
