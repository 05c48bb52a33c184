package dev.logsieve.reader.source;

import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.commons.io.function.IOSupplier;
import org.apache.spark.SparkThrowable;

/**
 * A wrong option or schema, a file that cannot be read, or a bad line. Its message has the place
 * and the remedy.
 *
 * <p>Its two supertypes put that message on top: PySpark shows an IllegalArgumentException without
 * the JVM's stack, and Spark 4 does not wrap a task's SparkThrowable in one of its own.
 */
public final class ReadException extends IllegalArgumentException implements SparkThrowable {
  private static final long serialVersionUID = 1;

  ReadException(UserException problem) {
    super(Secrets.mask(String.valueOf(problem.getMessage())));
  }

  static <T> T explaining(IOSupplier<T> work) {
    try {
      return work.get();
    } catch (UserException problem) {
      throw new ReadException(problem);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /**
   * Names the kind of error, as Spark 4 asks.
   *
   * @return {@code LOGSIEVE}
   */
  public String getCondition() {
    return "LOGSIEVE";
  }

  @Override
  public String getErrorClass() {
    return getCondition();
  }
}
