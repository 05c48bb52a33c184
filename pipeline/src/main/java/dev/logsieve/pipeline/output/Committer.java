package dev.logsieve.pipeline.output;

import java.io.IOException;

/**
 * Makes sealed results visible, all or none. The folders of a run share one committer, and each
 * table has its own.
 */
public interface Committer extends AutoCloseable {
  /** The last check. Every committer of a run passes it before the first one commits. */
  void prepare() throws IOException;

  void commit() throws IOException;

  /** Deletes the work in progress, and any result that was not committed. It does not throw. */
  @Override
  void close();
}
