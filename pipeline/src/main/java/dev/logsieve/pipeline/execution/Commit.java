package dev.logsieve.pipeline.execution;

import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.output.Committer;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.time.StopWatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds a command's outputs from when they are opened, and commits them. Closing it discards
 * whatever is not committed.
 */
public final class Commit implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Commit.class);

  private final Abort abort;
  private final Abort.Registration onAbort;
  private final List<Committer> committers = new CopyOnWriteArrayList<>();

  public Commit(Abort abort) {
    this.abort = abort;
    this.onAbort = abort.then(failure -> committers.forEach(Committer::close));
  }

  public void open(Staging staging) throws IOException {
    staging.open(committers);
  }

  /**
   * Every output must be sealed. {@code announce} prints the summary. An abort cannot come between
   * the commit and the summary.
   */
  public void publish(Runnable announce) throws IOException {
    for (Committer committer : committers) {
      committer.prepare();
    }
    abort.publishing(this::commitInTurn, announce);
  }

  private void commitInTurn() throws IOException {
    for (int index = 0; index < committers.size(); index++) {
      StopWatch watch = StopWatch.createStarted();
      try {
        committers.get(index).commit();
      } catch (IOException | RuntimeException failure) {
        if (committers.size() == 1) {
          throw failure;
        }
        throw halfDone(
            failure,
            committers.subList(0, index),
            committers.subList(index + 1, committers.size()));
      }
      LOG.info("Committed {} in {}", committers.get(index), Messages.duration(watch.getTime()));
    }
  }

  /** Reports a partial commit as a failure of the environment, so that a scheduler retries. */
  private static UserException halfDone(
      Exception failure, List<Committer> done, List<Committer> later) {
    return UserException.environment(
        Failure.of(failure).message(),
        (done.isEmpty()
                ? "No other output is new."
                : "These outputs are new: " + StringUtils.join(done, "; ") + ".")
            + (later.isEmpty()
                ? ""
                : " These are as they were: " + StringUtils.join(later, "; ") + "."));
  }

  @Override
  public void close() {
    abort.unlessAborted(
        () -> {
          onAbort.close();
          committers.forEach(Committer::close);
        });
  }
}
