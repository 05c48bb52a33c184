package dev.logsieve.pipeline.error;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.io.function.IORunnable;
import org.slf4j.LoggerFactory;

/**
 * Ends a command from outside its own thread: on a signal, or when another thread runs out of
 * memory. What the command's {@code finally} blocks would do is registered here, and done by the
 * aborting thread, since the command's own may be stuck. One lock keeps the two apart.
 */
public final class Abort {
  private static final Object LOCK = new Object();
  private static final Deque<Consumer<Failure>> ACTIONS = new ArrayDeque<>();
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static boolean aborted;
  private static boolean published;
  private static boolean everPublished;
  private static boolean partsFollow;

  private Abort() {}

  /** Withdraws an action. */
  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }

  /** For an action that stops work, and so comes before those that clear up. */
  public static Registration first(Consumer<Failure> action) {
    return register(action, ACTIONS::addFirst);
  }

  public static Registration then(Consumer<Failure> action) {
    return register(action, ACTIONS::addLast);
  }

  private static Registration register(Consumer<Failure> action, Consumer<Consumer<Failure>> add) {
    synchronized (LOCK) {
      published = false;
      add.accept(action);
    }
    return () -> {
      synchronized (LOCK) {
        ACTIONS.remove(action);
      }
    };
  }

  /** Runs a step with no abort in the middle of it; or not at all, if one came before. */
  public static void unlessAborted(Runnable step) {
    synchronized (LOCK) {
      if (!aborted) {
        step.run();
      }
    }
  }

  /**
   * Runs the swap with no abort in the middle of it. Once it is done, there is nothing to abort.
   */
  public static void publishing(IORunnable swap) throws IOException {
    synchronized (LOCK) {
      if (aborted) {
        throw new InterruptedIOException("the run was aborted");
      }
      swap.run();
      published = true;
      everPublished = true;
    }
  }

  /** Begins one of the parts of a command that each publish alone. Says false after an abort. */
  public static boolean beginPart(boolean isLast) {
    synchronized (LOCK) {
      published = false;
      partsFollow = !isLast;
      LOCK.notifyAll();
      return !aborted;
    }
  }

  public static boolean hasPublished() {
    synchronized (LOCK) {
      return everPublished;
    }
  }

  /** A part that has published may end in peace, so that it is not reported as failed. */
  private static void awaitNextPart() {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    synchronized (LOCK) {
      try {
        while (published && partsFollow && deadline - System.nanoTime() > 0) {
          TimeUnit.NANOSECONDS.timedWait(LOCK, deadline - System.nanoTime());
        }
      } catch (InterruptedException impatient) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Does every action once. Says false, and does nothing, if all results are already published. */
  public static boolean now(Failure failure) {
    synchronized (LOCK) {
      awaitNextPart();
      if (published && !partsFollow) {
        return false;
      }
      for (Consumer<Failure> action = ACTIONS.poll(); action != null; action = ACTIONS.poll()) {
        try {
          action.accept(failure);
        } catch (RuntimeException | OutOfMemoryError unfinished) {
          // The others still get their turn, and the next run clears what this one left.
          LoggerFactory.getLogger(Abort.class).warn("Could not clear up", unfinished);
        }
      }
      aborted = true;
      return true;
    }
  }
}
