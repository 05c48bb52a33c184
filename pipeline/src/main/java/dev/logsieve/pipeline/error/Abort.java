package dev.logsieve.pipeline.error;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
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
  private static boolean aborted;
  private static boolean published;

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
    }
  }

  /** Does every action once. Says false, and does nothing, if the results are already published. */
  public static boolean now(Failure failure) {
    synchronized (LOCK) {
      if (published) {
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
