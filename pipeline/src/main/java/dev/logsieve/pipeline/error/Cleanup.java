package dev.logsieve.pipeline.error;

import dev.logsieve.reader.error.Secrets;
import java.io.IOException;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.LoggerFactory;

/** Steps whose failure must not hide the run's own outcome. */
public final class Cleanup {
  private Cleanup() {}

  /** If the step fails, a warning says "Could not" and then {@code what}. */
  public static void attempt(String what, IORunnable step) {
    try {
      step.run();
    } catch (IOException | RuntimeException | OutOfMemoryError failure) {
      LoggerFactory.getLogger(Cleanup.class)
          .warn(
              Secrets.mask(
                  "Could not " + what + ": " + ExceptionUtils.getRootCauseMessage(failure)));
    }
  }
}
