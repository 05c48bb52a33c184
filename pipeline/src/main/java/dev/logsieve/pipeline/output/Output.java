package dev.logsieve.pipeline.output;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.record.FailureReport;
import dev.logsieve.pipeline.output.record.RerunRule;
import java.io.IOException;

/**
 * Where a job publishes: a folder, or one date of a table. A new kind of output implements this,
 * {@link Staging} and {@link Committer}, and {@code OutputSettings.locate} chooses it.
 */
public interface Output extends AutoCloseable {
  /** The folder's path, or the table's name. */
  String name();

  /** Where its files lie, as {@link Storage#place} spells it. */
  String place() throws IOException;

  /** Finishes or undoes what a killed run left half done. */
  default void recoverIfKilled() throws IOException {}

  /**
   * Throws unless the run may replace all that is there. Returns the number of rows that it would
   * replace.
   */
  long checkReplaceable(RerunRule rule) throws IOException;

  /** Changes nothing until it is opened. */
  Staging staging(Engine engine, RerunRule rule) throws IOException;

  /** Stores the report in or beside the output. */
  void report(FailureReport report) throws IOException;

  @Override
  default void close() {}
}
