package dev.logsieve.cli;

import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.error.Failure;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Gives the process one message and a documented status however it ends, short of {@code kill -9}.
 * Hadoop runs its shutdown hooks in order, so one of these comes before Spark's and one after all.
 */
final class Exit {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final PrintStream err;
  private final Abort abort;
  private final CompletableFuture<ExitStatus> status = new CompletableFuture<>();
  private volatile @Nullable Failure fatal;

  private volatile boolean aborted;

  private Exit(PrintStream err, Abort abort) {
    this.abort = abort;
    this.err = err;
  }

  /** In cluster mode the JVM is the application master's, which chooses the status. */
  static Exit install(PrintStream err, Abort abort, boolean ownsJvm) {
    Exit exit = new Exit(err, abort);
    ShutdownHookManager hooks = ShutdownHookManager.get();
    hooks.addShutdownHook(exit::abort, Integer.MAX_VALUE, PATIENCE.toSeconds(), TimeUnit.SECONDS);
    if (ownsJvm) {
      hooks.addShutdownHook(exit::halt, 0, PATIENCE.toSeconds(), TimeUnit.SECONDS);
      Thread.setDefaultUncaughtExceptionHandler(exit::uncaught);
    }
    return exit;
  }

  /** The command has ended by itself. */
  void ended(ExitStatus outcome) {
    abort.unlessAborted(() -> status.complete(outcome));
  }

  /** Without the thread that died, Spark might wait for ever. */
  private void uncaught(Thread thread, Throwable thrown) {
    if (ExceptionUtils.indexOfType(thrown, VirtualMachineError.class) < 0) {
      LoggerFactory.getLogger(Exit.class)
          .warn("The thread {} failed: {}", thread.getName(), thrown.getClass().getName());
    } else if (!ShutdownHookManager.get().isShutdownInProgress()) {
      Failure cause = Failure.of(thrown);
      fatal = cause;
      System.exit(cause.status().code());
    }
  }

  private void abort() {
    if (status.isDone()) {
      return;
    }
    aborted = true;
    Failure cause = Objects.requireNonNullElseGet(fatal, this::stopped);
    if (!abort.now(cause)) {
      // Only the clean-up is left.
      status.completeOnTimeout(ExitStatus.DONE, PATIENCE.toSeconds() / 2, TimeUnit.SECONDS).join();
    } else if (status.complete(cause.status())) {
      err.println("logsieve: " + cause.message());
    }
  }

  private Failure stopped() {
    return new Failure(
        ExitStatus.UNEXPECTED,
        abort.mayHavePublished()
            ? "stopped. What it had published stays, and the rest is as it was."
            : "stopped before it published anything.");
  }

  /** Only after an abort, since halting skips the deletion of unpacked native libraries. */
  private void halt() {
    if (aborted) {
      Runtime.getRuntime().halt(status.getNow(ExitStatus.UNEXPECTED).code());
    }
  }
}
