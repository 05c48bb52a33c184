package dev.logsieve.pipeline.error;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.apache.commons.io.function.IORunnable;

/**
 * Ends one command from outside its own thread: on a signal, or when another thread runs out of
 * memory. The command registers here what its {@code finally} blocks would do. The aborting thread
 * then does that, since the command's own thread may be stuck. This object's lock keeps the two
 * threads apart.
 */
public final class Abort {
  private final Deque<Consumer<Failure>> actions = new ArrayDeque<>();
  private boolean aborted;

  /** Whether the work that registered last has been published. */
  private boolean published;

  private boolean mayHavePublished;
  private boolean partsFollow;

  /** Withdraws an action. */
  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }

  /** For an action that stops work, and so comes before those that clean up. */
  public synchronized Registration first(Consumer<Failure> action) {
    actions.addFirst(action);
    return registered(action);
  }

  public synchronized Registration then(Consumer<Failure> action) {
    actions.addLast(action);
    return registered(action);
  }

  private Registration registered(Consumer<Failure> action) {
    published = false;
    return () -> unlessAborted(() -> actions.remove(action));
  }

  /** Runs a step with no abort in the middle of it. It is skipped if an abort came before. */
  public synchronized void unlessAborted(Runnable step) {
    if (!aborted) {
      step.run();
    }
  }

  /** Commits and then tells the user, with no abort in the middle. */
  public synchronized void publishing(IORunnable commit, Runnable announce) throws IOException {
    if (aborted) {
      throw new InterruptedIOException("the run was aborted");
    }
    // A commit that fails may still have published some of its outputs.
    mayHavePublished = true;
    commit.run();
    published = true;
    announce.run();
  }

  /**
   * Begins a part of the command that publishes by itself, such as one day. {@code endsCommand}
   * says that the command has succeeded once this part is published. Returns false after an abort.
   */
  public synchronized boolean beginPart(boolean endsCommand) {
    published = false;
    partsFollow = !endsCommand;
    return !aborted;
  }

  /**
   * For a command that changes tables step by step, and has no moment at which all is published.
   */
  public synchronized void publishesAsItGoes() {
    mayHavePublished = true;
    partsFollow = true;
  }

  public synchronized boolean mayHavePublished() {
    return mayHavePublished;
  }

  /**
   * Does every action once. If all results are already published, it does nothing and returns
   * false.
   */
  public synchronized boolean now(Failure failure) {
    if (published && !partsFollow) {
      return false;
    }
    while (!actions.isEmpty()) {
      Consumer<Failure> action = actions.remove();
      Cleanup.attempt("finish after the stop", () -> action.accept(failure));
    }
    aborted = true;
    return true;
  }
}
